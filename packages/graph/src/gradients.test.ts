import { Random } from '@coref/core';
import { describe, expect, it } from 'vitest';
import * as g from './index.js';
import { countElements } from './internal.js';

const createIndices = (shape, ...values) => g.constant(Int32Array.from(values), shape);
const makePositive = (x) => g.add(g.mul(x, x), 0.5);
const padding = g.constant(Float32Array.of(0, 0, 0, 0, 0, g.MASK_VALUE), [2, 3]);
const isSameWindow = (windows) => windows.flatMap((query) => windows.map((key) => query === key));
const packedMask = g.constant(
  Float32Array.from([...isSameWindow([0, 0, 1]), ...isSameWindow([2, 2, 2])], (isSame) => (isSame ? 0 : g.MASK_VALUE)),
  [2, 3, 3],
);

// prettier-ignore
const cases = {
  add: [g.add, [3, 4], [4]],
  sub: [g.sub, [3, 1], [2, 3, 4]],
  mul: [g.mul, [3, 4], [3, 1]],
  'mul by a scalar': [g.mul, [3, 4], []],
  div: [(a, b) => g.div(a, makePositive(b)), [3, 4], [4]],
  minimum: [g.minimum, [3, 4], [4]],
  maximum: [g.maximum, [3, 4], [3, 4]],
  exp: [g.exp, [5]],
  sqrt: [(x) => g.sqrt(makePositive(x)), [5]],
  erf: [g.erf, [5]],
  sigmoid: [g.sigmoid, [5]],
  softplus: [g.softplus, [5]],
  relu: [g.relu, [3, 4]],
  gelu: [g.gelu, [3, 4]],
  reshape: [(x) => g.reshape(x, [g.ANY, 2]), [3, 4]],
  unsqueeze: [(x) => g.unsqueeze(x, -1), [3, 4]],
  transpose: [(x) => g.transpose(x, [1, 2, 0]), [2, 3, 4]],
  expand: [(x) => g.expand(x, [2, [x, 0], 4]), [3, 1]],
  sum: [(x) => g.sum(x, [0, -1]), [2, 3, 4]],
  'concat of columns': [(a, b) => g.concat([a, b], 1), [3, 2], [3, 4]],
  'concat of rows': [(a, b) => g.concat([a, b], 0), [3, 2], [2, 2]],
  gather: [(x) => g.gather(x, createIndices([2, 2], 2, 0, 2, 2)), [3, 4]],
  'gather from a vector': [(x) => g.gather(x, createIndices([3], 1, 1, 0)), [3]],
  gatherBand: [(x) => g.gatherBand(x, 3), [4, 2]],
  'gatherBand wider than the rows': [(x) => g.gatherBand(x, 5), [2, 2]],
  gatherColumns: [(x) => g.gatherColumns(x, createIndices([2, 2], 1, 1, 2, 0)), [2, 3]],
  lookUp: [(x) => g.lookUp(x, createIndices([2, 2], 1, 1, 2, 0)), [3]],
  linear: [(x, weight, bias) => g.linear(x, { weight, bias }), [3, 4], [2, 4], [2]],
  softmax: [g.softmax, [3, 4]],
  logSumExp: [g.logSumExp, [3, 4]],
  layerNorm: [(x, weight, bias) => g.layerNorm(x, { weight, bias }), [3, 5], [5], [5]],
  attention: [(q, k, v) => g.attention(q, k, v, 2), [3, 4], [3, 4], [3, 4]],
  'padded attention': [(q, k, v) => g.attention(q, k, v, 2, padding), [6, 4], [6, 4], [6, 4]],
  'packed attention': [(q, k, v) => g.attention(q, k, v, 2, packedMask), [6, 4], [6, 4], [6, 4]],
  'sum over a middle axis': [(x) => g.sum(x, [1]), [2, 3, 4]],
  dropout: [(x) => g.dropout(0.5, g.scalar(7, 'int'))(x), [3, 4]],
  'a value used twice': [(x) => g.mul(g.exp(x), x), [3]],
};
for (const stack of [[], [2]]) {
  for (const transposeA of [false, true]) {
    for (const transposeB of [false, true]) {
      cases[`matMul ${JSON.stringify({ stack, transposeA, transposeB })}`] = [
        (a, b) => g.matMul(a, b, { transposeA, transposeB }),
        [...stack, ...(transposeA ? [4, 3] : [3, 4])],
        [...stack, ...(transposeB ? [2, 4] : [4, 2])],
      ];
    }
  }
}

