/** A bundle on two threads, which reads windows in parallel and resolves several documents at a time. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { bundleModel, loadModel } from '@coref/span-model';
import { afterAll, expect, it, vi } from 'vitest';
import { createTempDirectory, createTinyCorpus } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';
import { InputError, loadScorer, Resolver, resolveWith } from '../index.js';

const model = createTempDirectory();
await bundleModel(await loadModel(await trainTinyModel()), model);
const texts = Array.from({ length: 24 }, (_, i) => createTinyCorpus(1, i, 1 + ((i * 37) % 150))[0].text);
const serialScorer = await loadScorer({ model, threads: 1 });
const expected = [];
for (const text of texts) expected.push(await resolveWith(serialScorer, text));

const resolver = new Resolver({ model, threads: 2 });
afterAll(() => resolver.close());

it('matches the serial, single-threaded result of each document', async () => {
  const scorer = await loadScorer({ model, threads: 2 });
  expect([serialScorer.concurrentWords, scorer.concurrentWords]).toEqual([8192, 16_384]);
  expect(await Promise.all(texts.map((text) => resolveWith(scorer, text)))).toEqual(expected);
  await scorer.release();
  expect(await resolveWith(scorer, texts[4])).toEqual(expected[4]);
});

it('settles overlapping calls in order, and isolates an invalid or aborted one', async () => {
  await resolver.resolve(texts[0]);
  const [order, controller] = [[], new AbortController()];
  const bad = resolver.resolve({ text: 'a', mentions: [{ start: 0, end: 5 }] }).catch((error) => error);
  const aborted = resolver.resolve(texts.join(' ').repeat(20), { signal: controller.signal }).catch((error) => error);
  const results = texts.map((text, i) => resolver.resolve(text).finally(() => order.push(i)));
  controller.abort('aborted');
  expect(await Promise.all(results)).toEqual(expected);
  expect([await bad, await aborted, order]).toEqual([expect.any(InputError), 'aborted', [...texts.keys()]]);
});

it('prefetches an array, and aborts the remaining calls when iteration stops', async () => {
  const [results, pendingCounts] = [[], []];
  for await (const result of resolver.resolveAll(texts)) {
    pendingCounts.push(resolver.pending);
    results.push(result);
  }
  expect(results).toEqual(expected);
  expect(Math.max(...pendingCounts)).toBeGreaterThan(1);

  const iterator = resolver.resolveAll([texts[0], texts.join(' ').repeat(200)]);
  expect((await iterator.next()).value).toEqual(expected[0]);
  await iterator.return();
  await vi.waitFor(() => expect(resolver.pending).toBe(0));
});

it('fails only the oldest call when the worker crashes', async () => {
  await resolver.resolve(texts[0]);
  const [oldest, ...others] = [texts.join(' ').repeat(50), ...texts.slice(0, 5)].map((text) => resolver.resolve(text));
  setTimeout(() => process.kill(resolver.pid, 'SIGKILL'), 50);
  await expect(oldest).rejects.toThrow('worker stopped (SIGKILL)');
  expect(await Promise.all(others)).toEqual(expected.slice(0, 5));
});

it.each([
  ['module', "import { loadScorer, resolveWith } from '@coref/resolver';"],
  ['commonjs', "const { loadScorer, resolveWith } = require('@coref/resolver');"],
])("lets a %s program end without releasing the model's threads", (type, imports) => {
  const [options, text] = [{ model, threads: 2 }, texts[4]].map((value) => JSON.stringify(value));
  const script = `${imports} loadScorer(${options}).then((scorer) => resolveWith(scorer, ${text})).then((result) => console.log(JSON.stringify(result)));`;
  const cwd = fileURLToPath(new URL('../..', import.meta.url));
  const output = execFileSync(process.execPath, [`--input-type=${type}`, '-e', script], { cwd, timeout: 60_000 });
  expect(JSON.parse(output)).toEqual(expected[4]);
});
