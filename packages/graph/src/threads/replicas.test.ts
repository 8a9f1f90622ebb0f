import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it, vi } from 'vitest';
import { ANY, input, mul } from '../index.js';
import { lowerGraph } from '../internal.js';
import { RUNS_BEFORE_REPLICATING, addReplicas } from './replicas.js';

/** The replicas double `x`, and the local program returns 0, which shows where each run went. */
function createProgram() {
  const local = { run: async () => ({ y: Float32Array.of(0) }), release: vi.fn() };
  const program = addReplicas(local, lowerGraph({ y: mul(input('x', 'float', [ANY]), 2) }, true), 2);
  const runAll = (count) =>
    Promise.all(Array.from({ length: count }, async (_, i) => (await program.run({ x: Float32Array.of(i + 1) })).y[0]));
  return { local, program, runAll };
}

it('runs sequential calls and a small job on the calling thread, and further overlapping calls on the replicas', async () => {
  const { local, program, runAll } = createProgram();
  expect(await runAll(RUNS_BEFORE_REPLICATING)).toEqual(Array(RUNS_BEFORE_REPLICATING).fill(0));
  expect(await runAll(5)).toEqual([2, 4, 6, 8, 10]);
  expect(await runAll(1)).toEqual([0]);
  await program.release();
  expect(local.release).toHaveBeenCalledOnce();
});

it('rejects a run that fails on a replica, and serves the others', async () => {
  const { program, runAll } = createProgram();
  const [failed, results] = [program.run({}).catch((error) => error), runAll(5)];
  expect((await failed).message).toContain('missing input "x"');
  expect(await results).toEqual([2, 4, 6, 8, 10]);
  await program.release();
});

it('lets the process exit while the replicas are running', () => {
  const script = `
    import { ANY, compile, input, matMul, sum } from '@coref/graph';
    const x = input('x', 'float', [ANY, 1024]);
    const program = await compile({ y: sum(matMul(x, x)) }, { device: 'cpu', threads: 2, replicate: true });
    const runs = Array.from({ length: 12 }, () => program.run({ x: new Float32Array(1024 * 1024) }));
    await runs[3];
    setTimeout(() => process.exit(7), 10);`;
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd,
    timeout: 60_000,
  });
  expect([status, String(stderr)]).toEqual([7, '']);
});
