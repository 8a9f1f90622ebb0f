import { groupValues, type MentionTuple, type TokenizedRecord } from '../records.js';

const MARKABLE = /^(T\d+)\tMarkable ([\d; ]+)\t/gm;
const COREF_RELATION = /^R\d+\tCoref Arg1:(T\d+) Arg2:(T\d+)/gm;

/**
 * Converts a NARC document from brat's standoff format. Clusters are the connected components of the `Coref` relations.
 * A discontinuous markable covers its gaps. Bridging and split antecedents are dropped.
 * @param text One sentence per line, with spaces between words. A final `|` marks a heading and is not a word.
 */
export function convertNarc(id: string, text: string, annotations: string): TokenizedRecord {
  const tokenPattern = /(?!\| *$)\S+/gm;
  const tokens = [...text.matchAll(tokenPattern)];
  const sentences = text
    .split('\n')
    .map((line) => line.match(tokenPattern))
    .filter((words) => words !== null);

  const parents = new Map<string, string>();
  const findRoot = (markable: string): string => {
    const parent = parents.get(markable);
    return parent ? findRoot(parent) : markable;
  };
  const mergeClusters = (...markables: [string, string]): void => {
    const [first, second] = markables.map(findRoot);
    if (first !== second) parents.set(first, second);
  };
  for (const [, anaphor, antecedent] of annotations.matchAll(COREF_RELATION)) mergeClusters(anaphor, antecedent);

  const markableBySpan = new Map<string, [string, MentionTuple]>();
  for (const [, markable, fragments] of annotations.matchAll(MARKABLE)) {
    const offsets = fragments.split(/[; ]/).map(Number);
    const start = tokens.findIndex((token) => token.index + token[0].length > Math.min(...offsets));
    const end = tokens.findLastIndex((token) => token.index < Math.max(...offsets)) + 1;
    const duplicate = markableBySpan.get(`${start}-${end}`);
    if (duplicate) mergeClusters(markable, duplicate[0]);
    else if (start >= 0 && start < end) markableBySpan.set(`${start}-${end}`, [markable, [start, end]]);
  }
  const clusters = groupValues(Array.from(markableBySpan.values(), ([markable, span]) => [findRoot(markable), span]));
  return { id, sentences, clusters: [...clusters.values()] };
}
