import { join } from 'node:path';
import { ModelError, createLruCache } from '@coref/core';
import type { Document, ScorerCache } from '@coref/core';
import { createArgumentError } from '@coref/core/internal';
import { ANY, input } from '@coref/graph';
import { chooseDevice, ProgramCache } from '@coref/graph/internal';
import type { CompileOptions, Device, Feeds, Tensor } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import { createWindowBatcher, concatPadded, createPaddingFeeds, createTokens } from './model/padded-windows.js';
import { openCheckpoint } from './model/checkpoint.js';
import type { Checkpoint } from './model/checkpoint.js';
import { readConfig } from './model/config.js';
import type { EncoderConfig } from './model/config.js';
import { embedWords } from './embed-words.js';
import type { EmbeddingInput, EmbedWordsOptions, WordEmbeddings } from './embed-words.js';
import { fetchEncoder, listWeightFiles } from './fetch-encoder.js';
import type { EncoderReference } from './fetch-encoder.js';
import type { HubOptions, Snapshot } from './hub/index.js';
import { loadTokenizer } from './tokenizer/load-tokenizer.js';
import type { WordTokenizer } from './tokenizer/load-tokenizer.js';
import { WORD_EMBEDDINGS } from './model/transformer.js';
import { applyFrozenLayers } from './model/layer-stack.js';
import { splitIntoWindows } from './windows.js';
import type { Window } from './windows.js';

export interface EncoderOptions
  extends HubOptions, Omit<CompileOptions, 'fuse' | 'replicate' | 'background' | 'useWorker'> {}

/** A pretrained BERT-family encoder with memory-mapped weights. Models that fine-tune its upper layers can share it. */
export class Encoder {
  readonly #programs: ProgramCache;
  readonly #runners = new Map<string, (window: { ids: Int32Array }) => Promise<Float32Array>>();

  private constructor(
    readonly reference: EncoderReference & Pick<Snapshot, 'hashes'>,
    /** The local directory that contains the encoder's files. */
    readonly directory: string,
    readonly config: EncoderConfig,
    readonly checkpoint: Checkpoint,
    readonly tokenizer: WordTokenizer,
    readonly placement: Omit<CompileOptions, 'fuse'> & { device: Device },
  ) {
    this.#programs = new ProgramCache(placement);
  }

  /**
   * Loads a BERT, DistilBERT, RoBERTa, XLM-R or CamemBERT checkpoint, downloading it unless it is cached.
   * @param source a hub repository id, a local directory, or another encoder's `reference`
   * @param options `revision` is a commit, branch or tag of the repository; default `main`
   * @throws InputError if `source` or `revision` has the wrong type
   * @throws ModelError if the checkpoint is unavailable, corrupt or unsupported
   * @throws DeviceError if `device` is unavailable
   */
  static async load(
    source: string | EncoderReference,
    options: EncoderOptions & { revision?: string } = {},
  ): Promise<Encoder> {
    if (typeof source !== 'string' && typeof source?.source !== 'string') {
      throw createArgumentError('source', 'a hub repository id or a directory', source);
    }
    if (options.revision !== undefined && typeof options.revision !== 'string') {
      throw createArgumentError('revision', 'a string', options.revision);
    }
    const { threads, graphCache, onCpu } = options;
    const placement = { device: await chooseDevice(options.device), threads, graphCache, onCpu };
    const reference: EncoderReference = typeof source === 'string' ? { source } : { ...source };
    reference.revision ??= options.revision;
    if (options.revision !== undefined && options.revision !== reference.revision) {
      throw new ModelError(`revision: "${options.revision}" contradicts the reference's "${reference.revision}"`);
    }
    // Bundled weights are part of their model, like its heads, and hashing them would add 10% to a cold start.
    const unverifiedFiles = reference.bundled ? ['model.safetensors'] : [];
    const { directory, revision, hashes } = await fetchEncoder(reference, { ...options, unverifiedFiles });
    const config = await readConfig(directory);
    // A bundled tokenizer loads as fast as a cache file.
    const tokenizerHash = config.bundled ? undefined : hashes['tokenizer.json'];
    const tokenizerCachePath = graphCache && tokenizerHash && join(graphCache, `${tokenizerHash}.pieces`);
    const tokenizer = await loadTokenizer(directory, tokenizerCachePath, reference);
    const flags = {
      ...(config.bundled && { bundled: true }),
      ...(tokenizer.hasConfigConflict && reference.ignoreTokenizerConfig && { ignoreTokenizerConfig: true }),
    };
    return new Encoder(
      { source: revision ? reference.source : directory, revision, hashes, ...flags },
      directory,
      config,
      await openCheckpoint(listWeightFiles(hashes).map((name) => join(directory, name))),
      tokenizer,
      placement,
    );
  }

