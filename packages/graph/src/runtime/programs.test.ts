import { expect, it, vi } from 'vitest';
import { compile } from './compile.js';
import type { DeviceOptions } from './device.js';
import { ProgramCache } from './programs.js';
import { input } from '../tensor.js';
import { add } from '../ops/elementwise.js';

vi.mock('./compile.js', { spy: true });

const buildGraph = () => add(input('x', 'float', [1]), 1);

it('compiles again after a failure', async () => {
  const programs = new ProgramCache({ threads: 1 });
  const feeds = { x: Float32Array.of(1) };
  vi.mocked(compile).mockRejectedValueOnce(new Error('out of memory'));
  await expect(programs.run('add', buildGraph, feeds)).rejects.toThrow('out of memory');
  expect(await programs.run('add', buildGraph, feeds)).toEqual(Float32Array.of(2));
  await programs.release();
});

it('releases the other programs while one fails to compile', async () => {
  const programs = new ProgramCache({ threads: 1 });
  const release = vi.fn(() => Promise.resolve());
  vi.mocked(compile).mockRejectedValueOnce(new Error('out of memory')).mockResolvedValueOnce({ run: vi.fn(), release });
  for (const name of ['failing', 'working']) void programs.getProgram(name, buildGraph);
  await programs.release();
  expect(release).toHaveBeenCalledTimes(1);
});

it.each([
  [{ device: 'CPU' }, 'device: expected "auto", "cpu" or "cuda", got "CPU"'],
  [{ device: 'gpu' }, 'got "gpu"'],
  [{ threads: 0 }, 'threads: expected a positive integer, got 0'],
])('rejects %j', async (options, message) => {
  await expect(compile({ y: buildGraph() }, options as DeviceOptions)).rejects.toThrow(message);
});
