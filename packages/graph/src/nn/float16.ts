import { cast } from '../ops/elementwise.js';
import { linear } from '../ops/matmul.js';
import type { Linear } from '../ops/matmul.js';
import { applyOperator } from '../tensor.js';
import type { Tensor } from '../tensor.js';

/** `linear` whose fused variant multiplies in float16. The differentiable one is float32, so it needs no loss scaling. */
export function float16Linear(x: Tensor, layer: Required<Linear>): Tensor {
  const plain = linear(x, layer);
  const inputs = [x, layer.weight, layer.bias].map((each) => cast(each, 'half'));
  return {
    ...plain,
    fused: cast(applyOperator({ type: 'Gemm', inputs, attributes: { transB: 1 } }, 'half', plain.shape), 'float'),
  };
}
