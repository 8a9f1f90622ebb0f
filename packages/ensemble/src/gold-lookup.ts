import { getSpanKey } from '@coref/core';
import type { Document, MentionSpan } from '@coref/core';
import type { Pair } from './combine.js';

/** The gold labels of spans and pairs, from the document's `clusters`. */
export function createGoldLookup({ clusters }: Document): {
  isMention(span: MentionSpan): boolean;
  isCoreferent(pair: Pair): boolean;
} {
  const entities = new Map(
    clusters.flatMap(({ mentions }, entity) => mentions.map((mention) => [getSpanKey(mention), entity])),
  );
  return {
    isMention: (span) => entities.has(getSpanKey(span)),
    isCoreferent: ({ anaphor, antecedent }) =>
      (entities.get(getSpanKey(anaphor)) ?? NaN) === entities.get(getSpanKey(antecedent)),
  };
}
