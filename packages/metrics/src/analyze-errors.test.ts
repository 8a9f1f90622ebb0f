import { documentFromWords } from '@coref/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDocument } from '../test/create-document.js';
import { analyzeErrors, score } from './index.js';

test('classifies entities and counts each error type', () => {
  const key = createDocument([[0, 1], [2], [3], [4, 5], [6]]);
  const response = createDocument([[], [0], [1, 9], [2, 3], [7], [6]]);
  const { totals, documents } = analyzeErrors([key], [response]);
  expect(totals).toEqual({
    entities: { missed: 1, spurious: 1, split: 1, merged: 1 },
    mentions: { missed: 2, spurious: 2 },
  });
  expect(documents[0].key.map(({ error }) => error)).toEqual(['split', undefined, undefined, 'missed', undefined]);
  expect(documents[0].key[0].overlaps.map(({ index }) => index)).toEqual([1, 2]);
  expect(documents[0].response[1]).toMatchObject({
    index: 2,
    mentions: [
      { text: 'w1', start: 3, end: 5, matched: true },
      { text: 'w9', matched: false },
    ],
  });
});

test('agrees with mention recall and precision under every matching rule', () => {
  const mention = fc.tuple(fc.nat(8), fc.nat(2), fc.nat(2)).map(([start, width, head]) => ({
    start,
    end: start + width + 1,
    head: start + Math.min(head, width),
  }));
  const document = fc
    .uniqueArray(fc.tuple(mention, fc.nat(3)), { selector: ([{ start, end }]) => `${start}-${end}` })
    .map((items) => [0, 1, 2, 3].map((label) => items.filter((item) => item[1] === label).map(([span]) => span)))
    .map((clusters) => createDocument(clusters));
  const options = fc.record({ match: fc.constantFrom('exact', 'head', 'partial'), singletons: fc.boolean() });
  const property = fc.property(document, document, options, (key, response, options) => {
    const [analysis] = analyzeErrors([key], [response], options).documents;
    const [recall, precision] = [analysis.key, analysis.response].map((entities) => {
      const mentions = entities.flatMap(({ mentions }) => mentions);
      return mentions.filter(({ matched }) => matched).length / (mentions.length || 1);
    });
    expect(score([key], [response], options).mentions).toMatchObject({ recall, precision });
    expect(analyzeErrors([key], [key], options).totals.entities).toEqual({
      missed: 0,
      spurious: 0,
      split: 0,
      merged: 0,
    });
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

test("gives a mention that splits a key word its offsets in the key's text", () => {
  const key = documentFromWords('d', [['In', 'New York', "Ann's", 'flat']]);
  const mentions = [
    { start: 2, end: 4 },
    { start: 1, end: 2 },
  ];
  const response = {
    ...documentFromWords('d', [['In', 'New', 'York', 'Ann', "'s", 'flat']]),
    clusters: [{ mentions }],
  };
  expect(analyzeErrors([key], [response]).documents[0].response[0].mentions).toMatchObject([
    { text: 'New', matched: false },
    { text: 'York Ann', matched: false },
  ]);
});
