import { join } from 'node:path';
import { ModelError } from '@coref/core';
import { z } from 'zod';
import { readJson } from '../io/json-file.js';

const size = z.int().positive();
const commonFields = { max_position_embeddings: size, vocab_size: size, coref_bundle: z.boolean().default(false) };
const bertSchema = z.object({
  ...commonFields,
  // The oldest BERT checkpoints have no `model_type`.
  model_type: z.enum(['bert', 'roberta', 'xlm-roberta', 'camembert']).optional(),
  hidden_act: z.literal('gelu').default('gelu'),
  position_embedding_type: z.literal('absolute').default('absolute'),
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_hidden_layers: size,
  type_vocab_size: size.default(2),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.int().nullish(),
});
const distilBertSchema = z.object({
  ...commonFields,
  model_type: z.literal('distilbert'),
  activation: z.literal('gelu').default('gelu'),
  dim: size,
  hidden_dim: size,
  n_heads: size,
  n_layers: size,
});
const schema = z.discriminatedUnion('model_type', [bertSchema, distilBertSchema]);

/** The settings of `config.json`, in camel case. */
export interface EncoderConfig {
  /** The hidden size. */
  width: number;
  intermediateSize: number;
  numAttentionHeads: number;
  numHiddenLayers: number;
  vocabSize: number;
  /** 0 for DistilBERT, which has no token type embeddings. */
  typeVocabSize: number;
  maxPositionEmbeddings: number;
  /** The position id of a window's first token: `pad_token_id + 1` in the RoBERTa family, otherwise 0. */
  positionOffset: number;
  layerNormEps: number;
  /** True if `saveBundledEncoder` wrote the encoder, which then has no hub repository. */
  bundled: boolean;
}

/** @throws ModelError if `config.json` is missing, malformed or describes an unsupported architecture */
export async function readConfig(directory: string): Promise<EncoderConfig> {
  const config = await readJson(join(directory, 'config.json'), schema, (message) => new ModelError(message));
  const common = {
    vocabSize: config.vocab_size,
    maxPositionEmbeddings: config.max_position_embeddings,
    bundled: config.coref_bundle,
  };
  if (config.model_type === 'distilbert') {
    return {
      ...common,
      width: config.dim,
      intermediateSize: config.hidden_dim,
      numAttentionHeads: config.n_heads,
      numHiddenLayers: config.n_layers,
      typeVocabSize: 0,
      positionOffset: 0,
      layerNormEps: 1e-12,
    };
  }
  return {
    ...common,
    width: config.hidden_size,
    intermediateSize: config.intermediate_size,
    numAttentionHeads: config.num_attention_heads,
    numHiddenLayers: config.num_hidden_layers,
    typeVocabSize: config.type_vocab_size,
    positionOffset: (config.model_type ?? 'bert') === 'bert' ? 0 : (config.pad_token_id ?? 1) + 1,
    layerNormEps: config.layer_norm_eps,
  };
}
