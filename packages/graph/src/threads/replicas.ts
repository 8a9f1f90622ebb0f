import { setImmediate } from 'node:timers/promises';
import type { Piscina } from 'piscina';
import type { Lowered } from '../onnx/lower.js';
import type { Outputs, Program } from '../runtime/types.js';
import { createWorkerPool } from './worker-pool.js';

/**
 * Starting the worker threads takes about as long as this many overlapping runs, so smaller jobs run without workers.
 */
export const RUNS_BEFORE_REPLICATING = 4;

/**
 * Runs overlapping calls in parallel, on `threadCount` worker threads that each load `lowered` into a single-threaded
 * session. A call that overlaps no other runs on `localProgram`, which divides it between threads.
 * Both return identical bytes. Idle threads do not keep the process alive.
 */
export function addReplicas<O extends Outputs>(
  localProgram: Program<O>,
  lowered: Lowered,
  threadCount: number,
): Program<O> {
  let pool: Promise<Piscina> | undefined;
  let [pendingCount, overlappingCount] = [0, 0];

  return {
    async run(feeds) {
      const isOverlapping = () => pendingCount > 1;
      if (pendingCount++ > 0) overlappingCount++;
      try {
        // Calls from the same event loop iteration are all counted before any of them runs.
        await setImmediate();
        if (!isOverlapping() || overlappingCount < RUNS_BEFORE_REPLICATING) return await localProgram.run(feeds);
        return await (
          await (pool ??= createWorkerPool(lowered, { device: 'cpu', threads: 1 }, threadCount))
        ).run(feeds);
      } finally {
        pendingCount--;
      }
    },
    async release() {
      await (await pool)?.close();
      await localProgram.release();
    },
  };
}
