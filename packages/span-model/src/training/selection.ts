/** A training-only model of the annotator, for corpora that mark only some mentions. */
import {
  add,
  ANY,
  concat,
  gather,
  input,
  matMul,
  mul,
  reshape,
  softplus,
  sub,
  toFloat32,
  unsqueeze,
  zeros,
} from '@coref/graph';
import type { Tensor } from '@coref/graph';
import type { Network } from '../network/layers.js';

/** Initially a corpus marks 88% of the mentions. */
const INITIAL_SELECTION_LOGIT = 2;

/**
 * Computes the logit of P(marked) = P(mention) × P(selected). The second factor is a linear function of `hidden` with
 * one row of weights for each corpus, chosen by the input `selectorIndex`. It is 1 for implicit cells, and where
 * the input `selectionMask` is 0. Both inputs have one value for all words, or one for each.
 * @param mentionLogits [cells]
 * @param hidden [words × L, hiddenSize]: the mention scorer's last hidden layer
 * @returns [cells]
 */
export function computeMarkedLogits(
  net: Network,
  mentionLogits: Tensor,
  hidden: Tensor,
  selectorCount: number,
): Tensor {
  const selectorIndex = input('selectorIndex', 'int', [ANY, 1]);
  const declareRow = (name: string, shape: number[], fill: number) =>
    gather(net.declare({ name: `training.selection.${name}`, shape, initial: { fill } }), selectorIndex);
  const weight = declareRow('weight', [selectorCount, hidden.shape[1]], 0);
  const bias = declareRow('bias', [selectorCount], INITIAL_SELECTION_LOGIT);
  const groupedHidden = reshape(hidden, [[selectorIndex, 0], ANY, hidden.shape[1]]);
  const products = toFloat32(matMul(groupedHidden, weight, { transposeB: true }));
  const overtLogits = reshape(add(products, unsqueeze(toFloat32(bias), 2)), [ANY, net.maxSpanWidth]);

  const padImplicitSlots = (overt: Tensor) => {
    const [before, after] = (['zero', 'attached'] as const).map((kind) =>
      net.implicitKinds.includes(kind) ? [zeros([[overt, 0], 1])] : [],
    );
    return reshape(concat([...before, overt, ...after], 1), [ANY]);
  };
  const mask = padImplicitSlots(
    add(zeros([[overtLogits, 0], net.maxSpanWidth]), input('selectionMask', 'float', [ANY, 1])),
  );
  // logit(σ(m)σ(s)) = m − softplus(softplus(m) − s), which stays finite where either probability underflows.
  return sub(mentionLogits, mul(softplus(sub(softplus(mentionLogits), padImplicitSlots(overtLogits))), mask));
}
