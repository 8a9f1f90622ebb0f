import { expect, it } from 'vitest';
import * as g from '../index.js';
import { Loop, getNextStateName, loadProgram } from '../internal.js';

it.each([false, true])('a loop passes its state between iterations (useWorker: %s)', async (useWorker) => {
  const [total, factor] = ['total', 'factor'].map((name) => g.input(name, 'float', [2]));
  const rowSums = g.sum(g.input('matrix', 'float', [g.ANY, g.ANY]), [1]);
  const addend = g.sum(g.gather(rowSums, g.input('rows', 'int', [g.ANY])));
  const next = g.add(g.mul(total, factor), g.mul(addend, g.input('sign', 'float', [])));
  const loop = new Loop({ before: total, [getNextStateName('total')]: next }, ['factor']);
  const program = await loadProgram(loop.lowerLoop(), { useWorker, threads: 1 });
  const iterations = [
    { matrix: { data: Float32Array.of(1, 2), shape: [1, 2] }, rows: Int32Array.of(0), sign: 1 },
    { matrix: { data: Float32Array.of(1, 2), shape: [2, 1] }, rows: Int32Array.of(1, 1), sign: 1 },
    { matrix: { data: Float32Array.of(9, 9, 2, 3), shape: [2, 2] }, rows: Int32Array.of(1), sign: -1 },
  ];
  const feeds = {
    total: Float32Array.of(1, 2),
    factor: Float32Array.of(10, 100),
    ...loop.concatenateFeeds(iterations),
  };
  expect(await program.run(feeds)).toEqual({
    before: Float32Array.of(1, 2, 13, 203, 134, 20304),
    'next/total': Float32Array.of(1335, 2030395),
  });
  expect(feeds.total).toHaveLength(useWorker ? 0 : 2);
  await expect(program.run({})).rejects.toThrow('"loop/iterationCount"');
  expect(() => loop.concatenateFeeds([{ sign: 1 }])).toThrow('missing input "matrix"');
  await program.release();
});
