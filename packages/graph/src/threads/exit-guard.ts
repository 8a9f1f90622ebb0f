/**
 * Node terminates worker threads when the process exits, and ONNX Runtime aborts the process if one of them is in a native
 * call then. So an exit first waits for the calls that have started, and no others start.
 */

/** Shared between threads: whether the process is exiting, and how many guarded calls are running. */
export type ExitGuard = Int32Array;

const [EXITING, RUNNING_COUNT] = [0, 1];

/** A call takes tens of milliseconds. The timeout applies if a thread crashed during a call. */
const EXIT_TIMEOUT_MS = 5000;

let sharedGuard: ExitGuard | undefined;

/** The guard of this thread's workers. */
export function getExitGuard(): ExitGuard {
  if (sharedGuard) return sharedGuard;
  const guard = (sharedGuard = new Int32Array(new SharedArrayBuffer(8)));
  process.on('exit', () => {
    Atomics.store(guard, EXITING, 1);
    for (let count; (count = Atomics.load(guard, RUNNING_COUNT)) > 0;)
      if (Atomics.wait(guard, RUNNING_COUNT, count, EXIT_TIMEOUT_MS) === 'timed-out') return;
  });
  return guard;
}

/** In a worker thread, runs `call` unless the process is exiting. */
export async function runGuarded<T>(guard: ExitGuard, call: () => Promise<T>): Promise<T> {
  Atomics.add(guard, RUNNING_COUNT, 1);
  try {
    if (Atomics.load(guard, EXITING)) throw new Error('The process is exiting');
    return await call();
  } finally {
    Atomics.sub(guard, RUNNING_COUNT, 1);
    Atomics.notify(guard, RUNNING_COUNT);
  }
}
