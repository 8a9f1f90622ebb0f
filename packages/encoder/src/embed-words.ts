import { documentFromText, documentFromWords, InputError } from '@coref/core';
import type { Document, ScorerCache, Word } from '@coref/core';
import { createArgumentError } from '@coref/core/internal';
import type { Device } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import type { EncoderConfig } from './model/config.js';
import type { Window } from './windows.js';

/** A text, a list of words, or a document that is already split into words and sentences. */
export type EmbeddingInput = string | readonly string[] | Document;

export interface EmbedWordsOptions {
  /** How a word's token states are pooled. Default: `first-last`, the mean of its first and last token. */
  pooling?: 'first' | 'first-last' | 'mean';
  /** The layer whose output is pooled, indexed like `hidden_states` in `transformers`. Default: the last. */
  layer?: number;
  /** The compute dtype: `float32` (default), `int8` on the CPU, or `float16` on CUDA. */
  dtype?: 'float32' | 'float16' | 'int8';
  /** The language tag for splitting texts into words. Default: detected per text. */
  lang?: string;
}

export interface WordEmbeddings {
  /** The embeddings, in row-major order. Inputs with fewer words than the longest are padded with zeros. */
  data: Float32Array;
  dims: [batchSize: number, maxWordCount: number, hiddenSize: number];
  /** The words of each input, with their character offsets. */
  words: Word[][];
}

/** The part of `Encoder` that `embedWords` uses. */
interface WindowEncoder {
  config: EncoderConfig;
  placement: { device: Device };
  splitIntoWindows(document: Document): Window[];
  computeHiddenStates(
    ids: Int32Array,
    layers: number,
    cache?: ScorerCache,
    precision?: Precision,
  ): Promise<Float32Array>;
}

/** For each pooling method, the indices of the tokens to average, given a word's first and last token index. */
const TOKEN_SELECTORS: Record<Required<EmbedWordsOptions>['pooling'], (first: number, last: number) => number[]> = {
  first: (first) => [first],
  'first-last': (first, last) => [first, last],
  mean: (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index),
};

/** Windows are submitted concurrently up to this token count, which fills CUDA batches and bounds memory. */
const MAX_PENDING_TOKENS = 2 ** 14;
/** 4 GiB of float32, the largest `ArrayBuffer` on Node 20. */
const MAX_OUTPUT_LENGTH = 2 ** 30;

/** Implements `Encoder.embedWords`. */
export async function embedWords(
  encoder: WindowEncoder,
  inputs: string | readonly EmbeddingInput[],
  options: EmbedWordsOptions,
): Promise<WordEmbeddings> {
  const { pooling, layer, dtype, lang } = resolveOptions(encoder, options);
  const batch = typeof inputs === 'string' ? [inputs] : inputs;
  if (!Array.isArray(batch)) throw createArgumentError('inputs', 'a string or an array', inputs);
  const documents = Array.from(batch, (input, index) => toDocument(input, `inputs[${index}]`, lang));
  const hiddenSize = encoder.config.width;
  const maxWordCount = documents.reduce((max, { words }) => Math.max(max, words.length), 0);
  const dims: WordEmbeddings['dims'] = [documents.length, maxWordCount, hiddenSize];
  const length = documents.length * maxWordCount * hiddenSize;
  if (length > MAX_OUTPUT_LENGTH) {
    throw new InputError(`inputs: the padded output [${dims.join(', ')}] exceeds 4 GiB; pass a smaller batch`);
  }

  const data = new Float32Array(length);
  const embedWindow = async ({ start, ids, first, last }: Window, batchIndex: number) => {
    const states = await encoder.computeHiddenStates(ids, layer, undefined, dtype);
    first.forEach((firstToken, wordIndex) => {
      const tokenIndices = TOKEN_SELECTORS[pooling](firstToken, last[wordIndex]);
      const offset = (batchIndex * maxWordCount + start + wordIndex) * hiddenSize;
      for (let column = 0; column < hiddenSize; column++) {
        let sum = 0;
        for (const tokenIndex of tokenIndices) sum += states[tokenIndex * hiddenSize + column];
        data[offset + column] = sum / tokenIndices.length;
      }
    });
  };
  const jobs = documents.flatMap((document, index) =>
    encoder.splitIntoWindows(document).map((window) => ({ window, index })),
  );
  for (let next = 0; next < jobs.length;) {
    const pending: Promise<void>[] = [];
    for (let tokenCount = 0; next < jobs.length && tokenCount < MAX_PENDING_TOKENS; next++) {
      tokenCount += jobs[next].window.ids.length;
      pending.push(embedWindow(jobs[next].window, jobs[next].index));
    }
    await Promise.all(pending);
  }
  return { data, dims, words: documents.map(({ words }) => words) };
}

function resolveOptions({ config, placement }: WindowEncoder, options: EmbedWordsOptions) {
  if (typeof options !== 'object' || !options) throw createArgumentError('options', 'an object', options);
  const { pooling = 'first-last', layer = config.numHiddenLayers, dtype = 'float32', lang } = options;
  if (!Object.hasOwn(TOKEN_SELECTORS, pooling)) {
    throw createArgumentError('pooling', '"first", "first-last" or "mean"', pooling);
  }
  if (!Number.isInteger(layer) || layer < 0 || layer > config.numHiddenLayers) {
    throw createArgumentError('layer', `an integer from 0 to ${config.numHiddenLayers}`, layer);
  }
  const reducedDtype = placement.device === 'cuda' ? 'float16' : 'int8';
  if (dtype !== 'float32' && dtype !== reducedDtype) {
    throw createArgumentError('dtype', `"float32" or "${reducedDtype}" on device "${placement.device}"`, dtype);
  }
  return { pooling, layer, dtype, lang };
}

function toDocument(input: EmbeddingInput, parameter: string, lang: string | undefined): Document {
  if (typeof input === 'string') return documentFromText(parameter, input, { lang });
  if (Array.isArray(input) && input.every((word) => typeof word === 'string')) {
    return documentFromWords(parameter, [input]);
  }
  const document = input as Document | undefined;
  if (Array.isArray(document?.words) && Array.isArray(document.sentences)) return document;
  throw createArgumentError(parameter, 'a string, an array of strings or a Document', input);
}
