import type { Piscina } from 'piscina';
import type { Lowered } from '../onnx/lower.js';
import type { SessionSettings } from '../runtime/runtime.js';
import type { Outputs, Program } from '../runtime/types.js';
import { WORKER_URL } from '../worker-url.js';
import { getExitGuard } from './exit-guard.js';
import type { ExitGuard } from './exit-guard.js';
import { listBuffers } from './list-buffers.js';

export interface WorkerData {
  lowered: Lowered;
  settings: Pick<SessionSettings, 'device' | 'threads'>;
  exitGuard: ExitGuard;
}

/** Creates a pool of up to `workerCount` threads that each load `lowered` into a session with `settings`. */
export async function createWorkerPool(
  lowered: Lowered,
  settings: WorkerData['settings'],
  workerCount: number,
): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: WORKER_URL,
    name: 'runSession',
    workerData: { lowered, settings, exitGuard: getExitGuard() } satisfies WorkerData,
    minThreads: 0,
    maxThreads: workerCount,
    idleTimeout: Infinity,
    // The parent's flags, such as --input-type, do not apply to the workers.
    execArgv: [],
    recordTiming: false,
  });
}

/** A program that runs on one worker thread. A run transfers its feeds to that thread, which detaches their buffers. */
export async function createWorkerProgram<O extends Outputs>(
  lowered: Lowered,
  settings: WorkerData['settings'],
): Promise<Program<O>> {
  const pool = await createWorkerPool(lowered, settings, 1);
  return {
    run: (feeds = {}) => pool.run(feeds, { transferList: listBuffers(feeds) }),
    async release() {
      await pool.run(undefined, { name: 'releaseSession' });
      await pool.close();
    },
  };
}
