import type { BatchScorer, DecodeOptions, Decoding, Document, DocumentScorer, Scorer, ScorerCache } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { countFrozenLayers, createWindowBatcher, concatPadded } from '@coref/encoder/internal';
import type { Encoder } from '@coref/encoder';
import type { Window } from '@coref/encoder/internal';
import { constant } from '@coref/graph';
import { noDropout, ProgramCache } from '@coref/graph/internal';
import type { Feeds, Program, Tensor } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import { SpanBatchScorer } from './batch/batch-scorer.js';
import { DEFAULT_CUDA_BATCH_TOKENS, planParallelism } from './batch/parallelism.js';
import { SpanDocumentScorer } from './block/document-scorer.js';
import type { Architecture, Manifest } from './io/manifest.js';
import { saveModel } from './io/save-model.js';
import { buildInferenceGraphs } from './network/inference-graphs.js';
import type { Stage } from './network/inference-graphs.js';
import { getEncoderDepth } from './network/word-vectors.js';
import { predictWithText } from './predict.js';
import type { PredictedCluster } from './predict.js';
import { createTokenFeeds, padWindows } from './training/token-layout.js';
import { validateWeights, declareOnce, getInferenceArchitecture, TUNED_IDS, TUNED_ROWS } from './weights.js';
import type { Weights } from './weights.js';

export interface InferenceOptions {
  /** On CUDA, the maximum number of tokens in a batch, unless one segment of a document has more. 16,384 by default. */
  batchTokens?: number;
  /** Whether batches run on worker threads, so that this thread decodes meanwhile. False by default. */
  useWorker?: boolean;
}

/** The span model of Lai and Ji (2022): a pretrained encoder, and the weights that training added or changed. */
export class SpanModel implements Scorer {
  readonly decoding: Decoding;
  readonly concurrency: number;
  readonly concurrentWords: number;
  /** The number of single-threaded encoder sessions, or 0 if one session uses all threads. */
  readonly replicaCount: number;
  /** The data type of the encoder's matrix products. CUDA has no int8 kernel for them. */
  readonly precision: Precision;
  /** The expressions that score one block. */
  readonly graphs: ReturnType<typeof buildInferenceGraphs>;
  readonly #architecture: Architecture;
  readonly #programs: ProgramCache;
  readonly #batch?: SpanBatchScorer;
  readonly #tunedRows: Map<number, number>;

