import type { Random } from '@coref/core';
import type { Linear } from '../ops/matmul.js';
import type { Norm } from '../ops/normalization.js';
import { countElements } from '../tensor.js';
import type { Shape, Tensor } from '../tensor.js';

/** A weight's initializer: a constant, a normal distribution, or a copy of a pretrained weight. */
type Initial = { fill: number } | { deviation: number } | { copy: () => Float32Array };

export interface WeightSpec {
  name: string;
  shape: Shape;
  initial: Initial;
}

/** Returns the tensor for a weight that a model needs: a constant for inference, an input for training. */
export type Declare = (spec: WeightSpec) => Tensor;

export function createInitialValues({ shape, initial }: WeightSpec, random: Random): Float32Array {
  if ('copy' in initial) return initial.copy();
  const data = new Float32Array(countElements(shape));
  return 'fill' in initial ? data.fill(initial.fill) : data.map(() => random.nextNormal() * initial.deviation);
}

export function declareLinear(
  declare: Declare,
  name: string,
  inputs: number,
  outputs: number,
  { bias = true, gain = 0.5 } = {},
): Linear {
  const initial = { deviation: gain / Math.sqrt(inputs) };
  return {
    weight: declare({ name: `${name}.weight`, shape: [outputs, inputs], initial }),
    bias: bias ? declare({ name: `${name}.bias`, shape: [outputs], initial: { fill: 0 } }) : undefined,
  };
}

export function declareNorm(declare: Declare, name: string, width: number): Norm {
  return {
    weight: declare({ name: `${name}.weight`, shape: [width], initial: { fill: 1 } }),
    bias: declare({ name: `${name}.bias`, shape: [width], initial: { fill: 0 } }),
  };
}
