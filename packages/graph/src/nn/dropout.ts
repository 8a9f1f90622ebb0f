import { Random } from '@coref/core';
import { add, div, mod, mul } from '../ops/elementwise.js';
import { gather, getRowIndices } from '../ops/indexing.js';
import { constant } from '../tensor.js';
import type { Tensor } from '../tensor.js';

/** Zeroes a fraction of a [rows, width] matrix and rescales the other values. */
export type Dropout = (x: Tensor) => Tensor;

export const noDropout: Dropout = (x) => x;

/** The mask pool's size is prime, so that every stride visits every mask. */
const MASK_COUNT = 1021;

/**
 * Dropout that is a pure function of `key`, a non-negative scalar sampled for each step, so a run can resume.
 * ONNX's own operator keeps its generator inside the runtime. Each row takes its mask from a fixed pool.
 */
export function dropout(rate: number, key: Tensor<'int'>): Dropout {
  if (rate === 0) return noDropout;
  const pools = new Map<number, Tensor>();
  let sites = 0;
  return (x) => {
    const width = x.shape[1];
    const pool = pools.get(width) ?? createMaskPool(rate, width);
    pools.set(width, pool);
    const site = ++sites;
    const stride = add(mod(add(div(key, MASK_COUNT), site * 131), MASK_COUNT - 1), 1);
    const first = add(mod(key, MASK_COUNT), site * 389);
    return mul(x, gather(pool, mod(add(mul(mod(getRowIndices(x), MASK_COUNT), stride), first), MASK_COUNT)));
  };
}

function createMaskPool(rate: number, width: number): Tensor {
  const random = new Random('dropout', rate, width);
  const masks = new Float32Array(MASK_COUNT * width).map(() => (random.next() < rate ? 0 : 1 / (1 - rate)));
  return constant(masks, [MASK_COUNT, width]);
}