  constructor(
    readonly manifest: Manifest,
    readonly weights: Weights,
    readonly encoder: Encoder,
    { batchTokens = DEFAULT_CUDA_BATCH_TOKENS, useWorker = false }: InferenceOptions = {},
  ) {
    validateArgument(
      'batchTokens',
      batchTokens,
      Number.isInteger(batchTokens) && batchTokens > 0,
      'a positive integer',
    );
    validateArgument('useWorker', useWorker, typeof useWorker === 'boolean', 'a boolean');
    const { decoding } = manifest;
    const architecture = (this.#architecture = getInferenceArchitecture(manifest));
    validateWeights(weights, manifest, encoder);
    this.decoding = { ...decoding, maxSpanWidth: architecture.maxSpanWidth, implicitKinds: architecture.implicitKinds };
    const declare = declareOnce(({ name, shape }) => {
      const values = weights.get(name);
      if (!values) return encoder.checkpoint.getTensor(name, shape);
      return values.undecoded ?? constant(values.data, shape);
    });
    const { int8 } = manifest;
    if (encoder.placement.device === 'cuda') this.precision = int8 === false ? 'float32' : 'float16';
    else this.precision = int8 ? 'int8' : 'float32';
    this.graphs = buildInferenceGraphs(architecture, encoder, declare, this.precision);
    const { precision } = this;
    const parallelism = planParallelism(manifest, encoder, precision, batchTokens);
    this.replicaCount = parallelism.replicaCount;
    this.concurrency = parallelism.concurrency;
    this.concurrentWords = parallelism.concurrentWords;
    if (parallelism.batchTokens !== undefined) {
      const network = { ...architecture, declare, precision, dropout: noDropout, isBatched: true };
      const member = { network, weights, spanSize: this.graphs.stages.spans.shape[1] };
      const settings = { precision, useWorker, replicaCount: this.replicaCount, batchTokens: parallelism.batchTokens };
      this.#batch = new SpanBatchScorer(encoder, [member], settings);
    }
    this.#programs = new ProgramCache(encoder.placement);
    this.#tunedRows = new Map(Array.from(weights.get(TUNED_IDS)?.data ?? [], (id, row) => [id, row]));
  }

  /** Defined on CUDA and for a bundle on the CPU, unless the model refines spans or scores all antecedents. */
  get batch(): BatchScorer | undefined {
    return this.#batch;
  }

  /** The number of bottom encoder layers that are not fine-tuned. */
  get frozenLayerCount(): number {
    return countFrozenLayers(this.#architecture.tuning, getEncoderDepth(this.#architecture, this.encoder));
  }

  /**
   * Finds the entities of a text. Overlapping calls share batches.
   * @param options override the model's decoding settings
   * @returns clusters in order of first mention, including singletons if the model predicts them
   * @throws InputError if an argument is invalid
   */
  predict(input: string | Document, options: DecodeOptions = {}): Promise<PredictedCluster[]> {
    return predictWithText(this, input, options);
  }

  /** Writes the model into `directory`, with its matrices in `dtype`; see `saveModel`. */
  save(directory: string, dtype?: Precision): Promise<void> {
    return saveModel(this, directory, dtype);
  }

  open(document: Document, cache: ScorerCache): DocumentScorer {
    return new SpanDocumentScorer(this, document, cache);
  }

  /** Returns the input of the fine-tuned layers, [tokens, hiddenSize]. */
  async computeFrozenStates(ids: Int32Array, cache?: ScorerCache): Promise<Float32Array> {
    if (this.#architecture.tuning.method === 'all') return this.readEmbeddings(ids);
    return this.encoder.computeHiddenStates(ids, this.frozenLayerCount, cache, this.precision);
  }

  /** Returns each token's fine-tuned embedding, or else its pretrained one, [tokens, hiddenSize]. */
  readEmbeddings(ids: Int32Array): Float32Array {
    const { width } = this.encoder.config;
    const rows = this.encoder.readEmbeddings(ids);
    const tuned = this.weights.get(TUNED_ROWS)?.data;
    ids.forEach((id, token) => {
      const row = this.#tunedRows.get(id);
      if (tuned && row !== undefined) rows.set(tuned.subarray(row * width, (row + 1) * width), token * width);
    });
    return rows;
  }

  /** Returns a window's word vectors, [words, hiddenSize]. */
  async embedWindow(window: Window, cache?: ScorerCache): Promise<Float32Array> {
    const states = await this.computeFrozenStates(window.ids, cache);
    const { first, last } = window;
    return this.encoder.isBatched
      ? this.#embedInBatch({ ...window, states })
      : this.runStage('words', { states, first, last });
  }

  readonly #embedInBatch = createWindowBatcher<Window & { states: Float32Array }>(async (batch) => {
    const states = concatPadded(batch.map((window) => window.states));
    const words = await this.#programs.run('batchedWords', this.graphs.batchedWords, {
      states,
      ...createTokenFeeds(padWindows(batch)),
    });
    let end = 0;
    return batch.map(({ first }) => words.slice(end, (end += first.length * this.encoder.config.width)));
  });

  /** Runs one of `graphs.stages`, which is compiled on first use. */
  async runStage(stage: Stage, feeds: Feeds): Promise<Float32Array> {
    return (await (await this.#compileStage(stage)).run(feeds)).result;
  }

  /**
   * For a bundle on the CPU, starts compiling on other threads the graphs that even one sentence needs.
   * It settles once they have started. A failure is reported when the graph is run.
   */
  async precompileGraphs(): Promise<void> {
    if (!this.encoder.isBatched) await this.#batch?.precompileGraphs();
  }

  #compileStage(stage: Stage): Promise<Program<{ result: Tensor }>> {
    const replicate = stage === 'words' && this.replicaCount > 0;
    return this.#programs.getProgram(stage, () => this.graphs.stages[stage] as Tensor, { replicate });
  }

  /** Releases the inference sessions, including the encoder's. The next call recreates them. */
  async release(): Promise<void> {
    await this.#batch?.release();
    await this.#programs.release();
    await this.encoder.release();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.release();
  }
}
