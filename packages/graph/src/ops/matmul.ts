/** Matrix products. */
import { transpose, unbroadcast } from './shape.js';
import { ANY, applyOperator } from '../tensor.js';
import type { Tensor } from '../tensor.js';

export interface MatMulOptions {
  transposeA?: boolean;
  transposeB?: boolean;
}

function swapLastAxes(x: Tensor): Tensor {
  const rank = x.shape.length;
  return transpose(x, [...x.shape.keys()].toSpliced(-2, 2, rank - 1, rank - 2));
}

function multiplyMatrices(
  a: Tensor,
  b: Tensor,
  { transposeA = false, transposeB = false }: MatMulOptions,
  bias?: Tensor,
): Tensor {
  const [left, right] = [transposeA ? swapLastAxes(a) : a, transposeB ? swapLastAxes(b) : b];
  const inner = [left.shape[left.shape.length - 1], right.shape[right.shape.length - 2]];
  if (a.shape.length !== b.shape.length || (inner[0] !== inner[1] && !inner.includes(ANY))) {
    throw new RangeError(`Cannot multiply [${left.shape}] by [${right.shape}]`);
  }
  const attributes = { transA: Number(transposeA), transB: Number(transposeB) };
  const isBatched = a.shape.length !== 2;
  const operator = isBatched
    ? { type: 'com.microsoft.FusedMatMul', inputs: [a, b], attributes }
    : { type: 'Gemm', inputs: bias ? [a, b, bias] : [a, b], attributes };
  const shape = [...left.shape.slice(0, -1), ...right.shape.slice(-1)];
  const result = applyOperator(operator, 'float', shape, (g) => [
    transposeA ? matMul(b, g, { transposeA: transposeB, transposeB: true }) : matMul(g, b, { transposeB: !transposeB }),
    transposeB ? matMul(g, a, { transposeA: true, transposeB: transposeA }) : matMul(a, g, { transposeA: !transposeA }),
    bias && unbroadcast(g, bias.shape),
  ]);
  return isBatched
    ? { ...result, standard: applyOperator({ type: 'MatMul', inputs: [left, right] }, 'float', shape) }
    : result;
}

/** The product of two matrices, or of two batches of them with equal leading dimensions. */
export function matMul(a: Tensor, b: Tensor, options: MatMulOptions = {}): Tensor {
  return multiplyMatrices(a, b, options);
}

export interface Linear {
  weight: Tensor; // [outputs, inputs], as checkpoints store it
  bias?: Tensor; // [outputs]
}

export function linear(x: Tensor /* [rows, inputs] */, { weight, bias }: Linear): Tensor /* [rows, outputs] */ {
  return multiplyMatrices(x, weight, { transposeB: true }, bias);
}
