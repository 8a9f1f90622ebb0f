import type { Scorer } from '@coref/core';
import { combine } from './combine.js';
import type { Ensemble } from './ensemble.js';
import { createGoldLookup } from './gold-lookup.js';

/**
 * Section 3.3.1 of Lai and Ji: for each span and pair, the member's logit that best agrees with the gold label.
 * It reads each document's `clusters`, so it is for analysis only.
 * @throws InputError unless `members` is a non-empty array of scorers
 */
export function oracle(members: readonly Scorer[]): Ensemble {
  const selectBestScore = (scores: readonly number[], label: boolean) =>
    label ? Math.max(...scores) : Math.min(...scores);
  return combine(members, (document) => {
    const gold = createGoldLookup(document);
    return {
      mention: (scores, span) => selectBestScore(scores, gold.isMention(span)),
      pair: (scores, pair) => selectBestScore(scores, gold.isCoreferent(pair)),
    };
  });
}
