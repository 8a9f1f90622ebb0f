import type { Document } from '@coref/core';
import { isRow, isEmptyCell, splitRow } from './conll/row.js';
import type { Losses } from './losses.js';
import { joinNameCell, parseTitle } from './document-metadata.js';

/**
 * Whether the words, sentences, speakers and flags equal those of `original`, so that its source lines can be reused.
 */
export function matchesSource(original: Document, { words, sentences, partlyAnnotated }: Document): boolean {
  return (
    original.words.length === words.length &&
    original.words.every(({ text }, index) => text === words[index].text) &&
    original.sentences.length === sentences.length &&
    original.sentences.every(
      ({ end, speaker }, index) => end === sentences[index].end && speaker === sentences[index].speaker,
    ) &&
    Boolean(original.partlyAnnotated) === Boolean(partlyAnnotated)
  );
}

/** The indices of the annotation columns that `Document` does not represent, such as lemmas and tags. */
const OTHER_COLUMNS = { conll: [4, 5, 6, 7, 8, 10], semeval: [2, 4, 6, 8, 10, 12], conllu: [2, 3, 4, 5, 7], e2e: [] };

/** Adds a `columns` loss if the source lines, which are not reused, have a value in `OTHER_COLUMNS`. */
export function countDroppedColumns({ source }: Document, losses: Losses): void {
  const { name } = parseTitle(source?.format === 'conll' ? source.lines : []);
  const annotated = source?.lines.some((line) => {
    const cells = isRow(line) ? splitRow(joinNameCell(line, name)).cells.slice(0, -1) : [];
    return OTHER_COLUMNS[source.format].some((column) => cells[column] !== '*' && !isEmptyCell(cells[column] ?? ''));
  });
  if (annotated) losses.addCount('columns');
}
