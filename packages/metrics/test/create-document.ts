import { documentFromWords, type Document, type Mention } from '@coref/core';

/** A document of one-word sentences. A number in `clusters` is the mention of the word at that index. */
export function createDocument(clusters: (number | Mention)[][], id = 'd', length = 12): Document {
  const sentences = Array.from({ length }, (_, index) => [`w${index}`]);
  const toMention = (value: number | Mention): Mention =>
    typeof value === 'number' ? { start: value, end: value + 1 } : value;
  return {
    ...documentFromWords(id, sentences),
    clusters: clusters.map((values) => ({ mentions: values.map(toMention) })),
  };
}
