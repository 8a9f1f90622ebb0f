import { setMaxListeners } from 'node:events';

/** Creates a signal for any number of concurrent jobs, which aborts with `parent` or on a call of `abort`. */
export function createAbortScope(parent?: AbortSignal): { signal: AbortSignal; abort(): void } {
  const controller = new AbortController();
  const signal = parent ? AbortSignal.any([controller.signal, parent]) : controller.signal;
  setMaxListeners(0, signal);
  return { signal, abort: () => controller.abort() };
}
