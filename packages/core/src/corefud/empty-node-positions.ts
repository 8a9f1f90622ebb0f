/** The maximum number of empty nodes after one word. */
export const MAX_EMPTY_NODES = 1023;

/**
 * The position of the CoNLL-U node `word.rank` in a sentence whose first word has index `start`.
 * The position depends only on the arguments, so a key and a response with different empty nodes still agree.
 * Sentence-initial nodes use the upper half of the interval, after the previous sentence's final nodes.
 */
export function getEmptyNodePosition(start: number, word: number, rank: number): number {
  return start + word - 1 + (word === 0 ? 0.5 : 0) + rank / (2 * (MAX_EMPTY_NODES + 1));
}

/** The inverse of `getEmptyNodePosition`: a node's CoNLL-U id. */
export function getEmptyNodeId(start: number, position: number): string {
  const before = Math.floor(position);
  return `${before - start + 1}.${((position - before) % 0.5) * 2 * (MAX_EMPTY_NODES + 1)}`;
}