  /** The maximum number of tokens in a window. */
  get maxTokens(): number {
    return this.config.maxPositionEmbeddings - this.config.positionOffset;
  }

  /** Whether `computeHiddenStates` pads concurrent windows into batches. On the CPU batching is no faster. */
  get isBatched(): boolean {
    return this.placement.device === 'cuda';
  }

  splitIntoWindows(document: Document, maxTokens = this.maxTokens): Window[] {
    return splitIntoWindows(document, this.tokenizer, Math.min(maxTokens, this.maxTokens));
  }

  /** Reads only the rows `ids` of the word embedding table, as [tokens, hiddenSize]. */
  readEmbeddings(ids: ArrayLike<number>): Float32Array {
    return this.checkpoint.readValues(WORD_EMBEDDINGS, [this.config.vocabSize, this.config.width], ids);
  }

  /** The expression for the hidden states after `layers` pretrained layers, from the input `embeddings`. */
  buildFrozenLayers(layers: number, precision: Precision = 'float32', padded = false): Tensor {
    const tokens = createTokens(input('embeddings', 'float', [ANY, this.config.width]), padded);
    return applyFrozenLayers(this, tokens, layers, precision)[layers];
  }

  /** Returns a window's hidden states after `layers` pretrained layers, [tokens, hiddenSize]. */
  computeHiddenStates(
    ids: Int32Array,
    layers = this.config.numHiddenLayers,
    cache: ScorerCache = createLruCache(0),
    precision: Precision = 'float32',
  ): Promise<Float32Array> {
    const variant = `${precision}/${layers}`;
    const runner =
      this.#runners.get(variant) ??
      this.#createRunner(variant, () => this.buildFrozenLayers(layers, precision, this.isBatched));
    this.#runners.set(variant, runner);
    const { hashes } = this.reference;
    const key = [listWeightFiles(hashes).map((name) => hashes[name]), hashes['config.json'], variant, ids];
    return cache.get(key.join('/'), () => runner({ ids }));
  }

  #createRunner(variant: string, graph: () => Tensor): (window: { ids: Int32Array }) => Promise<Float32Array> {
    const runGraph = (feeds: Feeds) => this.#programs.run(variant, graph, feeds);
    if (!this.isBatched) return async ({ ids }) => runGraph({ embeddings: this.readEmbeddings(ids) });
    return createWindowBatcher(async (batch) => {
      const parts = batch.map(({ ids }) => this.readEmbeddings(ids));
      const states = await runGraph({ embeddings: concatPadded(parts), ...createPaddingFeeds(batch) });
      const stride = states.length / batch.length;
      return parts.map(({ length }, i) => states.slice(i * stride, i * stride + length));
    });
  }

  /**
   * Computes a contextual embedding for each word of each input. Inputs may have any length.
   * @param inputs a batch of texts, word lists or documents; a single string is a batch of one
   * @returns a tensor of shape [batchSize, maxWordCount, hiddenSize], and each input's words
   * @throws InputError if an input or option is invalid, or the output would exceed 4 GiB
   */
  embedWords(inputs: string | readonly EmbeddingInput[], options: EmbedWordsOptions = {}): Promise<WordEmbeddings> {
    return embedWords(this, inputs, options);
  }

  /** Returns the embeddings of one document's words, [wordCount, hiddenSize], with the defaults of `embedWords`. */
  async wordVectors(document: Document): Promise<Float32Array> {
    return (await this.embedWords([document])).data;
  }

  /** Releases the inference sessions. The next call recreates them. */
  release(): Promise<void> {
    return this.#programs.release();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.release();
  }
}
