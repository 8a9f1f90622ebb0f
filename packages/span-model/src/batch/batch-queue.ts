import { setImmediate, setTimeout } from 'node:timers/promises';

/** A batch waits while requests keep arriving at this interval, but not for longer than `MAX_DELAY_MS`. */
const ARRIVAL_INTERVAL_MS = 2;
const MAX_DELAY_MS = 25;

export interface BatchQueueOptions<Request, Result> {
  /** Starts a batch. The returned predicate is called with the pending requests, oldest first, and admits some of them. */
  createFilter(): (request: Request) => boolean;
  /** @returns one result for each request */
  run(batch: readonly Request[]): Promise<Result[]>;
  /** The maximum number of batches that run at the same time. */
  concurrency: number;
}

interface Entry<Request, Result> {
  request: Request;
  arrivalTime: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Dynamic batching: a batch is formed only when it can start, from the requests that have accumulated by then. */
export class BatchQueue<Request, Result> {
  #pending: Entry<Request, Result>[] = [];
  #runningCount = 0;
  #isScheduled = false;
  /** Whether the latest batch was formed from several pending requests. A sequential caller is never delayed. */
  #hasConcurrentCallers = false;

  constructor(private readonly options: BatchQueueOptions<Request, Result>) {}

  enqueueRequest(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#pending.push({ request, arrivalTime: performance.now(), resolve, reject });
      void this.#scheduleBatch();
    });
  }

  async #scheduleBatch(): Promise<void> {
    if (this.#isScheduled || this.#pending.length === 0) return;
    this.#isScheduled = true;
    // Requests of the same event loop iteration join the batch.
    await setImmediate();
    // A run can block this thread, so a caller that reads or writes between requests could never queue more than one.
    let previousCount = this.#hasConcurrentCallers ? 0 : 1;
    while (this.#pending.length > previousCount && performance.now() - this.#pending[0].arrivalTime < MAX_DELAY_MS) {
      previousCount = this.#pending.length;
      await setTimeout(ARRIVAL_INTERVAL_MS);
    }
    this.#isScheduled = false;
    this.#hasConcurrentCallers = this.#pending.length > 1;
    while (this.#pending.length > 0 && this.#runningCount < this.options.concurrency) void this.#runBatch();
  }

  async #runBatch(): Promise<void> {
    const admit = this.options.createFilter();
    const [batch, remaining]: Entry<Request, Result>[][] = [[], []];
    // The oldest request runs even if it exceeds a limit by itself.
    for (const entry of this.#pending) (admit(entry.request) || batch.length === 0 ? batch : remaining).push(entry);
    this.#pending = remaining;
    this.#runningCount++;
    try {
      const results = await this.options.run(batch.map(({ request }) => request));
      batch.forEach(({ resolve }, i) => resolve(results[i]));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    } finally {
      this.#runningCount--;
      void this.#scheduleBatch();
    }
  }
}