describe.each(['static', 'dynamic'])('with a %s number of rows', (rows) => {
  it.each(Object.keys(cases))('the derivative of %s matches finite differences', async (name) => {
    const [operation, ...shapes] = cases[name];
    const random = new Random(name);
    const getDeclaredShape = (shape) => (rows === 'dynamic' && shape.length > 1 ? shape.with(0, g.ANY) : shape);
    const variables = shapes.map((shape, i) => g.input(`x${i}`, 'float', getDeclaredShape(shape)));
    const values = shapes.map((shape) => new Float32Array(countElements(shape)).map(() => random.nextNormal()));
    const feeds = Object.fromEntries(values.map((data, i) => [`x${i}`, data]));
    const flat = g.reshape(operation(...variables), [g.ANY]);
    const mix = g.gather(g.constant(new Float32Array(99).map(() => random.nextNormal())), g.getRowIndices(flat));
    const loss = g.sum(g.mul(flat, mix));
    const program = await g.compile({ loss, ...g.gradients(loss, variables) }, { device: 'cpu', threads: 1 });

    const exact = await program.run(feeds);
    for (const [i, data] of values.entries()) {
      expect(exact[i]).toHaveLength(data.length);
      for (const [j, value] of data.entries()) {
        const computeLoss = async (x) => ((data[j] = x), (await program.run(feeds)).loss[0]);
        const slope = ((await computeLoss(value + 2e-3)) - (await computeLoss(value - 2e-3))) / 4e-3;
        data[j] = value;
        expect(exact[i][j]).toBeCloseTo(slope, 2);
      }
    }
  });
});

it.each(Object.keys(cases))('%s and its derivative in float16 are close to float32', async (name) => {
  const [operation, ...shapes] = cases[name];
  const random = new Random(name);
  const variables = shapes.map((shape, i) => g.input(`x${i}`, 'float', shape));
  const feeds = Object.fromEntries(
    shapes.map((shape, i) => [`x${i}`, new Float32Array(countElements(shape)).map(() => random.nextNormal())]),
  );
  const runProgram = async ([first, ...others]) => {
    const result = operation(first, ...others);
    expect(Boolean(result.isFloat16)).toBe(Boolean(first.isFloat16));
    const loss = g.sum(g.sigmoid(g.toFloat32(result)));
    return (await g.compile({ loss, ...g.gradients(loss, variables) }, { device: 'cpu', threads: 1 })).run(feeds);
  };
  const [expected, actual] = [
    await runProgram(variables),
    await runProgram(variables.with(0, g.toFloat16(variables[0]))),
  ];
  for (const [key, values] of Object.entries(expected))
    expect([...actual[key]]).toEqual([...values].map((value) => expect.closeTo(value, 1)));
});

it('detach stops the gradient, which is also zero for an unused variable', async () => {
  const [x, unused] = ['x', 'unused'].map((name) => g.input(name, 'float', [2]));
  const program = await g.compile({ ...g.gradients(g.sum(g.mul(x, g.detach(x))), [x, unused]) });
  expect(await program.run({ x: Float32Array.of(3, 5) })).toEqual({ 0: Float32Array.of(3, 5), 1: new Float32Array(2) });
});

it('sums the gradients of repeated rows deterministically on two threads, at real size', async () => {
  const random = new Random(1);
  const [rows, picks, width] = [400, 8000, 512];
  const indices = Int32Array.from({ length: picks }, () => random.nextInteger(rows));
  const mix = new Float32Array(picks * width).map(() => random.next());
  const expected = new Float32Array(rows * width);
  indices.forEach((row, i) => {
    for (let j = 0; j < width; j++) expected[row * width + j] += mix[i * width + j];
  });
  const x = g.input('x', 'float', [g.ANY, width]);
  const loss = g.sum(g.mul(g.gather(x, g.input('indices', 'int', [g.ANY])), g.input('mix', 'float', [g.ANY, width])));
  const program = await g.compile({ gradient: g.gradients(loss, [x])[0] }, { device: 'cpu', threads: 2 });
  for (let run = 0; run < 5; run++) {
    const { gradient } = await program.run({ x: expected, indices, mix });
    expect(gradient.every((value, i) => value === expected[i])).toBe(true);
  }
});
