import { ModelError } from '@coref/core';
import { applyTunedLayers } from '@coref/encoder/internal';
import type { Encoder } from '@coref/encoder';
import type { Tokens } from '@coref/encoder/internal';
import { add, addAll, ANY, detach, gather, input, layerNorm, mul, sub } from '@coref/graph';
import { declareNorm } from '@coref/graph/internal';
import type { Dropout, Tensor } from '@coref/graph';
import type { Architecture } from '../io/manifest.js';
import type { Network } from './layers.js';

/** The number of encoder layers that run: up to the highest of `readLayers`. */
export function getEncoderDepth({ readLayers }: Architecture, { config }: Encoder): number {
  return Math.min(config.numHiddenLayers, Math.max(...(readLayers ?? [Infinity])));
}

/** The hidden states of `readLayers` by layer index, each [tokens, hiddenSize]. */
export function computeLayerStates(
  net: Network,
  encoder: Encoder,
  tokens: Tokens,
  dropout?: Dropout,
): Map<number, Tensor> {
  const statesByLayer = applyTunedLayers(
    encoder,
    { tuning: net.tuning, depth: getEncoderDepth(net, encoder), precision: net.precision },
    net.declare,
    tokens,
    dropout,
  );
  return new Map(
    (net.readLayers ?? [encoder.config.numHiddenLayers]).map((layer) => {
      const states = statesByLayer.get(layer);
      if (!states)
        throw new ModelError(
          `architecture.readLayers: layer ${layer} is not available with this tuning; expected one of ${[...statesByLayer.keys()].join(', ')}`,
        );
      return [layer, states];
    }),
  );
}

/** X of section 2.1. A word is the mean of its first and last token, which the inputs `first` and `last` point to. */
export function computeWordVectors(net: Network, layers: Map<number, Tensor>): Tensor /* [words, width] */ {
  const states = addAll([...layers].map(([layer, x]) => (net.standardize ? standardizeStates(net, layer, x) : x)));
  const [first, last] = ['first', 'last'].map((name) => gather(states, input(name, 'int', [ANY])));
  const words = mul(add(first, last), 0.5);
  return net.dropout(
    net.standardize ? layerNorm(words, declareNorm(net.declare, 'words.norm', words.shape[1])) : words,
  );
}

export function getStatisticNames(layer: number): { mean: string; scale: string } {
  return { mean: `words.${layer}.mean`, scale: `words.${layer}.scale` };
}

/** XLM-R's hidden states have a large mean and a small variance, which slows the training of a new head. */
function standardizeStates(net: Network, layer: number, states: Tensor): Tensor {
  const declareStatistic = (name: string, fill: number) =>
    detach(net.declare({ name, shape: [states.shape[1]], initial: { fill } }));
  const { mean, scale } = getStatisticNames(layer);
  return mul(sub(states, declareStatistic(mean, 0)), declareStatistic(scale, 1));
}
