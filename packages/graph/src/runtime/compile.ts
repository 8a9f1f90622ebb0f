import { getCachePath, readGraph, saveGraph } from './graph-cache.js';
import { needsQuantization } from '../nn/int8.js';
import { createFusion, lowerGraph, lowerWithSubstitution, listEmittedTensors } from '../onnx/lower.js';
import { precomputeConstants } from './precompute.js';
import { loadProgram } from './program.js';
import type { ProgramOptions } from './program.js';
import type { Outputs, Program } from './types.js';

export interface CompileOptions extends ProgramOptions {
  /** Use fused operators; true by default. A graph with gradients needs the unfused intermediate values. */
  fuse?: boolean;
  /** A directory that caches precomputed graphs for later processes. */
  graphCache?: string;
}

/**
 * Compiles `outputs` into an ONNX Runtime session. A graph with weights to quantize is precomputed.
 * @param outputs the tensors to compute, by name
 * @throws DeviceError if `device` or `threads` is invalid or unavailable
 */
export async function compile<O extends Outputs>(outputs: O, options: CompileOptions = {}): Promise<Program<O>> {
  const { fuse = true } = options;
  const tensors = listEmittedTensors(outputs, createFusion(fuse));
  return tensors.some(needsQuantization)
    ? compilePrecomputed(outputs, options)
    : loadProgram(lowerGraph(outputs, fuse), options);
}

/** `compile` with constant folding: every tensor that depends on no input is computed once, and can be cached. */
export async function compilePrecomputed<O extends Outputs>(
  outputs: O,
  { graphCache, fuse = true, ...options }: CompileOptions = {},
): Promise<Program<O>> {
  const lowered = lowerGraph(outputs, fuse);
  const path = graphCache && (await getCachePath(graphCache, lowered));
  const saved = path && (await readGraph(path).catch(() => undefined));
  if (saved) return loadProgram({ ...lowered, ...saved }, options);
  const substitute = await precomputeConstants(outputs, fuse, options);
  // A write failure, as in a read-only image, only means that the next process precomputes again.
  if (path) await saveGraph(path, outputs, substitute).catch(() => undefined);
  return loadProgram(lowerWithSubstitution(outputs, substitute), options);
}
