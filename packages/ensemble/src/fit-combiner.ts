import { compareSpans, decode, InputError } from '@coref/core';
import type { DecodeOptions, Document, Scorer, MentionSpan } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { combine, computeMean } from './combine.js';
import { createGoldLookup } from './gold-lookup.js';
import { computeDotProduct, createFeatureExtractor } from './weighted.js';
import type { CombinerWeights } from './weighted.js';

export interface FitOptions {
  /** Whether the weights depend on features of the span or pair, such as width and distance. False by default. */
  contextual?: boolean;
  /** The strength of the L2 penalty on the distance from the weights of a plain mean. 10 by default. */
  regularization?: number;
  decoding?: DecodeOptions;
}

/** The classes of a softmax that also has a dummy with logit 0. A candidate mention is an example with one class. */
type TrainingExample = { features: number[]; isGold: boolean }[];

/** Negative spans and pairs that every member scores below this have a negligible loss, and are skipped. */
const MIN_LOGIT = -8;

/**
 * Fits a weight for each member and a bias, by maximizing the mention and the antecedent likelihood.
 * @param dev held-out documents with gold clusters
 * @returns the argument of `weighted`
 * @throws InputError if an argument is invalid, or no gold mention or link is among the candidates
 */
export async function fitCombiner(
  members: readonly Scorer[],
  dev: readonly Document[],
  options: FitOptions = {},
): Promise<CombinerWeights> {
  const { contextual = false, regularization = 10 } = options;
  validateArgument('dev', dev, Array.isArray(dev), 'an array of documents');
  validateArgument('contextual', contextual, typeof contextual === 'boolean', 'a boolean');
  const isValidPenalty = Number.isFinite(regularization) && regularization >= 0;
  validateArgument('regularization', regularization, isValidPenalty, 'a non-negative number');
  const mentions: TrainingExample[] = [];
  const links = new Map<MentionSpan, Map<MentionSpan, TrainingExample[number]>>();
  const recorder = combine(members, (document) => {
    const [gold, features] = [createGoldLookup(document), createFeatureExtractor(document, contextual)];
    return {
      mention(scores, span) {
        const isGold = gold.isMention(span);
        if (isGold || Math.max(...scores) > MIN_LOGIT)
          mentions.push([{ features: features.mention(scores, span), isGold }]);
        return computeMean(scores);
      },
      pair(scores, pair) {
        const isGold = gold.isCoreferent(pair);
        if (compareSpans(pair.antecedent, pair.anaphor) < 0 && (isGold || Math.max(...scores) > MIN_LOGIT)) {
          const example = links.get(pair.anaphor) ?? new Map();
          links.set(pair.anaphor, example.set(pair.antecedent, { features: features.pair(scores, pair), isGold }));
        }
        return computeMean(scores);
      },
    };
  });
  for (const document of dev) await decode(recorder, document, options.decoding);

  const pairs = [...links.values()].map((example) => [...example.values()]);
  const [mention, pair] = [mentions, pairs].map((examples) => {
    if (!examples.some((example) => example.some(({ isGold }) => isGold))) {
      throw new InputError(`dev: no gold mention or link is among the candidates in these ${dev.length} documents`);
    }
    const meanWeights = examples[0][0].features.map((_, i) => (i < members.length ? 1 / members.length : 0));
    return maximizeLikelihood(examples, meanWeights, regularization);
  });
  return { format: 1, contextual, mention, pair };
}

/** Rprop, which needs no learning rate: each weight's step size grows until its gradient changes sign. */
function maximizeLikelihood(
  examples: readonly TrainingExample[],
  prior: readonly number[],
  regularization: number,
): number[] {
  const weights = [...prior];
  const stepSizes = prior.map(() => 0.02);
  let previous = prior.map(() => 0);
  for (let iteration = 0; iteration < 150 && Math.max(...stepSizes) > 1e-4; iteration++) {
    const gradient = weights.map((weight, i) => regularization * (weight - prior[i]));
    for (const example of examples) {
      const scores = example.map(({ features }) => computeDotProduct(weights, features));
      const predicted = computeSoftmax([0, ...scores]);
      const targets = computeSoftmax([
        example.some(({ isGold }) => isGold) ? -Infinity : 0,
        ...scores.map((score, k) => (example[k].isGold ? score : -Infinity)),
      ]);
      example.forEach(({ features }, k) =>
        features.forEach((feature, i) => (gradient[i] += (predicted[k + 1] - targets[k + 1]) * feature)),
      );
    }
    previous = gradient.map((derivative, i) => {
      const hasSignChanged = derivative * previous[i] < 0;
      stepSizes[i] = hasSignChanged || derivative === 0 ? stepSizes[i] / 2 : Math.min(stepSizes[i] * 1.2, 0.5);
      if (!hasSignChanged) weights[i] -= Math.sign(derivative) * stepSizes[i];
      return hasSignChanged ? 0 : derivative;
    });
  }
  return weights;
}

function computeSoftmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
