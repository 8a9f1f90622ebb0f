import { documentFromText } from '@coref/core';
import { expect, it } from 'vitest';
import { splitCorpus } from './split-corpus.js';

const createCorpus = (count) => Array.from({ length: count }, (_, i) => documentFromText(`Page ${i}`, ''));

async function splitIds(documents, options?) {
  const ids = { train: [], dev: [], test: [] };
  for await (const { split, document } of splitCorpus(documents, options)) ids[split].push(document.id);
  return ids;
}

it.each([
  [3000, {}, [2500, 250, 250]],
  [100, {}, [80, 10, 10]],
  [100, { dev: 30, test: 0 }, [70, 30, 0]],
  [5, { dev: 3, test: 3 }, [0, 3, 2]],
])('puts each of %i documents in one split with %j', async (count, options, sizes) => {
  const splits = Object.values(await splitIds(createCorpus(count), options));
  expect(splits.map((ids) => ids.length)).toEqual(sizes);
  expect(new Set(splits.flat()).size).toBe(count);
});

it('samples uniformly, by seed and independently of the order', async () => {
  const documents = createCorpus(3000);
  const { dev } = await splitIds(documents, { seed: 1 });
  expect((await splitIds(documents.toReversed(), { seed: 1 })).dev).toEqual(dev);
  expect((await splitIds(documents, { seed: 2 })).dev.filter((id) => dev.includes(id)).length).toBeLessThan(50);
  const firstHalfShare = dev.filter((id) => Number(id.slice(5)) < 1500).length / dev.length;
  expect(Math.abs(firstHalfShare - 0.5)).toBeLessThan(0.1);
});

it('rejects a negative split size', async () => {
  await expect(splitIds(createCorpus(3), { dev: -1 })).rejects.toThrow(
    'dev: expected an integer of at least 0, received -1',
  );
});
