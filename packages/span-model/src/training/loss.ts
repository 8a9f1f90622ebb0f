/** Equation 4 of Lai and Ji for one training step. */
import type { Encoder } from '@coref/encoder';
import {
  add,
  and,
  ANY,
  cast,
  concat,
  div,
  equal,
  gather,
  gatherColumns,
  input,
  less,
  logSumExp,
  maximum,
  minimum,
  mul,
  reshape,
  range,
  scalar,
  sub,
  sum,
  selectTopK,
  unsqueeze,
} from '@coref/graph';
import type { Tensor } from '@coref/graph';
import type { Declare } from '@coref/graph/internal';
import type { Manifest } from '../io/manifest.js';
import { prependDummy } from '../network/antecedent-scorer.js';
import { createAdditiveMask } from '../network/layers.js';
import { buildForwardPass, computeBinaryCrossEntropy } from './forward.js';
import type { ForwardSettings } from './forward.js';
import { computeMarkedLogits } from './selection.js';

export interface LossSettings extends ForwardSettings {
  /**
   * Which spans the detection loss covers. `all` sums over every candidate and divides both losses by the word count.
   * `kept` averages over the spans that pruning keeps, as Lai and Ji describe. `none` omits the loss, as in Min.
   */
  detection: 'all' | 'kept' | 'none';
  /**
   * If true, pruning keeps the gold mentions and one gold antecedent of each. Otherwise pruning is the same as in the
   * decoder.
   */
  keepGold: boolean;
  /** The number of corpora with selection weights; see `computeMarkedLogits`. 0 by default. */
  selectorCount?: number;
}

/** An offset above every logit that leaves enough float32 precision to order the gold spans. */
const GOLD_BIAS = 1e4;

/**
 * Builds the supervised loss of a training step.
 * @param declare returns the tensor of each trained weight
 * @param states [tokens, hiddenSize]: the frozen layers' output
 * @returns the scalar `loss` with its `detection` and `cluster` terms, the `kept` cells, and a 0 or 1 `keptMask` of those
 *   that pass the decoder's threshold
 */
export function stepLoss(
  { architecture, decoding }: Manifest,
  encoder: Encoder,
  declare: Declare,
  states: Tensor,
  settings: LossSettings,
) {
  const forward = buildForwardPass(architecture, encoder, declare, states, settings);
  const { mentionLogits, entities, layout } = forward;
  const isMention = less(scalar(0, 'int'), entities);
  const addGoldBias = (logits: Tensor, isGold: Tensor<'bool'>) =>
    settings.keepGold ? add(logits, mul(cast(isGold, 'float'), GOLD_BIAS)) : logits;
  const kept = layout.pruneCells(addGoldBias(add(mentionLogits, createAdditiveMask(forward.isCandidate)), isMention)); // [spans]

  const spans = forward.gatherSpans(kept);
  const threshold = decoding.pruning === 'positive' && !settings.keepGold ? 0 : -Infinity;
  const isKept = less(scalar(threshold, 'float'), spans.mentionScores);
  const entity = gather(entities, kept);
  const isAllowed = and(layout.maskPreceding(kept), and(layout.gatherCandidates(isKept), unsqueeze(isKept, 1)));
  const candidateEntity = layout.gatherCandidates(entity);
  const isGold = and(
    isAllowed,
    and(equal(candidateEntity, unsqueeze(entity, 1)), less(scalar(0, 'int'), candidateEntity)),
  );

  const columnCount = input('keep', 'int', []);
  const coarseLogits = forward.computeCoarseLogits(spans, isAllowed); // [spans, columns]
  const bestColumn = reshape(selectTopK(add(coarseLogits, createAdditiveMask(isGold)), scalar(1, 'int')), [ANY, 1]);
  const isBestGold = and(isGold, equal(bestColumn, range(columnCount)));
  const antecedentCount = minimum(columnCount, decoding.antecedents ?? 2 ** 30);
  const columns = selectTopK(addGoldBias(coarseLogits, isBestGold), antecedentCount); // [spans, K]
  const [allowedMask, goldMask] = [isAllowed, isGold].map((x) => gatherColumns(cast(x, 'float'), columns));
  const pairLogits = forward.computePairLogits(spans, columns, equal(allowedMask, 1));

  const normalize = settings.detection === 'all' ? forward.normalizeLoss : layout.averageOverExamples;
  const linkMask = unsqueeze(gather(input('linkMask', 'float', [ANY]), kept), 1); // [spans, 1]
  const cluster = normalize(computeMarginalLoss(pairLogits, goldMask, linkMask));
  // The coarse scorer learns from every pair, and not only from those that it already ranks highly.
  const coarse =
    decoding.antecedents === null
      ? scalar(0, 'float')
      : normalize(computeMarginalLoss(coarseLogits, cast(isGold, 'float'), linkMask));
  const markedLogits = settings.selectorCount
    ? computeMarkedLogits(forward.net, mentionLogits, forward.hidden, settings.selectorCount)
    : mentionLogits;
  const cellLosses = mul(
    computeBinaryCrossEntropy(markedLogits, cast(isMention, 'float')),
    input('detectionMask', 'float', [ANY]),
  );
  const keptMask = cast(isKept, 'float');
  const detection = {
    all: normalize(sum(cellLosses)),
    kept: div(sum(mul(gather(cellLosses, kept), keptMask)), maximum(sum(keptMask), 1)),
    none: scalar(0, 'float'),
  }[settings.detection];
  return { loss: add(add(detection, cluster), coarse), detection, cluster, kept, keptMask };
}

/**
 * Computes the negative marginal log-likelihood of each span's gold antecedents, or of the dummy if it has none.
 * @param logits [spans, antecedents], as is the 0 or 1 `goldMask`
 * @param spanMask [spans, 1]
 */
function computeMarginalLoss(logits: Tensor, goldMask: Tensor, spanMask: Tensor): Tensor {
  const allLogits = prependDummy(logits);
  const targetMask = concat([cast(equal(sum(goldMask, [1]), 0), 'float'), goldMask], 1);
  return sum(
    mul(sub(logSumExp(allLogits), logSumExp(add(allLogits, createAdditiveMask(equal(targetMask, 1))))), spanMask),
  );
}
