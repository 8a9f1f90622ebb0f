import { documentFromWords } from '@coref/core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { METRICS, score, scoreDocuments } from './index.js';
import { createDocument } from '../test/create-document.js';

const scoreDocument = (key, response, options) => score([createDocument(key)], [createDocument(response)], options);
const createScoreMatcher = (recall, precision) => ({
  recall: expect.closeTo(recall, 12),
  precision: expect.closeTo(precision, 12),
});

test('the worked example of Pradhan et al. (2014)', () => {
  const report = scoreDocument(
    [
      [0, 1, 2],
      [3, 4, 5, 6],
    ],
    [
      [0, 1],
      [2, 3],
      [5, 6, 7, 8],
    ],
  );
  expect(report).toMatchObject({
    mentions: createScoreMatcher(6 / 7, 6 / 8),
    muc: createScoreMatcher(2 / 5, 2 / 5),
    bcub: createScoreMatcher(35 / 12 / 7, 4 / 8),
    ceafm: createScoreMatcher(4 / 7, 4 / 8),
    ceafe: createScoreMatcher(1.3 / 2, 1.3 / 3),
    blanc: createScoreMatcher((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    lea: createScoreMatcher((1 + 4 / 6) / 7, (2 + 4 / 6) / 8),
  });
  expect(report.conll.f1).toBeCloseTo((0.4 + 5 / 11 + 0.52) / 3, 12);
});

test('sums over documents before dividing, and scores each too', () => {
  const key = [createDocument([[0, 1]], 'a'), createDocument([[0, 1, 2, 3]], 'b')];
  const { total, documents } = scoreDocuments(key, [createDocument([], 'b'), key[0]]);
  expect(total.muc.recall).toBe(1 / 4);
  expect(documents.map(({ id, muc }) => [id, muc.recall])).toEqual([
    ['a', 1],
    ['b', 0],
  ]);
});

test('drops singletons from both sides with singletons: false', () => {
  expect(scoreDocument([[0, 1], [2]], [[0, 1], [3]]).mentions).toMatchObject(createScoreMatcher(2 / 3, 2 / 3));
  expect(scoreDocument([[0, 1], [2]], [[0, 1], [3]], { singletons: false }).conll.f1).toBe(1);
});

test('each reference has its own rule for a missing link class and for duplicates', () => {
  const scoreWithEachReference = (key, response) =>
    ['conll', 'corefud'].map((reference) => scoreDocument(key, response, { reference }));
  expect(scoreWithEachReference([[0, 1, 2]], [[0, 1], [2]]).map(({ blanc }) => blanc.f1)).toEqual([0.5, 0.25]);
  expect(scoreWithEachReference([[0, 1]], [[0, 1], [1]]).map(({ ceafm }) => ceafm.precision)).toEqual([1, 2 / 3]);
});

describe('matching', () => {
  const createMention = (start, end, head) => ({ start, end, head });
  const getMentionRecall = (mention, match) =>
    scoreDocument([[createMention(1, 5, 2)]], [[mention]], { match }).mentions.recall;

  test.each([
    [createMention(1, 5, 2), [1, 1, 1]],
    [createMention(1, 5, 3), [1, 0, 1]],
    [createMention(2, 4, 2), [0, 1, 1]],
    [createMention(0, 3, 2), [0, 1, 0]],
    [createMention(3, 5, 3), [0, 0, 0]],
    [{ ...createMention(1, 5, 2), nodes: [1, 2, 4] }, [0, 1, 1]],
  ])('%j under exact, head and partial matching', (mention, expected) => {
    expect(['exact', 'head', 'partial'].map((match) => getMentionRecall(mention, match))).toEqual(expected);
  });

  test("a prediction's head comes from the key's tree", () => {
    const key = { ...createDocument([[createMention(1, 5, 2)]]), parents: [2, 2, -1, 2, 2] };
    expect(score([key], [createDocument([[createMention(0, 3)]])], { match: 'head' }).mentions.f1).toBe(1);
  });

  test('rejects head matching if the key has no heads', () => {
    expect(() => scoreDocument([[0]], [[0]], { match: 'head' })).toThrow('requires a key with mention heads');
  });

  test('pairs zeros by their dependencies, or by position', () => {
    const createZeroDocument = (position, parent) => ({
      ...createDocument([[0, { start: 3, end: 3, nodes: [position], head: position }]]),
      emptyNodes: [{ position, sentence: 2, dependencies: parent ? [{ parent, relation: 'nsubj' }] : [] }],
    });
    const getMucF1 = (response, zeros) => score([createZeroDocument(2.1, '1')], [response], { zeros }).muc.f1;
    expect([getMucF1(createZeroDocument(2.2, '1')), getMucF1(createZeroDocument(2.2, '1'), 'linear')]).toEqual([1, 0]);
    expect([getMucF1(createZeroDocument(2.2, '2')), getMucF1(createZeroDocument(2.1))]).toEqual([0, 1]);
  });

  test('uses character offsets when tokenizations differ', () => {
    const createTokenizedDocument = (words, ...spans) => ({
      ...documentFromWords('d', [words]),
      clusters: [{ mentions: spans.map(([start, end]) => ({ start, end })) }],
    });
    const key = createTokenizedDocument(['Ann', "'s", 'New York', 'flat'], [0, 1], [2, 3], [0, 4]);
    const response = createTokenizedDocument(["Ann's", 'New', 'York', 'flat'], [0, 1], [1, 3], [0, 4], [2, 3]);
    const notes = [];
    expect(score([key], [response], { onNote: (note) => notes.push(note) }).mentions).toMatchObject(
      createScoreMatcher(2 / 3, 2 / 4),
    );
    expect(notes).toEqual([expect.stringContaining('matched by their characters')]);
  });

  test('uses the text for multiword tokens', () => {
    const response = { ...documentFromWords('d', [['del', 'rey']]), clusters: [{ mentions: [{ start: 0, end: 2 }] }] };
    const [del, rey] = response.words;
    const key = {
      ...response,
      words: [{ ...del, text: 'de' }, { ...del, text: 'el' }, rey],
      clusters: [{ mentions: [{ start: 1, end: 3 }] }],
    };
    expect(score([key], [response]).mentions.f1).toBe(1);
  });
});

describe('a mismatched response', () => {
  const [a, b] = ['a', 'b'].map((id) => createDocument([[0, 1]], id));
  const replaceWords = (count) => ({
    ...a,
    text: 'other',
    words: a.words.map((word, i) => (i < count ? { ...word, text: 'x' } : word)),
  });

  test.each([
    [[a, b], [a], `the response lacks 1 of the key's documents: "b"`, 0.5],
    [[a], [a, b], `the key lacks 1 of the response's documents: "b"`, 1],
    [[a], [replaceWords(1)], 'in "a", word 1 is "w0" in the key and "x" in the response; 1 of 12 words differ', 1],
  ])('throws unless onMismatch is set: %#', (key, response, message, recall) => {
    expect(() => score(key, response)).toThrow(message);
    const messages = [];
    expect(score(key, response, { onMismatch: (text) => messages.push(text) }).muc.recall).toBe(recall);
    expect(messages).toEqual([message]);
  });

  test.each([
    [[a], [b], "has none of the key's documents"],
    [[], [a], 'the key has no documents'],
    [[a], [a, a], 'the response has 2 documents with the id "a"'],
    [[a], [replaceWords(7)], '7 of 12 words differ'],
    [[a], [createDocument([], 'a', 11)], 'word 12 is "w11" in the key and missing in the response'],
    [[a], [createDocument([[12]], 'a')], 'Mention [12, 13) is out of range'],
  ])('throws even with onMismatch if the corpora are incomparable: %#', (key, response, message) => {
    expect(() => score(key, response, { onMismatch() {} })).toThrow(message);
  });

  test.each([
    ['x/y', 'x/y_0'],
    ['x/y_part1', 'x:y_001'],
  ])('pairs the id %s with %s', (keyId, id) => {
    expect(score([{ ...a, id: keyId }], [{ ...a, id }]).conll.f1).toBe(1);
  });
});

describe('properties', () => {
  const settings = { seed: 5, numRuns: 300 };
  const partition = fc
    .array(fc.option(fc.nat(4)), { minLength: 12, maxLength: 12 })
    .map((labels) =>
      [0, 1, 2, 3, 4].map((label) => [...labels.keys()].filter((i) => labels[i] === label)).filter((c) => c.length),
    );

  test('precision and recall swap with the arguments', () => {
    const property = fc.property(partition, partition, fc.boolean(), (a, b, singletons) => {
      // The Perl scorer's BLANC looks only at the key for a missing class, so it is not symmetric.
      const options = { singletons, reference: 'corefud' };
      const [forward, backward] = [scoreDocument(a, b, options), scoreDocument(b, a, options)];
      for (const name of METRICS)
        expect(forward[name]).toMatchObject(createScoreMatcher(backward[name].precision, backward[name].recall));
    });
    fc.assert(property, settings);
  });

  test('scores are invariant to ids and order, and to the reference if there are no duplicates', () => {
    const property = fc.property(partition, partition, partition, partition, (a, b, c, d) => {
      const [key, response] = [
        [createDocument(a, 'x'), createDocument(c, 'y')],
        [createDocument(b, 'x'), createDocument(d, 'y')],
      ];
      const reorderClusters = (documents) =>
        documents.toReversed().map((document) => ({
          ...document,
          id: `new ${document.id}`,
          clusters: document.clusters
            .toReversed()
            .map(({ mentions }, id) => ({ id: `e${id}`, mentions: mentions.toReversed() })),
        }));
      const [plain, changed] = [score(key, response), score(reorderClusters(key), reorderClusters(response).reverse())];
      const corefud = score(key, response, { reference: 'corefud' });
      for (const name of METRICS) {
        expect(changed[name]).toMatchObject(createScoreMatcher(plain[name].recall, plain[name].precision));
        if (name !== 'blanc') expect(corefud[name].f1).toBeCloseTo(plain[name].f1, 12);
      }
    });
    fc.assert(property, settings);
  });
});
