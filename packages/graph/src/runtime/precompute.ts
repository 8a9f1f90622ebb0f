import type { DeviceOptions } from './device.js';
import { createFusion, lowerGraph, listEmittedTensors } from '../onnx/lower.js';
import { loadProgram } from './program.js';
import type { Outputs } from './types.js';
import { getOperands } from '../tensor.js';
import type { AnyTensor } from '../tensor.js';

/**
 * Folds constants, for one operator at a time, and returns the substitution of their values.
 * The runtime's own constant folding runs at every load, and retains every intermediate value until it ends.
 */
export async function precomputeConstants(
  outputs: Outputs,
  fuse: boolean,
  { device, threads }: DeviceOptions,
): Promise<(tensor: AnyTensor) => AnyTensor> {
  const fused = createFusion(fuse);
  const getFusedOperands = (tensor: AnyTensor) => getOperands(tensor).map(fused);
  const inputDependent = new Set<AnyTensor>();
  const values = new Map<AnyTensor, AnyTensor>();
  for (const tensor of listEmittedTensors(outputs, fused)) {
    if (tensor.source.kind !== 'input' && !getFusedOperands(tensor).some((each) => inputDependent.has(each))) continue;
    inputDependent.add(tensor);
    const foldable = getFusedOperands(tensor).filter(
      (x) => x.source.kind === 'result' && !inputDependent.has(x) && !values.has(x),
    );
    if (foldable.length === 0) continue;

    const program = await loadProgram(lowerGraph(Object.fromEntries(foldable.entries()), fuse), {
      device,
      threads,
      optimize: false,
    });
    const results = await program.run().finally(program.release);
    foldable.forEach((x, i) =>
      values.set(x, {
        dtype: x.dtype,
        shape: x.shape,
        isFloat16: x.isFloat16,
        source: { kind: 'constant', data: results[i] },
      }),
    );
  }
  return (tensor) => values.get(fused(tensor)) ?? fused(tensor);
}
