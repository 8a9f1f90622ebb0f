import { ANY, cast, linear, mul, not, relu, reshape, MASK_VALUE } from '@coref/graph';
import { declareLinear } from '@coref/graph/internal';
import type { Dropout, Tensor } from '@coref/graph';
import type { Declare, Precision } from '@coref/graph/internal';
import type { Architecture } from '../io/manifest.js';

/** The context for building any part of the network. `declare` returns the same tensor for the same name. */
export interface Network extends Architecture {
  declare: Declare;
  dropout: Dropout;
  /** The data type of the encoder's matrix products. */
  precision?: Precision;
  /** True if the words are those of many blocks. No tensor's size is then quadratic in their number. */
  isBatched?: boolean;
}

/** An additive mask: 0 where `allowed`, and otherwise a large negative number. */
export function createAdditiveMask(allowed: Tensor<'bool'>): Tensor {
  return mul(cast(not(allowed), 'float'), MASK_VALUE);
}

/** A learned linear map of each row of `x`. */
export function applyLinear(
  net: Network,
  name: string,
  x: Tensor,
  outputs: number,
  options?: { bias?: boolean; gain?: number },
): Tensor {
  return linear(x, declareLinear(net.declare, name, x.shape[1], outputs, options));
}

/** An embedding table for `count` categories. */
export function declareFeatureTable(net: Network, name: string, count: number): Tensor /* [count, featureSize] */ {
  return net.declare({ name, shape: [count, net.featureSize], initial: { deviation: 1 } });
}

/** The last hidden layer of `applyFeedForward`. */
export function computeHiddenLayer(
  net: Network,
  name: string,
  preActivations: Tensor /* […, layers[0]] */,
  layers: readonly number[],
): Tensor /* [rows, layers.at(-1)] */ {
  let hidden = relu(reshape(preActivations, [ANY, layers[0]]));
  for (let i = 1; i < layers.length; i++)
    hidden = relu(applyLinear(net, `${name}.${i}`, net.dropout(hidden), layers[i], { gain: 1.4 }));
  return hidden;
}

/**
 * A feed-forward scorer, given its first layer's pre-activations. The caller factorizes that layer over the parts of
 * its input, so that each word or span is projected once.
 */
export function applyFeedForward(
  net: Network,
  name: string,
  preActivations: Tensor /* […, layers[0]] */,
  layers: readonly number[],
): Tensor /* [rows, 1] */ {
  return applyLinear(net, `${name}.score`, computeHiddenLayer(net, name, preActivations, layers), 1, { bias: false });
}
