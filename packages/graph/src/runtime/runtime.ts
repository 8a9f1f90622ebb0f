/** ONNX Runtime and its sessions. Worker threads import this file, so it has few imports. */
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';
import { DeviceError } from '@coref/core';
import type { InferenceSession } from 'onnxruntime-node';
import type { Lowered } from '../onnx/lower.js';
import type { Device, Feed, Outputs, Program } from './types.js';
import { ANY, countElements } from '../tensor.js';
import type { AnyTensor } from '../tensor.js';

type Runtime = typeof import('onnxruntime-node');

let runtime: Promise<Runtime> | undefined;

/** ONNX Runtime, loaded on first use with telemetry and TF32 off unless the user has chosen otherwise. */
export function loadRuntime(): Promise<Runtime> {
  process.env.ORT_DISABLE_TELEMETRY ??= '1';
  // The CUDA provider rounds float32 products' inputs to 10 bits, and the Node binding lacks the option to disable
  // TF32.
  process.env.NVIDIA_TF32_OVERRIDE ??= '0';
  return (runtime ??= import('onnxruntime-node').then(
    (module) => {
      // Failures reach the caller as exceptions; the runtime would also print them.
      module.env.logLevel = 'fatal';
      return module;
    },
    (cause: Error) => {
      throw new DeviceError(
        `ONNX Runtime does not load on this ${process.platform} ${process.arch} system: models need Linux with glibc ` +
          `(not Alpine) or Windows on x64 or arm64, or macOS on arm64 (${cause.message.split('\n')[0]})`,
        { cause },
      );
    },
  ));
}

/** Returns the number of available cores, up to 8. */
export function getDefaultThreadCount(): number {
  return Math.min(availableParallelism(), 8);
}

function createSessionOptions(
  device: Device,
  threads = getDefaultThreadCount(),
  externalDataDirectory?: string,
): InferenceSession.SessionOptions {
  return {
    executionProviders: [device],
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
    // Lengths differ from run to run, so a memory plan would never be used twice.
    enableMemPattern: false,
    extra: {
      session: {
        // Each session has its own thread pool, whose spinning would occupy the cores that the next session needs.
        intra_op: { allow_spinning: '0' },
        ...(externalDataDirectory && { model_external_initializers_file_folder_path: externalDataDirectory }),
      },
    },
  };
}

export interface SessionSettings {
  device: Device;
  threads?: number;
  /** False disables the runtime's graph optimizations. */
  optimize?: boolean;
  /** True creates the session on Node's thread pool, so the calling thread can do other work. */
  background?: boolean;
  profile?: { options: InferenceSession.SessionOptions; endProfiling(session: InferenceSession): Promise<void> };
}

/** Loads a lowered model into a session on the calling thread. */
export async function createProgram<O extends Outputs>(
  { model, inputs, files }: Lowered,
  { device, threads, optimize, background, profile }: SessionSettings,
): Promise<Program<O>> {
  const { InferenceSession, Tensor } = await loadRuntime();
  const session = await InferenceSession.create(model, {
    ...profile?.options,
    ...createSessionOptions(device, threads, files.map(dirname)[0]),
    // The binding loads asynchronously only with this callback. None of these graphs calls it.
    ...(background && { epContextDataRead: { callback: () => new Uint8Array(), maxDataSize: 1 } }),
    graphOptimizationLevel: optimize === false ? 'disabled' : 'all',
  });

  const toRuntimeTensor = (name: string, { dtype, shape }: AnyTensor, feed: Feed | undefined) => {
    if (feed === undefined) throw new RangeError(`feeds: missing input "${name}"`);
    if (typeof feed === 'number') return new Tensor(dtype === 'int' ? 'int32' : 'float32', [feed], shape);
    if ('shape' in feed) return new Tensor(feed.data, feed.shape);
    const dynamicSize = feed.length / countElements(shape.filter((size) => size !== ANY));
    return new Tensor(
      feed,
      shape.map((size) => (size === ANY ? dynamicSize : size)),
    );
  };

  return {
    async run(feeds = {}) {
      const values = [...inputs].map(([name, tensor]) => [name, toRuntimeTensor(name, tensor, feeds[name])]);
      const results = await session.run(Object.fromEntries(values));
      const entries = Object.entries(results).map(([name, { data }]) => [name, data]);
      return Object.fromEntries(entries);
    },
    async release() {
      await profile?.endProfiling(session);
      await session.release();
    },
  };
}
