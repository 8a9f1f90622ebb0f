/** Equation 2 of Lai and Ji: mention logits. */
import type { ImplicitKind } from '@coref/core';
import {
  add,
  addAll,
  ANY,
  gatherBand,
  concat,
  gather,
  gatherColumns,
  getLength,
  less,
  linear,
  matMul,
  minimum,
  mul,
  not,
  range,
  reshape,
  getRowIndices,
  softmax,
  sub,
  unsqueeze,
} from '@coref/graph';
import { declareLinear } from '@coref/graph/internal';
import type { Tensor } from '@coref/graph';
import { applyLinear, computeHiddenLayer, createAdditiveMask } from './layers.js';
import { computeAttentionLogits, declareWidthTable } from './span-vectors.js';
import type { Network } from './layers.js';

/** The prior logit of a mention: about one candidate in fifty. */
const PRIOR_LOGIT = -4;
const IMPLICIT_PRIOR_LOGIT = -5;

/**
 * Equation 2 for every start and every width from 1 to L. The logits of spans that end after the last word are undefined.
 * FFNN_m's first layer is applied to words, not spans: it is linear, and so is the attention-weighted sum.
 */
function scoreOvertSpans(net: Network, words: Tensor /* [words, width] */): CellScores /* scores: [words, L] */ {
  const { maxSpanWidth: L, mentionLayers, boundaryRank } = net;
  const offsets = range(L);
  const following = minimum(add(unsqueeze(getRowIndices(words), 1), offsets), sub(getLength(words), 1)); // [words, L]
  const projectPart = (name: string, x: Tensor) =>
    applyLinear(net, `mentions.0.${name}`, x, mentionLayers[0], { bias: name === 'start' });

  const widthMask = createAdditiveMask(not(less(unsqueeze(offsets, 1), offsets))); // [L widths, L words]
  const weights = softmax(add(unsqueeze(gather(computeAttentionLogits(net, words), following), 1), widthMask));
  const preActivations = addAll([
    matMul(weights, gatherBand(projectPart('attended', words), L)),
    gatherBand(projectPart('end', words), L),
    unsqueeze(projectPart('start', words), 1),
    projectPart('width', declareWidthTable(net)),
  ]); // [words, L, hidden]
  const bias = net.declare({ name: 'mentions.score.bias', shape: [1], initial: { fill: PRIOR_LOGIT } });
  const hidden = computeHiddenLayer(net, 'mentions', preActivations, mentionLayers);
  const scores = add(reshape(applyLinear(net, 'mentions.score', hidden, 1, { bias: false }), [ANY, L]), bias);
  if (boundaryRank === 0) return { scores, hidden };

  const [startVectors, endVectors] = ['start', 'end'].map((name) =>
    applyLinear(net, `mentions.boundary.${name}`, words, boundaryRank),
  );
  const products = net.isBatched
    ? reshape(matMul(unsqueeze(startVectors, 1), gatherBand(endVectors, L), { transposeB: true }), [ANY, L])
    : gatherColumns(matMul(startVectors, endVectors, { transposeB: true }), following);
  return { scores: add(scores, mul(products, boundaryRank ** -0.5)), hidden };
}

function scoreImplicitMentions(net: Network, words: Tensor, kind: ImplicitKind): Tensor /* [words, 1] */ {
  const name = `implicit.${kind}.score`;
  const { weight } = declareLinear(net.declare, name, words.shape[1], 1, { bias: false });
  const bias = net.declare({ name: `${name}.bias`, shape: [1], initial: { fill: IMPLICIT_PRIOR_LOGIT } });
  return linear(words, { weight, bias });
}

export interface CellScores {
  /** [words, slotCount]: mention logits, in the layout of `cells.ts`. */
  scores: Tensor;
  /** [words × L, mentionLayers.at(-1)]: the last hidden layer of FFNN_m, for the overt spans alone. */
  hidden: Tensor;
}

/** Scores every cell of `words`, which is [words, width]. */
export function scoreCells(net: Network, words: Tensor): CellScores {
  const { scores, hidden } = scoreOvertSpans(net, words);
  const scoreKind = (kind: ImplicitKind) =>
    net.implicitKinds.includes(kind) ? [scoreImplicitMentions(net, words, kind)] : [];
  return { scores: concat([...scoreKind('zero'), scores, ...scoreKind('attached')], 1), hidden };
}

export function computeMentionLogits(
  net: Network,
  words: Tensor /* [words, width] */,
): Tensor /* [words, slotCount] */ {
  return scoreCells(net, words).scores;
}
