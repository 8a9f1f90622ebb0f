import type { Encoder } from '@coref/encoder';
import {
  add,
  ANY,
  cast,
  gatherColumns,
  input,
  less,
  logSumExp,
  mul,
  MASK_VALUE,
  scalar,
  sigmoid,
  softmax,
  sub,
  sum,
  toFloat32,
} from '@coref/graph';
import type { Tensor } from '@coref/graph';
import type { Declare } from '@coref/graph/internal';
import type { Manifest } from '../io/manifest.js';
import { applyLinear } from '../network/layers.js';
import type { Network } from '../network/layers.js';
import { prependDummy } from '../network/antecedent-scorer.js';
import { buildForwardPass, computeBinaryCrossEntropy } from './forward.js';
import type { ForwardSettings } from './forward.js';

export interface DistillationSettings extends ForwardSettings {
  /** If set, the loss includes `weight` times the error of regressing the teacher's word vectors of `size` dimensions. */
  wordRegression?: { weight: number; size: number };
}

/**
 * Builds the cross-entropy of a student against a teacher: for each candidate's mention probability, and for the
 * antecedent distribution of each span that the teacher kept. `createTeacherFeeds` provides the teacher's inputs.
 */
export function buildDistillationLoss(
  { architecture }: Manifest,
  encoder: Encoder,
  declare: Declare,
  states: Tensor,
  settings: DistillationSettings,
) {
  const forward = buildForwardPass(architecture, encoder, declare, states, settings);
  const kept = input('teacher.kept', 'int', [ANY]);
  const columns = input('teacher.chosen', 'int', [ANY, ANY]);
  const teacherPairLogits = input('teacher.pairs', 'float', [ANY, ANY]);
  const spans = forward.gatherSpans(kept);
  const pairLogits = forward.computePairLogits(spans, columns, less(scalar(MASK_VALUE, 'float'), teacherPairLogits));
  const coarseLogits = forward.computeCoarseLogits(spans, forward.layout.maskPreceding(kept));

  const averageOverWords = (losses: Tensor) => forward.normalizeLoss(sum(losses));
  const targets = softmax(prependDummy(teacherPairLogits));
  const computeCrossEntropy = (allLogits: Tensor, targetLogits: Tensor) =>
    averageOverWords(sub(logSumExp(prependDummy(allLogits)), sum(mul(targets, prependDummy(targetLogits)), [1])));
  const mentionTargets = sigmoid(input('teacher.mentions', 'float', [ANY]));
  const cellLosses = computeBinaryCrossEntropy(forward.mentionLogits, mentionTargets);
  const detection = averageOverWords(mul(cellLosses, cast(forward.isCandidate, 'float')));
  const cluster = computeCrossEntropy(pairLogits, pairLogits);
  const loss = add(add(detection, cluster), computeCrossEntropy(coarseLogits, gatherColumns(coarseLogits, columns)));
  const { wordRegression } = settings;
  if (!wordRegression) return { loss, detection, cluster };
  const regression = averageOverWords(computeWordErrors(forward.net, forward.words, wordRegression.size));
  return { loss: add(loss, mul(regression, wordRegression.weight)), detection, cluster };
}

/**
 * Computes the squared error, divided by `size`, of a training-only linear map of `words` to the teacher's vectors.
 * @returns [words, size]
 */
function computeWordErrors(net: Network, words: Tensor, size: number): Tensor {
  const predicted = toFloat32(applyLinear(net, 'training.wordProjection', words, size));
  const difference = sub(predicted, input('teacher.words', 'float', [ANY, size]));
  return mul(mul(difference, difference), mul(input('teacher.wordsMask', 'float', [ANY, 1]), 1 / size));
}
