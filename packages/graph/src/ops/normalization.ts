/** Normalizations and reductions over the last axis. */
import { add, exp, mul, sub } from './elementwise.js';
import { sum, unbroadcast } from './shape.js';
import { applyOperator, createInt64Constant, getResult } from '../tensor.js';
import type { Operator, Tensor } from '../tensor.js';

/** The additive mask value. It is finite, so a fully masked row does not produce NaN. */
export const MASK_VALUE = -1e9;

export function softmax(x: Tensor): Tensor {
  return applyOperator({ type: 'Softmax', inputs: [x] }, 'float', x.shape, (g, y) => [
    mul(y, sub(g, sum(mul(g, y), [-1]))),
  ]);
}

/** Reduces the last axis, which is kept with size 1. */
export function logSumExp(x: Tensor): Tensor {
  const operator = { type: 'ReduceLogSumExp', inputs: [x, createInt64Constant([-1])] };
  return applyOperator(operator, 'float', x.shape.with(-1, 1), (g, y) => [mul(g, exp(sub(x, y)))]);
}

export interface Norm {
  weight: Tensor;
  bias: Tensor;
}

export function layerNorm(x: Tensor, { weight, bias }: Norm, epsilon = 1e-5): Tensor {
  const attributes = { epsilon: { float: epsilon } };
  const operator = { type: 'LayerNormalization', inputs: [x, weight, bias], attributes, results: 3 };
  return applyOperator(operator, 'float', x.shape, (g, y) => {
    // The statistics are float32 in either precision.
    const { operator: applied } = y.source as { operator: Operator };
    const [mean, inverseDeviation] = [1, 2].map((i) => getResult(applied, i, 'float', x.shape.with(-1, 1)));
    const computeMean = (values: Tensor) => mul(sum(values, [-1]), 1 / weight.shape[0]);
    const normalized = mul(sub(x, mean), inverseDeviation);
    const scaled = mul(g, weight);
    const projection = add(mul(normalized, computeMean(mul(scaled, normalized))), computeMean(scaled));
    return [
      mul(sub(scaled, projection), inverseDeviation),
      unbroadcast(mul(g, normalized), weight.shape),
      unbroadcast(g, bias.shape),
    ];
  });
}
