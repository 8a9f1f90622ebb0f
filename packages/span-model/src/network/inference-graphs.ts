import { createTokens } from '@coref/encoder/internal';
import type { Encoder } from '@coref/encoder';
import { ANY, equal, input } from '@coref/graph';
import { noDropout } from '@coref/graph/internal';
import type { Declare, Precision } from '@coref/graph/internal';
import type { Architecture } from '../io/manifest.js';
import type { Network } from './layers.js';
import { computeCoarseLogits, computePairLogits, refineSpanVectors } from './antecedent-scorer.js';
import type { Spans } from './antecedent-scorer.js';
import { computeMentionLogits } from './mention-scorer.js';
import { computeSpanVectors } from './span-vectors.js';
import { computeLayerStates, computeWordVectors } from './word-vectors.js';

/** The network as the stages that score one block, each with its own inputs. Together they declare every weight. */
export function buildInferenceGraphs(
  architecture: Architecture,
  encoder: Encoder,
  declare: Declare,
  precision?: Precision,
) {
  const net: Network = { ...architecture, declare, precision, dropout: noDropout };
  const { width } = encoder.config;
  const states = input('states', 'float', [ANY, width]);
  const layers = computeLayerStates(net, encoder, createTokens(states, false));
  const words = input('words', 'float', [ANY, width]);
  const [starts, ends, kinds] = ['starts', 'ends', 'kinds'].map((name) => input(name, 'int', [ANY]));
  const vectors = computeSpanVectors(net, words, starts, ends, kinds);
  const [anaphors, spans] = ['anaphors', 'spans'].map((side) => createSpanInputs(side, vectors.shape[1]));
  const chosen = input('chosen', 'int', [ANY, ANY]);
  const allowed = equal(input('allowed', 'int', [ANY, ANY]), 1);
  const addRefinedInput = (side: string, spanInputs: Spans): Spans =>
    net.refine ? { ...spanInputs, refined: input(`${side}.refined`, 'float', vectors.shape) } : spanInputs;
  return {
    layers,
    /** `stages.words` for a padded batch of windows. */
    batchedWords: () => computeWordVectors(net, computeLayerStates(net, encoder, createTokens(states, true))),
    stages: {
      words: computeWordVectors(net, layers),
      mentions: computeMentionLogits(net, words),
      spans: vectors,
      coarse: computeCoarseLogits(net, anaphors, spans),
      ...(net.refine && { refine: refineSpanVectors(net, anaphors, spans, chosen, allowed) }),
      pairs: computePairLogits(net, addRefinedInput('anaphors', anaphors), addRefinedInput('spans', spans), chosen),
    },
  };
}

export type Stage = keyof ReturnType<typeof buildInferenceGraphs>['stages'];

function createSpanInputs(side: string, size: number): Spans {
  return {
    vectors: input(`${side}.vectors`, 'float', [ANY, size]),
    mentionScores: input(`${side}.mentionScores`, 'float', [ANY]),
    attribute: (name) => input(`${side}.${name}`, 'int', [ANY]),
  };
}
