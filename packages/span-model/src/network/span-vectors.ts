/** Equation 1 of Lai and Ji: span representations. */
import {
  add,
  and,
  ANY,
  cast,
  concat,
  equal,
  gather,
  layerNorm,
  less,
  lookUp,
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
import { declareNorm } from '@coref/graph/internal';
import type { Tensor } from '@coref/graph';
import { getKindId } from '../cells.js';
import { applyLinear, createAdditiveMask, declareFeatureTable } from './layers.js';
import type { Network } from './layers.js';

export function computeAttentionLogits(net: Network, words: Tensor): Tensor /* [words] */ {
  return reshape(applyLinear(net, 'spans.attention', words, 1, { bias: false }), [ANY]);
}

export function declareWidthTable(net: Network): Tensor /* [L, featureSize] */ {
  return declareFeatureTable(net, 'spans.widths', net.maxSpanWidth);
}

/**
 * Equation 1 for the spans from `starts` up to `ends`, projected to `spanSize`. They may be wider than L unless
 * `net.isBatched`. An implicit mention's vector is instead a projection of its host word.
 * @param kinds [spans], from `getKindId`. Without it, every span is overt.
 */
export function computeSpanVectors(
  net: Network,
  words: Tensor,
  starts: Tensor<'int'>,
  ends: Tensor<'int'>,
  kinds?: Tensor<'int'>,
): Tensor /* [spans, size] */ {
  const attended = (net.isBatched ? attendInBands : attendOverAllWords)(net, words, starts, ends);
  const lasts = sub(ends, 1);
  const width = gather(declareWidthTable(net), minimum(sub(lasts, starts), net.maxSpanWidth - 1));
  const firstWords = gather(words, starts);
  const spans = concat([firstWords, gather(words, lasts), attended, width], 1);
  const overt = net.spanSize === null ? spans : applyLinear(net, 'spans.projection', spans, net.spanSize);
  const vectors = kinds ? replaceImplicitVectors(net, overt, firstWords, kinds) : overt;
  if (net.spanSize === null) return vectors;
  return net.dropout(layerNorm(vectors, declareNorm(net.declare, 'spans.norm', net.spanSize)));
}

/** [spans, width]: the attention-weighted sum of each span's words. */
function attendOverAllWords(net: Network, words: Tensor, starts: Tensor<'int'>, ends: Tensor<'int'>): Tensor {
  const wordIndices = getRowIndices(words);
  const inside = and(not(less(wordIndices, unsqueeze(starts, 1))), less(wordIndices, unsqueeze(ends, 1))); // [spans, words]
  return matMul(softmax(add(createAdditiveMask(inside), computeAttentionLogits(net, words))), words);
}

/** `attendOverAllWords` for spans of up to L words. */
function attendInBands(net: Network, words: Tensor, starts: Tensor<'int'>, ends: Tensor<'int'>): Tensor {
  const following = add(unsqueeze(starts, 1), range(net.maxSpanWidth)); // [spans, L]
  const wordIndices = minimum(following, unsqueeze(sub(ends, 1), 1));
  const logits = add(
    lookUp(computeAttentionLogits(net, words), wordIndices),
    createAdditiveMask(less(following, unsqueeze(ends, 1))),
  );
  return reshape(matMul(unsqueeze(softmax(logits), 1), gather(words, wordIndices)), [ANY, words.shape[1]]);
}

function replaceImplicitVectors(net: Network, overt: Tensor, hostWords: Tensor, kinds: Tensor<'int'>): Tensor {
  return net.implicitKinds.reduce((vectors, kind) => {
    const hasKind = unsqueeze(equal(kinds, getKindId(kind)), 1);
    const implicit = applyLinear(net, `implicit.${kind}.projection`, hostWords, overt.shape[1]);
    return add(mul(vectors, cast(not(hasKind), 'float')), mul(implicit, cast(hasKind, 'float')));
  }, overt);
}
