import { spanText } from '@coref/core';
import type { Document, Scorer, MentionSpan } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { combine } from './combine.js';
import type { Pair } from './combine.js';
import { validateMembers } from './ensemble.js';
import type { Ensemble } from './ensemble.js';

/** A fitted combiner, as JSON. For each context feature, each array has a weight for each member and a bias. */
export interface CombinerWeights {
  format: 1;
  /** Whether weights depend on the span or pair. If not, the only context feature is the constant 1. */
  contextual: boolean;
  mention: number[];
  pair: number[];
}

/** The number of context features besides the constant. */
const CONTEXT_FEATURE_COUNTS = { mention: 3, pair: 4 };

/** The combiner's features: the outer product of the context features with the members' logits and a constant 1. */
export function createFeatureExtractor(document: Document, contextual: boolean) {
  const getText = (span: MentionSpan) => spanText(document, span).toLowerCase();
  const getLogWidth = ({ start, end }: MentionSpan) => Math.log2(end - start) / 2;
  // A language-independent proxy for pronouns: one short word, or an implicit mention.
  const isShort = (span: MentionSpan) =>
    Number(span.kind !== undefined || (span.end - span.start === 1 && document.words[span.start].text.length <= 4));
  const isCapitalized = ({ end, kind }: MentionSpan) => Number(!kind && /^\p{Lu}/u.test(document.words[end - 1].text));
  const computeFeatureCrosses = (scores: readonly number[], getContext: () => number[]) =>
    [1, ...(contextual ? getContext() : [])].flatMap((feature) => [...scores, 1].map((score) => feature * score));
  return {
    mention: (scores: readonly number[], span: MentionSpan) =>
      computeFeatureCrosses(scores, () => [getLogWidth(span), isShort(span), isCapitalized(span)]),
    pair: (scores: readonly number[], { anaphor, antecedent }: Pair) =>
      computeFeatureCrosses(scores, () => [
        Math.log2(1 + Math.abs(anaphor.start - antecedent.start)) / 8,
        isShort(anaphor),
        isCapitalized(anaphor),
        Number(!anaphor.kind && !antecedent.kind && getText(anaphor) === getText(antecedent)),
      ]),
  };
}

export function computeDotProduct(weights: readonly number[], features: readonly number[]): number {
  return features.reduce((sum, feature, i) => sum + feature * weights[i], 0);
}

/**
 * Creates an ensemble whose logits are a weighted combination of the members'.
 * @param weights one non-negative number for each member, which are divided by their sum; or the result of
 *   `fitCombiner` for the same members in the same order
 * @throws InputError if `members` is invalid, or `weights` does not match it
 */
export function weighted(members: readonly Scorer[], weights: readonly number[] | CombinerWeights): Ensemble {
  validateMembers(members);
  const combiner = Array.isArray(weights) ? normalizeWeights(weights, members.length) : (weights as CombinerWeights);
  validateCombiner(combiner, members.length);
  return combine(members, (document) => {
    const features = createFeatureExtractor(document, combiner.contextual);
    return {
      mention: (scores, span) => computeDotProduct(combiner.mention, features.mention(scores, span)),
      pair: (scores, pair) => computeDotProduct(combiner.pair, features.pair(scores, pair)),
    };
  });
}

function normalizeWeights(weights: readonly number[], memberCount: number): CombinerWeights {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const isValid = weights.length === memberCount && weights.every((x) => Number.isFinite(x) && x >= 0) && total > 0;
  validateArgument('weights', weights, isValid, `${memberCount} non-negative numbers with a positive sum`);
  const withBias = [...weights.map((weight) => weight / total), 0];
  return { format: 1, contextual: false, mention: withBias, pair: withBias };
}

function validateCombiner(combiner: CombinerWeights, memberCount: number): void {
  validateArgument('weights', combiner, combiner?.format === 1, 'an array of numbers or a combiner of format 1');
  for (const kind of ['mention', 'pair'] as const) {
    const values = combiner[kind];
    const count = (memberCount + 1) * (1 + (combiner.contextual ? CONTEXT_FEATURE_COUNTS[kind] : 0));
    const isValid = Array.isArray(values) && values.length === count && values.every(Number.isFinite);
    validateArgument(`weights.${kind}`, values, isValid, `${count} numbers for ${memberCount} members`);
  }
}
