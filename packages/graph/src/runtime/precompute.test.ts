import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { MAX_CACHED_GRAPHS } from './graph-cache.js';
import { add, compilePrecomputed, encodeSafetensors, input, mul, openSafetensors, stored } from '../index.js';

function writeWeightsFile(values, path = join(createTempDirectory(), 'weights.safetensors')) {
  writeFileSync(path, encodeSafetensors(new Map([['w', { data: Float32Array.from(values), shape: [2] }]])));
  return path;
}

/** [10, 20] plus `factor` times the file's weights. */
async function runCached(path, graphCache, factor = 2) {
  const weight = stored((await openSafetensors(path)).tensors.get('w'));
  const y = add(input('x', 'float', [2]), mul(weight, factor));
  const program = await compilePrecomputed({ y }, { device: 'cpu', threads: 1, graphCache });
  return [...(await program.run({ x: Float32Array.of(10, 20) }).finally(program.release)).y];
}

const listFiles = (directory) => readdirSync(directory).map((name) => join(directory, name));

it('reuses a saved graph, and saves another when a constant or a weights file changes', async () => {
  const [path, cache] = [writeWeightsFile([1, 2]), createTempDirectory()];
  expect(await runCached(path, cache)).toEqual([12, 24]);
  const listInodes = () => listFiles(cache).map((file) => statSync(file).ino);
  const first = listInodes();
  expect(await runCached(path, cache)).toEqual([12, 24]);
  expect(listInodes()).toEqual(first);
  expect(await runCached(path, cache, 3)).toEqual([13, 26]);
  utimesSync(writeWeightsFile([3, 4], path), 1, 1);
  expect(await runCached(path, cache)).toEqual([16, 28]);
});

it.each([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (bytes) => bytes.subarray(0, -3)],
  ['changed in one number', (bytes) => bytes.with(bytes.indexOf(Buffer.from(Float32Array.of(2, 4).buffer)) + 3, 0)],
])('replaces a saved graph that is %s', async (_, damage) => {
  const [path, cache] = [writeWeightsFile([1, 2]), createTempDirectory()];
  await runCached(path, cache);
  const [file] = listFiles(cache);
  const whole = readFileSync(file);
  writeFileSync(file, damage(whole));
  expect(await runCached(path, cache)).toEqual([12, 24]);
  expect(readFileSync(file)).toEqual(whole);
});

it('compiles if the cache directory is not writable', async () => {
  const path = writeWeightsFile([1, 2]);
  expect(await runCached(path, join(path, 'graphs'))).toEqual([12, 24]);
});

it('evicts the least recently used graphs, and no other files', async () => {
  const [path, cache] = [writeWeightsFile([1, 2]), createTempDirectory()];
  await runCached(path, cache, 0);
  const [oldest] = listFiles(cache);
  for (let factor = 1; factor < MAX_CACHED_GRAPHS; factor++) await runCached(path, cache, factor);
  const unused = listFiles(cache).find((file) => file !== oldest);
  const notes = join(cache, 'notes.txt');
  writeFileSync(notes, 'mine');
  [notes, oldest, unused].forEach((file, time) => utimesSync(file, time, time));
  await runCached(path, cache, 0);
  await runCached(path, cache, 100);
  expect(listFiles(cache)).toHaveLength(MAX_CACHED_GRAPHS + 1);
  expect([notes, oldest, unused].map((file) => listFiles(cache).includes(file))).toEqual([true, true, false]);
});
