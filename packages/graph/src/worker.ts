/** A thread of `createWorkerPool`, which runs one session. */
import { move, transferableSymbol, valueSymbol, workerData } from 'piscina';
import type { Feeds, Outputs, Program } from './runtime/types.js';
import { createProgram } from './runtime/runtime.js';
import { runGuarded } from './threads/exit-guard.js';
import { listBuffers } from './threads/list-buffers.js';
import type { WorkerData } from './threads/worker-pool.js';

let program: Promise<Program<Outputs>> | undefined;

/** Runs the session, which the first call creates, and transfers the results to the caller. */
export function runSession(feeds: Feeds): Promise<unknown> {
  const { lowered, settings, exitGuard }: WorkerData = workerData;
  return runGuarded(exitGuard, async () => {
    const results = await (await (program ??= createProgram(lowered, settings))).run(feeds);
    return move({ [transferableSymbol]: listBuffers(results), [valueSymbol]: results });
  });
}

export function releaseSession(): Promise<void> {
  const { exitGuard }: WorkerData = workerData;
  // A failure to create the session was reported by `runSession`.
  return runGuarded(exitGuard, async () => (await program?.catch(() => undefined))?.release());
}
