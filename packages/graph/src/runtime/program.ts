import { DeviceError } from '@coref/core';
import { chooseDevice } from './device.js';
import type { DeviceOptions } from './device.js';
import type { Lowered } from '../onnx/lower.js';
import { startProfile } from './profile.js';
import type { ProfiledNode } from './profile.js';
import { addReplicas } from '../threads/replicas.js';
import { createWorkerProgram } from '../threads/worker-pool.js';
import { createProgram, getDefaultThreadCount } from './runtime.js';
import type { SessionSettings } from './runtime.js';
import type { Outputs, Program } from './types.js';

export interface ProgramOptions extends DeviceOptions, Pick<SessionSettings, 'background'> {
  /**
   * On the CPU, executes concurrent runs on single-threaded session replicas, in `threads` worker threads. Intended for
   * a graph whose operators are too small to divide between threads, and whose weights are small enough to copy.
   */
  replicate?: boolean;
  /** Runs on a worker thread, without blocking the calling thread. Each run then detaches its feeds' buffers. */
  useWorker?: boolean;
  /** Profiles the program on the calling thread, and receives its nodes when it is released. */
  onProfile?: (nodes: ProfiledNode[]) => void;
}

/** Creates a session for a lowered model. */
export async function loadProgram<O extends Outputs>(
  lowered: Lowered,
  {
    threads = getDefaultThreadCount(),
    onCpu,
    onProfile,
    replicate,
    useWorker,
    ...options
  }: ProgramOptions & { optimize?: boolean },
): Promise<Program<O>> {
  if (!Number.isInteger(threads) || threads < 1) {
    throw new DeviceError(`threads: expected a positive integer, got ${JSON.stringify(threads)}`);
  }
  const device = await chooseDevice(options.device);
  const reportNodes = (nodes: ProfiledNode[]) => {
    onProfile?.(nodes);
    for (const { isOnCpu, operator, seconds } of nodes) if (isOnCpu) onCpu?.(operator, seconds);
  };
  const profile = (onCpu ?? onProfile) && (await startProfile(reportNodes));
  if (useWorker && !profile) return createWorkerProgram(lowered, { device, threads });
  const program = await createProgram<O>(lowered, { ...options, device, threads, profile });
  return replicate && device === 'cpu' ? addReplicas(program, lowered, threads) : program;
}
