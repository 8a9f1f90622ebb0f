import type { Document, ScorerCache, Span } from '@coref/core';
import type { Encoder } from '@coref/encoder';
import type { Window } from '@coref/encoder/internal';
import type { Manifest } from '../io/manifest.js';

/** The part of `SpanModel` that computes word vectors. */
export interface WindowEmbedder {
  manifest: Manifest;
  encoder: Encoder;
  replicaCount: number;
  embedWindow(window: Window, cache?: ScorerCache): Promise<Float32Array>;
}

/**
 * On CUDA, the number of a document's windows that are encoded together. These windows fit the default cache, which
 * ensemble members share.
 */
const WINDOWS_PER_BATCH = 16;

/** The number of windows for each replica that are encoded ahead of the decoder. */
const PREFETCHED_WINDOWS_PER_REPLICA = 2;

/** Encodes a document's windows as the decoder reaches them, and frees those that it has passed. */
export class WordVectorReader {
  readonly #windows: Window[];
  /** The word vectors, by window index. */
  readonly #vectors = new Map<number, Promise<Float32Array>>();

  constructor(
    private readonly model: WindowEmbedder,
    document: Document,
    private readonly cache: ScorerCache,
  ) {
    this.#windows = model.encoder.splitIntoWindows(document, model.manifest.architecture.windowTokens);
  }

  /** The vectors of the words from `offset`, which is the first span's start, to the furthest end of `spans`. */
  async readSpanWords(spans: readonly Span[]): Promise<{ offset: number; words: Float32Array }> {
    const { encoder, replicaCount } = this.model;
    const offset = spans[0].start;
    const end = spans.reduce((furthest, span) => Math.max(furthest, span.end), 0);
    const firstIndex = this.#windows.findIndex((window) => window.end > offset);
    const endIndex = this.#windows.findIndex((window) => window.end >= end) + 1;
    for (const index of this.#vectors.keys()) if (index < firstIndex) this.#vectors.delete(index);
    if (replicaCount > 0) this.#startEncoding(firstIndex, endIndex + PREFETCHED_WINDOWS_PER_REPLICA * replicaCount);

    const { width } = encoder.config;
    const words = new Float32Array((end - offset) * width);
    for (let index = firstIndex; index < endIndex; index++) {
      if (!this.#vectors.has(index)) this.#startEncoding(index, index + (encoder.isBatched ? WINDOWS_PER_BATCH : 1));
      const vectors = (await this.#vectors.get(index)) as Float32Array;
      const { start } = this.#windows[index];
      const from = Math.max(start, offset);
      words.set(vectors.subarray((from - start) * width, (end - start) * width), (from - offset) * width);
    }
    return { offset, words };
  }

  #startEncoding(startIndex: number, endIndex: number): void {
    for (let index = startIndex; index < Math.min(endIndex, this.#windows.length); index++) {
      if (this.#vectors.has(index)) continue;
      const vectors = this.model.embedWindow(this.#windows[index], this.cache);
      // A failure is reported when the window is read, and decoding may end before that.
      vectors.catch(() => undefined);
      this.#vectors.set(index, vectors);
    }
  }
}
