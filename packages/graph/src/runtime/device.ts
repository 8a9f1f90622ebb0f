import { existsSync } from 'node:fs';
import { DeviceError } from '@coref/core';
import { matMul } from '../ops/matmul.js';
import { logSumExp } from '../ops/normalization.js';
import { lowerGraph } from '../onnx/lower.js';
import { createProgram, loadRuntime } from './runtime.js';
import { input } from '../tensor.js';
import type { Tensor } from '../tensor.js';
import type { Device } from './types.js';

export interface DeviceOptions {
  /** The execution device. `auto`, the default, selects CUDA if a test graph runs on it, and otherwise the CPU. */
  device?: Device | 'auto';
  /** The CPU thread count. Default: the number of available cores, up to 8. */
  threads?: number;
  /** Enables profiling. When a program is released, called for each node that ran on the CPU with its run durations. */
  onCpu?: (operator: string, seconds: number[]) => void;
}

let cudaError: Promise<string | undefined> | undefined;
let hasWarned = false;

export async function getRuntimeVersion(): Promise<string | undefined> {
  return (await loadRuntime()).env.versions.node;
}

/** The reason that CUDA cannot be used, or undefined if it can. */
export async function getCudaError(): Promise<string | undefined> {
  // An unsupported platform is not a CUDA error.
  await loadRuntime();
  return (cudaError ??= probeCuda().then(
    () => undefined,
    (error: Error) => error.message.trim(),
  ));
}

/**
 * A session loads without cuDNN or kernels for the GPU, so the test graph has a product (cuBLAS) and a reduction
 * (cuDNN).
 */
async function probeCuda(): Promise<void> {
  const x = input('x', 'float', [2, 2]);
  const program = await createProgram<{ y: Tensor }>(lowerGraph({ y: logSumExp(matMul(x, x)) }, false), {
    device: 'cuda',
    threads: 1,
  });
  const { y } = await program.run({ x: new Float32Array(4).fill(1) }).finally(program.release);
  const expected = 2 + Math.LN2;
  if (!(Math.abs(y[0] - expected) < 1e-3)) throw new Error(`A test graph computed ${y[0]} instead of ${expected}`);
}

/** Whether the NVIDIA driver exposes a GPU that `CUDA_VISIBLE_DEVICES` does not hide. */
function isGpuPresent(): boolean {
  return !['', '-1'].includes(process.env.CUDA_VISIBLE_DEVICES ?? '0') && existsSync('/dev/nvidiactl');
}

/**
 * Resolves `auto` to a device. If the CPU is selected although a GPU is present, emits one process warning.
 * @throws DeviceError if `requested` is unknown, or is `cuda` and CUDA cannot be used
 */
export async function chooseDevice(requested: DeviceOptions['device'] = 'auto'): Promise<Device> {
  if (!['auto', 'cpu', 'cuda'].includes(requested)) {
    throw new DeviceError(`device: expected "auto", "cpu" or "cuda", got ${JSON.stringify(requested)}`);
  }
  if (requested === 'cpu') return 'cpu';
  const reason = await getCudaError();
  if (reason === undefined) return 'cuda';
  const message =
    'CUDA cannot be used. It needs Linux x64, an NVIDIA driver, CUDA 13, cuDNN 9, and the provider that ' +
    `\`node node_modules/onnxruntime-node/script/install\` adds. ONNX Runtime says: ${reason}`;
  if (requested === 'cuda') throw new DeviceError(message);
  if (!hasWarned && isGpuPresent()) {
    hasWarned = true;
    const warning = `A GPU is present, but coref runs on the CPU; select the device "cpu" to silence this. ${message}`;
    process.emitWarning(warning, { code: 'COREF_CUDA_UNUSABLE' });
  }
  return 'cpu';
}
