import { expect, test } from 'vitest';
import { compareResponses, confidenceIntervals, score } from '../index.js';
import { createDocument } from '../../test/create-document.js';

/** Documents of two mentions each, linked in the first `correctCount` of them. */
const createCorpus = (count, correctCount = count) =>
  Array.from({ length: count }, (_, index) =>
    createDocument(index < correctCount ? [[0, 1]] : [[0, 2]], `d${index}`, 3),
  );

test('the interval of a proportion matches the binomial interval, and depends only on the seed', () => {
  const [key, response] = [createCorpus(100), createCorpus(100, 50)];
  const { f1, ...rest } = confidenceIntervals(key, response, { samples: 4000 });
  expect(rest).toEqual({ unit: 'document', units: 100, samples: 4000, level: 0.95 });
  expect(f1.conll.estimate).toBe(score(key, response).conll.f1);
  for (const [actual, expected] of [
    [f1.muc.low, 0.4],
    [f1.muc.high, 0.6],
  ])
    expect(Math.abs(actual - expected)).toBeLessThan(0.011);
  const computeIntervals = (seed) => confidenceIntervals(key, response, { samples: 20, seed });
  expect(computeIntervals(1)).toEqual(computeIntervals(1));
  expect(computeIntervals(1)).not.toEqual(computeIntervals(2));
});

test("p equals the sign test's when each document scores 0 or 1", () => {
  const { f1 } = compareResponses(createCorpus(12), createCorpus(12, 4), createCorpus(12, 9));
  expect(f1.muc).toEqual({ first: expect.closeTo(4 / 12), second: 9 / 12, p: expect.closeTo(2 / 2 ** 5, 2) });
  expect(compareResponses(createCorpus(12), createCorpus(12, 4), createCorpus(12, 4), { samples: 50 }).f1.conll.p).toBe(
    1,
  );
});

test('rejects fewer than ten units', () => {
  expect(() => confidenceIntervals(createCorpus(9), createCorpus(9))).toThrow(
    'at least 10 documents and the key has 9',
  );
  expect(() => compareResponses(createCorpus(3), createCorpus(3), createCorpus(3), { blockWords: 1 })).toThrow(
    'at least 10 blocks and the key has 9',
  );
});

test('splits a long document into independently scored blocks', () => {
  const pairs = Array.from({ length: 10 }, (_, block) => [4 * block, 4 * block + 1]);
  const [key, response] = [[pairs.flat()], pairs].map((clusters) => [createDocument(clusters, 'book', 41)]);
  const intervals = confidenceIntervals(key, response, { blockWords: 4, samples: 10 });
  expect(intervals).toMatchObject({ unit: 'block', units: 10, f1: { muc: { estimate: 1, low: 1 } } });
});
