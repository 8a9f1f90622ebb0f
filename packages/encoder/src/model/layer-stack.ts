import type { Dropout, Tensor } from '@coref/graph';
import type { Declare, Precision } from '@coref/graph/internal';
import type { Checkpoint } from './checkpoint.js';
import type { EncoderConfig } from './config.js';
import { applyEmbeddingLayer, applyTransformerLayer } from './transformer.js';
import type { ForwardContext } from './transformer.js';
import { countFrozenLayers } from './tuning.js';
import type { Tuning } from './tuning.js';

/** The part of `Encoder` that defines its layers. */
interface PretrainedModel {
  config: EncoderConfig;
  checkpoint: Checkpoint;
}

export interface Tokens extends Pick<ForwardContext, 'attendPacked'> {
  /** [tokens, hiddenSize]: the frozen layers' output, or word embeddings with full fine-tuning. */
  states: Tensor;
  /** [tokens]: each token's position in its window. */
  positions: Tensor<'int'>;
  padding?: Tensor;
}

/**
 * Applies the embedding layer and the first `layerCount` pretrained layers to `tokens`, whose states are word embeddings.
 * @returns the states after 0 to `layerCount` layers, each [tokenCount, hiddenSize]
 */
export function applyFrozenLayers(
  { config, checkpoint }: PretrainedModel,
  { states, positions, ...batching }: Tokens,
  layerCount: number,
  precision: Precision,
): Tensor[] {
  const context: ForwardContext = { ...batching, config, precision, getWeight: checkpoint.getTensor };
  const results = [applyEmbeddingLayer(states, positions, context)];
  for (let index = 0; index < layerCount; index++) results.push(applyTransformerLayer(results[index], index, context));
  return results;
}

/**
 * Applies the fine-tuned layers among the first `depth`.
 * @returns the hidden states by layer count, starting with the frozen layers' output
 */
export function applyTunedLayers(
  { config, checkpoint }: PretrainedModel,
  { tuning, depth, precision }: { tuning: Tuning; depth: number; precision?: Precision },
  declare: Declare,
  { states, positions, padding, attendPacked }: Tokens,
  dropout?: Dropout,
): Map<number, Tensor> {
  const context: ForwardContext = {
    config,
    padding,
    attendPacked,
    dropout,
    precision,
    getWeight: checkpoint.getTensor,
  };
  if (tuning.method === 'adapters') {
    const { rank } = tuning;
    context.getLora = (name, inputs, outputs) => ({
      down: declare({ name: `${name}.down`, shape: [rank, inputs], initial: { deviation: 1 / Math.sqrt(inputs) } }),
      up: declare({ name: `${name}.up`, shape: [outputs, rank], initial: { fill: 0 } }),
    });
  } else {
    context.getWeight = (name, shape) =>
      declare({ name, shape, initial: { copy: () => checkpoint.readValues(name, shape) } });
  }

  const frozenCount = countFrozenLayers(tuning, depth);
  let x = tuning.method === 'all' ? applyEmbeddingLayer(states, positions, context) : states;
  const statesByLayer = new Map([[frozenCount, x]]);
  for (let index = frozenCount; index < depth; index++)
    statesByLayer.set(index + 1, (x = applyTransformerLayer(x, index, context)));
  return statesByLayer;
}
