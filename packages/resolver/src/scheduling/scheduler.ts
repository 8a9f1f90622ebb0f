import type { Scorer } from '@coref/core';
import type { Prepared } from '../input/prepare-document.js';
import { resolvePrepared } from '../resolve-with.js';
import type { ResolveOptions } from '../types.js';

type Result = Awaited<ReturnType<typeof resolvePrepared>>;

/**
 * Shares one scorer between documents. Documents start in FIFO order, while the running documents are fewer than
 * `scorer.concurrency` and have fewer than `scorer.concurrentWords` words. Every entry point that resolves more than
 * one document does so through a `Scheduler`.
 */
export class Scheduler {
  /** The function that starts each queued document, in FIFO order. */
  readonly #queuedTasks = new Set<() => void>();
  /** A set's iterator also yields later additions, so dequeuing takes constant time. */
  readonly #queueIterator = this.#queuedTasks.values();
  readonly #runningTasks = new Set<Promise<void>>();
  #scorer?: Promise<Scorer>;
  #runningWordCount = 0;
  #maxRunningTasks = 1;
  #maxRunningWords = Infinity;

  /** @param loadScorer Called for the first document, and again for the next document if loading fails. */
  constructor(private readonly loadScorer: () => Promise<Scorer>) {}

  /**
   * The maximum number of running documents. The limit is 1 until the scorer has loaded, and is reduced for long
   * documents.
   */
  get concurrency(): number {
    const isAtWordLimit = this.#runningWordCount >= this.#maxRunningWords;
    return isAtWordLimit ? Math.max(this.#runningTasks.size, 1) : this.#maxRunningTasks;
  }

  /** Loads the scorer, unless it is loaded or loading. */
  getScorer(): Promise<Scorer> {
    return (this.#scorer ??= this.loadScorer().then(
      (scorer) => {
        this.#maxRunningWords = scorer.concurrentWords ?? Infinity;
        this.#maxRunningTasks = Math.max(scorer.concurrency ?? 1, 1);
        this.#startQueuedTasks();
        return scorer;
      },
      (error: unknown) => {
        this.#scorer = undefined;
        throw error;
      },
    ));
  }

  /**
   * Queues one document. A failure, or an abort of `options.signal`, affects no other document.
   * @param prepareDocument Called when the document starts, so that a queued text is not yet split into words.
   */
  scheduleDocument(prepareDocument: () => Prepared, options: ResolveOptions): Promise<Result> {
    const { signal } = options;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abortTask = () => {
        this.#queuedTasks.delete(startTask);
        reject(signal?.reason);
      };
      const startTask = () => {
        const task = this.#runTask(prepareDocument, options)
          .then(resolve, reject)
          .finally(() => {
            signal?.removeEventListener('abort', abortTask);
            this.#runningTasks.delete(task);
            this.#startQueuedTasks();
          });
        this.#runningTasks.add(task);
      };
      signal?.addEventListener('abort', abortTask, { once: true });
      this.#queuedTasks.add(startTask);
      this.#startQueuedTasks();
    });
  }

  /**
   * Fulfills when the running documents have stopped using the scorer. An aborted document stops after its current
   * batch.
   */
  async waitForRunningTasks(): Promise<void> {
    await Promise.all(this.#runningTasks);
  }

  #startQueuedTasks(): void {
    while (this.#queuedTasks.size > 0 && this.#runningTasks.size < this.concurrency) {
      const startTask = this.#queueIterator.next().value as () => void;
      this.#queuedTasks.delete(startTask);
      startTask();
    }
  }

  async #runTask(prepareDocument: () => Prepared, options: ResolveOptions): Promise<Result> {
    const prepared = prepareDocument();
    this.#runningWordCount += prepared.document.words.length;
    try {
      return await resolvePrepared(await this.getScorer(), prepared, options);
    } finally {
      this.#runningWordCount -= prepared.document.words.length;
    }
  }
}

/** The number of documents to read ahead for a scheduler: one batch that is running and one that is queued. */
export function getWindowSize(concurrency: number): number {
  return concurrency > 1 ? 2 * concurrency : 1;
}
