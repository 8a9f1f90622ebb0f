import { Random } from '@coref/core';
import { expect, it } from 'vitest';
import { ANY, compilePrecomputed, constant, gradients, input, int8Linear, linear, mul, sum } from '../index.js';

const ROWS = 12;

function createMatrix(random, rows, columns, scale = () => 1) {
  const data = Float32Array.from(
    { length: rows * columns },
    (_, i) => random.nextNormal() * scale(Math.floor(i / columns), i % columns),
  );
  return constant(data, [rows, columns]);
}

/** The result and the input's gradient, in float32 and in 8 bits. */
async function runBothPrecisions(values, weight, outliers, upstream) {
  const x = input('x', 'float', [ANY, weight.shape[1]]);
  const layer = { weight, bias: constant(new Float32Array(weight.shape[0]).fill(0.5)) };
  const results = [];
  for (const y of [linear(x, layer), int8Linear(x, layer, outliers)]) {
    const [gradient] = gradients(sum(upstream ? mul(y, upstream) : y), [x]);
    const program = await compilePrecomputed({ y, gradient }, { device: 'cpu', threads: 1 });
    results.push(await program.run({ x: values }));
    await program.release();
  }
  return results;
}

function computeMaxRowError(actual, expected) {
  const width = expected.length / ROWS;
  const errors = Array.from({ length: ROWS }, (_, row) => {
    const [a, b] = [actual, expected].map((values) => values.subarray(row * width, (row + 1) * width));
    return Math.hypot(...a.map((value, i) => value - b[i])) / Math.hypot(...b);
  });
  return Math.max(...errors);
}

it.each([33, 24, 64, 192, 768])(
  'is near the exact product and gradient, in every row, for %i inputs',
  async (width) => {
    const random = new Random('int8', width);
    const values = createMatrix(random, ROWS, width).source.data.map((value) => Math.abs(value) + 1);
    const upstream = createMatrix(random, ROWS, 96, (row) => 10 ** -row);
    for (const outliers of ['columns', 'rows']) {
      const [exact, quantized] = await runBothPrecisions(values, createMatrix(random, 96, width), outliers, upstream);
      expect(computeMaxRowError(quantized.y, exact.y)).toBeLessThan(0.05);
      expect(computeMaxRowError(quantized.gradient, exact.gradient)).toBeLessThan(0.05);
    }
  },
);

it('has a small error with an outlier column or row', async () => {
  const random = new Random('outliers');
  const weight = createMatrix(random, 64, 256, (_, column) => Number(column !== 5));
  const hugeColumn = createMatrix(random, ROWS, 256, (_, column) => (column === 5 ? 30 : 1)).source.data;
  const hugeRow = createMatrix(random, ROWS, 256, (row) => (row === 0 ? 300 : 1)).source.data.map(Math.abs);
  const measureError = async (values, outliers) => {
    const [exact, quantized] = await runBothPrecisions(values, weight, outliers);
    return computeMaxRowError(quantized.y, exact.y);
  };
  expect(await measureError(hugeColumn, 'columns')).toBeLessThan(0.08);
  expect(await measureError(hugeRow, 'rows')).toBeLessThan(0.03);
  expect(await measureError(hugeRow, 'columns')).toBeGreaterThan(0.3);
});

it('does not overflow when every input and weight is at its maximum', async () => {
  const ones = (count) => new Float32Array(count).fill(1);
  const [, quantized] = await runBothPrecisions(ones(ROWS * 256), constant(ones(32 * 256), [32, 256]), 'rows');
  for (const value of quantized.y) expect(value).toBeCloseTo(256.5, 2);
});

it.each(['columns', 'rows'])('returns the bias and no NaN for zeros, with outliers in %s', async (outliers) => {
  const zeros = (rows, columns) => constant(new Float32Array(rows * columns), [rows, columns]);
  const [, quantized] = await runBothPrecisions(new Float32Array(ROWS * 8), zeros(4, 8), outliers, zeros(ROWS, 4));
  expect([...new Set(quantized.y), ...new Set(quantized.gradient)]).toEqual([0.5, 0]);
});
