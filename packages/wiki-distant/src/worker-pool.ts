import { pMapIterable } from 'p-map';
import { Piscina } from 'piscina';
import * as tasks from './worker.js';

type Tasks = typeof tasks;

/** Runs the functions of `worker.ts` on worker threads, or on the calling thread if `threads` is 1. */
export class WorkerPool {
  readonly #workers?: Piscina;

  constructor(private readonly threads: number) {
    // Workers run the built file. This relative path is valid from both src/ and dist/.
    const filename = new URL('../dist/worker.js', import.meta.url).href;
    if (threads > 1) this.#workers = new Piscina({ filename, minThreads: 0, maxThreads: threads, idleTimeout: 60_000 });
  }

  /** Maps `inputs` through the task `name`, in order and with bounded read-ahead. */
  mapTask<Name extends keyof Tasks>(
    name: Name,
    inputs: AsyncIterable<Parameters<Tasks[Name]>[0]>,
  ): AsyncIterable<Awaited<ReturnType<Tasks[Name]>>> {
    const task = tasks[name] as (input: unknown) => unknown;
    const runTask = (input: unknown) => this.#workers?.run(input, { name }) ?? task(input);
    return pMapIterable(inputs, runTask, { concurrency: this.#workers ? 2 * this.threads : 1 }) as AsyncIterable<never>;
  }

  async close(): Promise<void> {
    // `destroy` would raise an uncaught error when a running task returns.
    await this.#workers?.close();
  }
}
