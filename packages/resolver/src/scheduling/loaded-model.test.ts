import { describe, expect, test, vi } from 'vitest';
import { createStubScorer } from '#testing/stub-scorer';
import { clusterAt, download, loadScorer, resolveBatch, Resolver, resolveWith } from '../index.js';

const TEXT = 'Ada saw Ada.';

describe('a Resolver with a loaded model', () => {
  test('starts calls in order up to the concurrency, in the calling process', async () => {
    const model = createStubScorer(3);
    const resolver = new Resolver({ model });
    await resolver.resolve('first');
    const texts = Array.from({ length: 5 }, (_, index) => `WAIT ${index}: ${TEXT}`);
    const results = Promise.all(texts.map((text) => resolver.resolve(text)));
    await vi.waitFor(() => expect(model.openedTexts).toEqual(['first', ...texts.slice(0, 3)]));
    expect([resolver.pending, resolver.pid]).toEqual([5, undefined]);
    model.unblock();
    expect(await results).toEqual(await Promise.all(texts.map((text) => resolveWith(model, text))));
  });

  test('starts no document while the running ones have concurrentWords words', async () => {
    const model = Object.assign(createStubScorer(8), { concurrentWords: 5 });
    const resolver = new Resolver({ model });
    await resolver.resolve('first');
    const texts = ['WAIT a b', 'WAIT c d', 'WAIT e f'];
    const results = Promise.all(texts.map((text) => resolver.resolve(text)));
    await vi.waitFor(() => expect(model.openedTexts).toEqual(['first', ...texts.slice(0, 2)]));
    model.unblock();
    expect((await results).map(({ text }) => text)).toEqual(texts);
  });

  test.each([
    [undefined, ['WAIT', TEXT]],
    [false, [TEXT, 'WAIT']],
  ])('with preserveOrder %s settles calls in the order %j', async (preserveOrder, expectedOrder) => {
    const model = createStubScorer(2);
    const resolver = new Resolver({ model, preserveOrder });
    const order = [];
    const calls = ['WAIT', TEXT].map((text) => resolver.resolve(text).then(() => order.push(text)));
    await vi.waitFor(() => expect(model.closedTexts).toEqual([TEXT]));
    model.unblock();
    await Promise.all(calls);
    expect(order).toEqual(expectedOrder);
  });

  test.each([
    [undefined, 2],
    [true, 9],
  ])('with prefetch %s reads %i inputs of a stream for two results', async (prefetch, expectedCount) => {
    let readCount = 0;
    function* generateInputs() {
      for (;;) yield { id: readCount++, text: TEXT };
    }
    const results = new Resolver({ model: createStubScorer(4) }).resolveAll(generateInputs(), { prefetch });
    expect([(await results.next()).value.id, (await results.next()).value.id]).toEqual([0, 1]);
    await vi.waitFor(() => expect(readCount).toBe(expectedCount));
    await results.return();
  });
});

test.each([
  ["options: expected object, received 'fast'", () => new Resolver('fast')],
  ['options: unknown key "modle"; expected one of model, device', () => new Resolver({ modle: 'fast' })],
  [/^model: expected a model name.*received \[\]/, () => new Resolver({ model: [] })],
  [/^model: .*received Promise/, () => new Resolver({ model: Promise.resolve(1) })],
  ["threads: expected number, received '2'", () => new Resolver({ threads: '2' })],
  [/^device: .*received 'gpu'/, () => loadScorer({ device: 'gpu' })],
  ["options: expected object, received 'fast'", () => download('fast')],
  [/^scorer: .*received 'fast'/, () => resolveWith('fast', TEXT)],
  [/^Expected a string.*received undefined/, () => new Resolver().resolve()],
  ['options: expected object, received null', () => new Resolver().resolve(TEXT, null)],
  [/^inputs: .*received 'Ada/, () => new Resolver().resolveAll(TEXT).next()],
  ['prefetch: expected boolean, received 4', () => new Resolver().resolveAll([], { prefetch: 4 }).next()],
  ['writeResults: expected a function, received {}', () => resolveBatch([], {})],
  [/^shard: .*received { index: 3, count: 2 }/, () => resolveBatch([], vi.fn(), { shard: { index: 3, count: 2 } })],
  [/^result: .*received \[\]/, () => clusterAt([], 0)],
  ["offset: expected a number, received '0'", () => clusterAt({ clusters: [] }, '0')],
])('a wrong argument throws an InputError: %s', async (message, callFunction) => {
  const result = (async () => callFunction())();
  await expect(result).rejects.toThrow(message);
  await expect(result).rejects.toMatchObject({ name: 'InputError', code: 'ERR_COREF_INPUT' });
});
