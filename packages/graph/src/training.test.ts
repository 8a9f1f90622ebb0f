import { Random } from '@coref/core';
import { describe, expect, it } from 'vitest';
import * as g from './index.js';
import { getRuntimeVersion, lowerGraph } from './internal.js';

describe('adamW', () => {
  it('matches a scalar implementation, with clipping and weight decay', async () => {
    const [value, mean, square] = ['value', 'mean', 'square'].map((name) => g.input(name, 'float', [3]));
    const loss = g.sum(g.mul(g.mul(value, value), value));
    const weight = { value, mean, square, learningRate: g.scalar(0.1, 'float'), weightDecay: 0.2 };
    const { next } = g.adamW(loss, [weight], { step: g.input('step', 'float', []), clipNorm: 5 });
    const program = await g.compile({ newValue: next[0].value, newMean: next[0].mean, newSquare: next[0].square });

    const plain = { x: [1.5, -0.5, 0.1], m: [0, 0, 0], v: [0, 0, 0] };
    let state = { value: Float32Array.from(plain.x), mean: new Float32Array(3), square: new Float32Array(3) };
    for (let step = 1; step <= 6; step++) {
      const gradient = plain.x.map((x) => 3 * x * x);
      gradient.forEach((raw, i) => {
        const clipped = raw * Math.min(1, 5 / Math.hypot(...gradient));
        plain.m[i] = 0.9 * plain.m[i] + 0.1 * clipped;
        plain.v[i] = 0.999 * plain.v[i] + 0.001 * clipped ** 2;
        const direction = plain.m[i] / (1 - 0.9 ** step) / (Math.sqrt(plain.v[i] / (1 - 0.999 ** step)) + 1e-8);
        plain.x[i] -= 0.1 * (direction + 0.2 * plain.x[i]);
      });
      const { newValue, newMean, newSquare } = await program.run({ ...state, step });
      state = { value: newValue, mean: newMean, square: newSquare };
      plain.x.forEach((x, i) => expect(newValue[i]).toBeCloseTo(x, 4));
    }
  });
});

describe('dropout', () => {
  it('depends on the key and the site alone, and preserves the mean', async () => {
    const drop = g.dropout(0.25, g.input('key', 'int', []));
    const x = g.input('x', 'float', [g.ANY, 50]);
    const program = await g.compile({ first: drop(x), second: drop(x) });
    const runDropout = (key) => program.run({ key, x: new Float32Array(50 * 2000).fill(1) });
    const [once, again, other] = [await runDropout(2 ** 30 - 1), await runDropout(2 ** 30 - 1), await runDropout(12)];
    const areEqual = (a, b) => a.every((value, i) => value === b[i]);
    expect(areEqual(once.first, again.first)).toBe(true);
    expect(areEqual(once.first, once.second) || areEqual(once.first, other.first)).toBe(false);
    expect(new Set(once.first)).toEqual(new Set([0, Math.fround(4 / 3)]));
    expect(once.first.reduce((a, b) => a + b) / 1e5).toBeCloseTo(1, 1);
  });
});

describe('compile', () => {
  it('gives the same attention fused and unfused', async () => {
    const random = new Random(0);
    const [q, k, v] = [0, 1, 2].map(() =>
      g.constant(
        new Float32Array(7 * 8).map(() => random.nextNormal()),
        [7, 8],
      ),
    );
    const outputs = { y: g.attention(q, k, v, 2) };
    const [fused, plain] = [await g.compile(outputs), await g.compile(outputs, { fuse: false })];
    const expected = (await plain.run()).y;
    (await fused.run()).y.forEach((value, i) => expect(value).toBeCloseTo(expected[i], 5));
    expect(Buffer.from(lowerGraph(outputs, true).model).includes('MultiHeadAttention')).toBe(true);
  });

  it('rejects incompatible shapes and a missing input, and names them', async () => {
    const x = g.input('x', 'float', [2, 3]);
    expect(() => g.add(x, g.input('y', 'float', [2]))).toThrow('[2,3], [2]');
    expect(() => g.matMul(x, x)).toThrow('Cannot multiply');
    await expect((await g.compile({ y: g.exp(x) })).run({})).rejects.toThrow('"x"');
  });

  it('turns telemetry and TF32 off', async () => {
    await getRuntimeVersion();
    expect(process.env.ORT_DISABLE_TELEMETRY).toBe('1');
    expect(process.env.NVIDIA_TF32_OVERRIDE).toBe('0');
  });
});
