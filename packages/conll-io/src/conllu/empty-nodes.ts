import { type Document, type EmptyNode } from '@coref/core';
import { getEmptyNodeId } from '@coref/core/internal';

function formatRow({ sentences }: Document, { position, sentence, dependencies }: EmptyNode): string {
  const edges = dependencies.map(({ parent, relation }) => `${parent}:${relation}`).join('|') || '_';
  return `${getEmptyNodeId(sentences[sentence].start, position)}\t_\t_\t_\t_\t_\t_\t_\t${edges}\t_`;
}

/** Adds a row to the CoNLL-U `lines` of `document` for each of its empty nodes that has no row. */
export function insertEmptyNodeRows(lines: string[], document: Document): string[] {
  const { emptyNodes = [], sentences } = document;
  if (emptyNodes.length === 0) return lines;
  const output: string[] = [];
  let nextNode = 0;
  let sentence = 0;
  let hasRows = false;
  /** Whether the next node precedes the row with `id`, or the end of the sentence if `id` is undefined. */
  const isNextNodeBefore = (id?: string): boolean => {
    const node = emptyNodes.at(nextNode);
    if (node?.sentence !== sentence) return false;
    const [word, rank] = getEmptyNodeId(sentences[sentence].start, node.position).split('.').map(Number);
    const [, rowWord = Infinity, rowRank = 0] = /^(\d+)(?:\.(\d+))?/.exec(id ?? '') ?? [];
    return word < Number(rowWord) || (word === Number(rowWord) && rank < Number(rowRank));
  };
  for (const line of [...lines, '']) {
    const id = /^\d[^\t]*/.exec(line)?.[0];
    const endsSentence: boolean = line === '' && hasRows;
    while ((id || endsSentence) && isNextNodeBefore(id)) output.push(formatRow(document, emptyNodes[nextNode++]));
    if (id?.includes('.')) nextNode++;
    if (endsSentence) sentence++;
    hasRows = id !== undefined || (hasRows && !endsSentence);
    output.push(line);
  }
  return output.slice(0, -1);
}
