import type { Encoder } from '@coref/encoder';
import { countFrozenLayers, applyTunedLayers } from '@coref/encoder/internal';
import type { Tokens } from '@coref/encoder/internal';
import {
  add,
  ANY,
  div,
  dropout,
  equal,
  gather,
  input,
  less,
  mul,
  reshape,
  scalar,
  softplus,
  sub,
  toFloat16,
  toFloat32,
  unsqueeze,
} from '@coref/graph';
import type { Tensor } from '@coref/graph';
import type { Declare, Precision } from '@coref/graph/internal';
import type { Architecture } from '../io/manifest.js';
import type { Network } from '../network/layers.js';
import { computeCoarseLogits, computePairLogits, refineSpanVectors } from '../network/antecedent-scorer.js';
import type { Spans } from '../network/antecedent-scorer.js';
import { createAdditiveMask } from '../network/layers.js';
import { scoreCells } from '../network/mention-scorer.js';
import { computeSpanVectors } from '../network/span-vectors.js';
import { getEncoderDepth, computeLayerStates, computeWordVectors } from '../network/word-vectors.js';
import { computeCellAttributes } from './cell-attributes.js';
import { createBatchLayout, createExampleLayout } from './span-layout.js';

export interface ForwardSettings {
  /** With `int8`, the pretrained matrices of LoRA layers are multiplied in 8 bits. */
  precision?: Precision;
  dropout: { encoder: number; heads: number };
  /** If true, the inputs are those of `collateBatch` and `packSequences` instead of `stepFeeds`. */
  isBatched?: boolean;
  /**
   * If true, the network runs in float16, up to its logits, and `states` are token embeddings: on a GPU the frozen layers
   * are faster to compute than to load.
   */
  isMixedPrecision?: boolean;
}

/**
 * Builds the forward pass of a training step, up to where the loss selects spans. All logits are float32.
 * @param states [tokens, hiddenSize]: the frozen layers' output for each token of the step's `TokenLayout`
 */
export function buildForwardPass(
  architecture: Architecture,
  encoder: Encoder,
  declare: Declare,
  states: Tensor,
  settings: ForwardSettings,
) {
  const { isBatched, isMixedPrecision } = settings;
  const [encoderDropout, headDropout] = (['encoder', 'heads'] as const).map((part) =>
    dropout(settings.dropout[part], input(`${part}Key`, 'int', [])),
  );
  const net: Network = {
    ...architecture,
    declare: isMixedPrecision ? (spec) => toFloat16(declare(spec)) : declare,
    dropout: headDropout,
    // A quantized matrix has no gradient, and LoRA is the only method that leaves a tuned layer's matrices frozen.
    precision: settings.precision === 'int8' && architecture.tuning.method === 'adapters' ? 'int8' : 'float32',
  };
  const tokens = {
    states,
    positions: input('positions', 'int', [ANY]),
    padding: isBatched ? createAttentionMask() : input('padding', 'float', [ANY, ANY]),
  };
  const tunedInput = isMixedPrecision ? applyFrozenLayers(architecture, encoder, tokens) : tokens;
  const words = computeWordVectors(net, computeLayerStates(net, encoder, tunedInput, encoderDropout));
  const { scores: logitsByWord, hidden } = scoreCells(net, words);
  const mentionLogits = reshape(toFloat32(logitsByWord), [ANY]); // [cells]
  const entities = input('entities', 'int', [ANY]);
  const layout = isBatched ? createBatchLayout() : createExampleLayout();
  const lossDivisor = input('lossDivisor', 'float', []);

  return {
    net,
    words,
    mentionLogits,
    hidden,
    entities,
    layout,
    isCandidate: less(scalar(-1, 'int'), entities),
    normalizeLoss: (total: Tensor) => div(total, lossDivisor),
    gatherSpans(cells: Tensor<'int'>): Spans {
      const attributes = computeCellAttributes(architecture, cells);
      return {
        vectors: computeSpanVectors(net, words, attributes.start, attributes.end, attributes.kind),
        mentionScores: gather(mentionLogits, cells),
        attribute: (name) => attributes[name],
      };
    },
    /** @returns [spans, columns] */
    computeCoarseLogits: (spans: Spans, isAllowed: Tensor<'bool'>) =>
      add(toFloat32(computeCoarseLogits(net, spans, spans, layout.candidates)), createAdditiveMask(isAllowed)),
    /** @returns [spans, K], for the [spans, K] `columns` of each span's antecedents */
    computePairLogits(spans: Spans, columns: Tensor<'int'>, isAllowed: Tensor<'bool'>): Tensor {
      const antecedents = layout.toSpanIndices(columns);
      const refined = net.refine ? refineSpanVectors(net, spans, spans, antecedents, isAllowed) : undefined;
      const paired = { ...spans, refined };
      return add(toFloat32(computePairLogits(net, paired, paired, antecedents)), createAdditiveMask(isAllowed));
    },
  };
}

/** [sequences, length, length]: a token attends to its own window, and padding to padding. */
function createAttentionMask(): Tensor {
  const windowIndices = input('windowIndices', 'int', [ANY, ANY]);
  return createAdditiveMask(equal(unsqueeze(windowIndices, 1), unsqueeze(windowIndices, 2)));
}

/** Applies the frozen layers, in float16, to the token embeddings in `tokens.states`. */
function applyFrozenLayers(
  architecture: Architecture,
  encoder: Encoder,
  { states, positions, padding }: Tokens & { padding: Tensor },
): Tokens {
  const tokens = { states: toFloat16(states), positions, padding: toFloat16(padding) };
  if (architecture.tuning.method === 'all') return tokens;
  const depth = countFrozenLayers(architecture.tuning, getEncoderDepth(architecture, encoder));
  const getPretrained: Declare = ({ name, shape }) => encoder.checkpoint.getTensor(name, shape);
  const statesByLayer = applyTunedLayers(encoder, { tuning: { method: 'all' }, depth }, getPretrained, tokens);
  return { ...tokens, states: statesByLayer.get(depth) as Tensor };
}

/** The binary cross-entropy of each logit against its target probability. */
export function computeBinaryCrossEntropy(logits: Tensor, targets: Tensor): Tensor {
  return sub(softplus(logits), mul(logits, targets));
}
