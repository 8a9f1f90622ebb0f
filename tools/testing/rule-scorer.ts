import { compareSpans, createScorer, Random } from '@coref/core';
import type { Decoding, Document, Scorer, MentionSpan } from '@coref/core';

export const plainDecoding: Decoding = {
  maxSpanWidth: 4,
  pruning: 'positive',
  spansPerWord: 0.5,
  antecedents: null,
  link: 'antecedent',
  singletons: true,
};

export interface Rules {
  mention(span: MentionSpan, document: Document): number;
  pair(anaphor: MentionSpan, antecedent: MentionSpan, document: Document): number;
  /** Default: `pair`. */
  coarse?: Rules['pair'];
}

/** `createScorer` with the decoding settings that suit the tests' small documents. */
export function createRuleScorer({ mention, pair, coarse }: Rules, decoding: Partial<Decoding> = {}): Scorer {
  return createScorer({
    scoreMention: mention,
    scorePair: pair,
    scoreCoarse: coarse,
    decoding: { ...plainDecoding, ...decoding },
  });
}

/** Scores ±`margin` by a document's own clusters, plus seeded normal noise. */
export function createNoisyGoldRules(seed: number, noise: number, margin = 3): Rules {
  const findEntityIndex = (span: MentionSpan, { clusters }: Document) =>
    clusters.findIndex(({ mentions }) => mentions.some((mention) => compareSpans(mention, span) === 0));
  const computeScore = (isGold: boolean, ...keys: (string | number)[]) =>
    (isGold ? margin : -margin) + noise * new Random(seed, ...keys).nextNormal();
  return {
    mention: (span, document) => computeScore(findEntityIndex(span, document) >= 0, document.id, span.start, span.end),
    pair: (a, b, document) =>
      computeScore(
        findEntityIndex(a, document) >= 0 && findEntityIndex(a, document) === findEntityIndex(b, document),
        document.id,
        a.start,
        a.end,
        b.start,
        b.end,
      ),
  };
}
