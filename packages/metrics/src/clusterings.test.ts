import { documentFromText, InputError } from '@coref/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createDocument } from '../test/create-document.js';
import { confidenceIntervals, score, scoreClusters } from './index.js';

test('plain clusters in any representation score as documents do', () => {
  const clusters = fc.array(fc.array(fc.nat(11), { maxLength: 5 }), { maxLength: 5 });
  const options = fc.record({ singletons: fc.boolean(), reference: fc.constantFrom('conll', 'corefud') });
  const property = fc.property(clusters, clusters, options, (key, response, options) => {
    const expected = score([createDocument(key)], [createDocument(response)], options);
    const convertClusters = (side, toMention) => side.map((indices) => indices.map(toMention));
    const [toPair, toSpan] = [(start) => [start, start], (start) => ({ start, end: start })];
    expect(scoreClusters(convertClusters(key, String), convertClusters(response, String), options)).toEqual(expected);
    expect(score([convertClusters(key, toPair)], [convertClusters(response, toSpan)], options)).toEqual(expected);
  });
  fc.assert(property, { seed: 16, numRuns: 200 });
});

test('resamples plain clusters', () => {
  const key = Array(10).fill([['a', 'b']]);
  expect(confidenceIntervals(key, key, { samples: 10 }).f1.muc).toEqual({ estimate: 1, low: 1, high: 1 });
  expect(() => confidenceIntervals(key, key, { blockWords: 1 })).toThrow('plain clusters have no words');
});

describe('a resolver result', () => {
  const text = '😀 Ann said she lost her keys.';
  const findSpan = (word) => ({ start: text.indexOf(word), end: text.indexOf(word) + word.length, text: word });
  const createResult = (...clusters) => ({
    text,
    clusters: clusters.map((words) => ({ mentions: words.map(findSpan) })),
  });
  const key = {
    ...documentFromText('story', text),
    clusters: [{ mentions: [1, 3, 5].map((start) => ({ start, end: start + 1 })) }],
  };

  test('without an id is paired by index and matched by characters', () => {
    expect(score([key], [createResult(['Ann', 'she', 'her'])]).conll.f1).toBe(1);
    expect(score([key], [createResult(['Ann', 'she', 'he'])]).mentions.precision).toBe(2 / 3);
  });

  test('can be the key, and keeps its input fields out of scoring', () => {
    const result = { ...createResult(['Ann', 'she', 'her']), id: 7, words: [text.split(' ')], sentences: [] };
    expect(score([result], [createResult(['Ann', 'she'])]).muc).toMatchObject({ recall: 0.5, precision: 1 });
  });

  test('distinguishes an implicit mention from its host', () => {
    const [implicit, overt] = [createResult(['Ann', 'lost']), createResult(['Ann', 'lost'])];
    Object.assign(implicit.clusters[0].mentions[1], { kind: 'zero' });
    expect([implicit, overt].map((result) => score([implicit], [result]).muc.f1)).toEqual([1, 0]);
  });

  test('with code point offsets is rejected', () => {
    const result = { text, clusters: [{ mentions: [{ start: 2, end: 5, text: 'Ann' }] }] };
    expect(() => score([key], [result])).toThrow('response[0]: mention "Ann" differs from text.slice(2, 5)');
  });
});

test.each([
  [() => score(createDocument([]), []), 'key: expected an array of documents'],
  [() => score([[[0, 1]]], [[[0, 1]]]), 'key[0][0][0]: expected a string, [start, end] or { start, end } (for one'],
  [() => score([createDocument([])], [[['a']]]), 'key[0]: expected plain clusters'],
  [() => score([[['a']]], []), 'response.length: expected 1'],
  [() => score([{ text: 'a', error: 'failed' }], []), 'key[0].clusters: expected an array of { mentions }'],
  [() => score([null], []), 'key[0].clusters: expected'],
  [() => score([{ text: 'a', clusters: [{ mentions: [{ start: 0, end: 2 }] }] }], []), 'end <= 1, received'],
  [() => scoreClusters([['a']], ['a']), 'response[0]: expected an array of mentions, received "a"'],
])('rejects invalid arguments, case %#', (call, message) => {
  expect(call).toThrow(InputError);
  expect(call).toThrow(message);
});
