import { add } from './ops/elementwise.js';
import { getDimensions, zeros } from './ops/shape.js';
import { sortTopologically, getOperands, scalar, toFloat16, toFloat32 } from './tensor.js';
import type { AnyTensor, Tensor } from './tensor.js';

/**
 * Reverse-mode differentiation.
 * @returns the gradient of `loss` for each of `variables`, as expressions; zeros where it does not depend on one
 * @throws RangeError if `loss` is not a scalar
 */
export function gradients(loss: Tensor, variables: readonly Tensor[]): Tensor[] {
  if (loss.shape.length > 0) throw new RangeError(`loss: expected a scalar, got shape [${loss.shape}]`);
  const gradientsByTensor = new Map<AnyTensor, Tensor>([[loss, scalar(1, 'float')]]);
  for (const tensor of sortTopologically([loss]).reverse()) {
    const gradient = gradientsByTensor.get(tensor);
    if (!gradient || !tensor.derivative) continue;
    const operands = tensor.differentiated ?? getOperands(tensor);
    // Gradients of frozen weights are built too. No output depends on them, so they are never compiled.
    tensor.derivative(gradient, tensor as Tensor).forEach((part, i) => {
      if (!part) return;
      const earlier = gradientsByTensor.get(operands[i]);
      const term = operands[i].isFloat16 ? toFloat16(part) : toFloat32(part);
      gradientsByTensor.set(operands[i], earlier ? add(earlier, term) : term);
    });
  }
  return variables.map((variable) => gradientsByTensor.get(variable) ?? zeros(getDimensions(variable)));
}
