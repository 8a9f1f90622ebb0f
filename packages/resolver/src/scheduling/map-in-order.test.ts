import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapInOrder } from './map-in-order.js';

test('yields every result in order within its window, whatever the timing', async () => {
  const property = fc.asyncProperty(
    fc.scheduler(),
    fc.nat(12),
    fc.integer({ min: 1, max: 5 }),
    async (scheduler, count, size) => {
      const results = [];
      async function* generateItems() {
        for (let index = 0; index < count; index++) {
          expect(index - results.length).toBeLessThan(size);
          yield await scheduler.schedule(Promise.resolve(index));
        }
      }
      async function collectResults() {
        const mapItem = (index) => scheduler.schedule(Promise.resolve(2 * index));
        for await (const result of mapInOrder(generateItems(), mapItem, () => size)) results.push(result);
      }
      await scheduler.waitFor(collectResults());
      expect(results).toEqual(Array.from({ length: count }, (_, index) => 2 * index));
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 100 });
});

test('yields a result and returns while the producer is idle', async () => {
  const items = new PassThrough({ objectMode: true });
  const results = mapInOrder(
    items,
    async (item) => item + 1,
    () => 8,
  );
  for (const item of [1, 2]) {
    items.write(item);
    expect((await results.next()).value).toBe(item + 1);
  }
  expect((await results.return()).done).toBe(true);
});

test("throws the producer's error after the earlier results", async () => {
  function* generateItems() {
    yield 1;
    throw new Error('read failed');
  }
  const results = mapInOrder(
    generateItems(),
    async (item) => item,
    () => 8,
  );
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow('read failed');
});
