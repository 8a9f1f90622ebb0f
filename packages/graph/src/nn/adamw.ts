import { add, addAll, div, exp, maximum, minimum, mul, sqrt, sub, where } from '../ops/elementwise.js';
import { matMul } from '../ops/matmul.js';
import { reshape, sum } from '../ops/shape.js';
import { gradients } from '../gradients.js';
import { ANY, scalar } from '../tensor.js';
import type { Tensor } from '../tensor.js';

/** A weight and Adam's first (`mean`) and second (`square`) moment of its gradient. Checkpoints use these keys. */
export interface ParameterState<T = Tensor> {
  value: T;
  mean: T;
  square: T;
}

export interface AdamWParameter extends ParameterState {
  /** The learning rate, as a scalar. */
  learningRate: Tensor;
  weightDecay: number;
}

export interface AdamWOptions {
  /** The 1-based step number, as a scalar. */
  step: Tensor;
  /** The maximum global gradient norm. */
  clipNorm: number;
  betas?: readonly [number, number];
  epsilon?: number;
}

/**
 * One step of AdamW (Loshchilov and Hutter 2019) that minimizes `loss`.
 * @returns each parameter's next state, and the gradient norm before clipping
 */
export function adamW(
  loss: Tensor,
  parameters: readonly AdamWParameter[],
  options: AdamWOptions,
): { next: ParameterState[]; norm: Tensor } {
  const values = parameters.map(({ value }) => value);
  return applyAdamW(gradients(loss, values), parameters, options);
}

/** `adamW`, given one gradient for each of `parameters`. */
export function applyAdamW(
  rawGradients: readonly Tensor[],
  parameters: readonly AdamWParameter[],
  { step, clipNorm, betas = [0.9, 0.999], epsilon = 1e-8 }: AdamWOptions,
  computeSquaredNorm = computeDotProduct,
): { next: ParameterState[]; norm: Tensor } {
  const norm = sqrt(reshape(addAll(rawGradients.map(computeSquaredNorm)), []));
  const one = scalar(1, 'float');
  const clipFactor = div(one, maximum(div(norm, clipNorm), 1));
  const [meanBias, squareBias] = betas.map((beta) => sub(one, exp(mul(step, Math.log(beta)))));

  // Scalars are combined first, which saves passes over the weights.
  const next = parameters.map(({ value, mean, square, learningRate, weightDecay }, i) => {
    const increment = mul(rawGradients[i], mul(clipFactor, 1 - betas[0]));
    const nextMean = add(mul(mean, betas[0]), increment);
    const nextSquare = add(mul(square, betas[1]), mul(mul(increment, increment), (1 - betas[1]) / (1 - betas[0]) ** 2));
    const direction = div(nextMean, add(sqrt(nextSquare), mul(sqrt(squareBias), epsilon)));
    const decayed = weightDecay ? mul(value, sub(one, mul(learningRate, weightDecay))) : value;
    const stepSize = div(mul(learningRate, sqrt(squareBias)), meanBias);
    return { value: sub(decayed, mul(direction, stepSize)), mean: nextMean, square: nextSquare };
  });
  return { next, norm };
}

/** Computes a squared norm as one matrix product, which is faster on the CPU. */
function computeDotProduct(x: Tensor): Tensor {
  const row = reshape(x, [1, ANY]);
  return matMul(row, row, { transposeB: true });
}

/** Computes a squared norm as a reduction, which a GPU parallelizes. */
export function sumSquares(x: Tensor): Tensor {
  return sum(mul(x, x));
}

/** The factor by which a float16 loss is first multiplied, so that small gradients do not underflow. */
export const INITIAL_LOSS_SCALE = 2 ** 12;
const MAX_LOSS_SCALE = 2 ** 16;
const LOSS_SCALE_DOUBLING_STEPS = 500;

/** Dynamic loss scaling (Micikevicius et al. 2018): `lossScale` grows slowly, and is halved after an overflow. */
export function updateLossScale(lossScale: Tensor, isGradientFinite: Tensor<'bool'>): Tensor {
  const grown = minimum(mul(lossScale, 2 ** (1 / LOSS_SCALE_DOUBLING_STEPS)), MAX_LOSS_SCALE);
  return where(isGradientFinite, grown, mul(lossScale, 0.5));
}
