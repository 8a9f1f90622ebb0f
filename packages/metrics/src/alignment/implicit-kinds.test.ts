import { documentFromWords, type Document, type Mention } from '@coref/core';
import { describe, expect, test } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { evaluate, predict, score } from '../index.js';
import { createDocument } from '../../test/create-document.js';

const createZero = (start: number): Mention => ({ start, end: start + 1, kind: 'zero' });
const createAttached = (start: number): Mention => ({ start, end: start + 1, kind: 'attached' });

test.each(['exact', 'head', 'partial'] as const)('%s matching requires the same host and kind', (match) => {
  const key = { ...createDocument([[createZero(1), createAttached(2), 3]]), parents: Array(12).fill(-1) };
  const getRecall = (mention: Mention | number) =>
    score([key], [createDocument([[mention]])], { match }).mentions.recall;
  expect([createZero(1), createAttached(2), createAttached(1), createZero(2), createZero(3), 1].map(getRecall)).toEqual(
    [1 / 3, 1 / 3, 0, 0, 0, 0],
  );
});

test('drops the kinds that no document of the key marks, before singletons', () => {
  const key = [createDocument([[0, 1]], 'a'), createDocument([[0, createZero(1)]], 'b')];
  const withAttached = [
    createDocument(
      [
        [0, 1],
        [5, createAttached(6)],
      ],
      'a',
    ),
    key[1],
  ];
  expect(score(key, withAttached, { singletons: false }).conll.f1).toBe(1);
  expect(score(key, withAttached).mentions.precision).toBe(4 / 5);
  expect(score(key, [createDocument([[0, 1, createZero(2)]], 'a'), key[1]]).mentions.precision).toBe(4 / 5);
});

test('implicit: false scores overt mentions alone', () => {
  const [key, response] = [[createDocument([[0, 1, createZero(2)]])], [createDocument([[0, 1, createZero(3)]])]];
  expect(score(key, response).mentions.f1).toBeCloseTo(2 / 3);
  expect(score(key, response, { implicit: false }).conll.f1).toBe(1);
});

test('matches hosts by their characters when the words differ', () => {
  const key = { ...documentFromWords('d', [['a', 'b', 'fer-ho']]), clusters: [{ mentions: [createAttached(2)] }] };
  const response = { ...documentFromWords('d', [['ab', 'fer', '-ho']]), clusters: [{ mentions: [createAttached(1)] }] };
  expect(score([key], [response]).mentions.f1).toBe(1);
});

describe('a CorefUD key', () => {
  const position = 1 + 1 / 2048;
  const key: Document = {
    ...documentFromWords('d', [['Anna', 'calla', 'va', 'fer', 'ho']]),
    parents: [1, -1, 3, 1, 3],
    auxiliaries: [{ word: 2, finite: true }],
    multiwordTokens: [{ start: 3, end: 5, text: 'fer-ho', tags: ['VERB', 'PRON'] }],
    emptyNodes: [{ position, sentence: 0, dependencies: [{ parent: '4', relation: 'nsubj' }] }],
    clusters: [
      {
        mentions: [
          { start: 0, end: 1 },
          { start: 2, end: 2, head: position, nodes: [position] },
        ],
      },
      {
        mentions: [
          { start: 1, end: 2 },
          { start: 4, end: 5 },
        ],
      },
    ],
  };
  const createResponse = (subject: Mention): Document => ({
    ...documentFromWords('d', [['Anna', 'calla', 'va', 'fer', 'ho']]),
    clusters: [{ mentions: [{ start: 0, end: 1 }, subject] }, { mentions: [{ start: 1, end: 2 }, createAttached(3)] }],
  });

  test('pairs a zero on the auxiliary or on its parent with the empty node', () => {
    const getF1 = (host: number) => score([key], [createResponse(createZero(host))], { match: 'head' }).mentions.f1;
    expect([2, 3, 1].map(getF1)).toEqual([1, 1, 0.75]);
  });

  test('pairs a zero with an empty node that depends on the copula itself', () => {
    const emptyNodes = [{ position, sentence: 0, dependencies: [{ parent: '3', relation: 'nsubj' }] }];
    expect(score([{ ...key, emptyNodes }], [createResponse(createZero(2))]).conll.f1).toBe(1);
  });

  test('loses its empty nodes and pronoun parts with implicit: false', () => {
    expect(score([key], [createResponse(createZero(1))], { implicit: false }).mentions.f1).toBe(1);
  });

  test('reaches the scorer as surface words, with implicit gold mentions', async () => {
    const texts = new Set<string>();
    const rules = createNoisyGoldRules(1, 0);
    const scorer = createRuleScorer(
      {
        mention: () => -1,
        pair(anaphor, antecedent, document) {
          texts.add(document.words.map(({ text }) => text).join(' '));
          return rules.pair(anaphor, antecedent, document);
        },
      },
      { implicitKinds: ['zero', 'attached'] },
    );
    const [predicted] = await predict(scorer, [key], { goldMentions: true });
    expect([...texts]).toEqual(['Anna calla va fer-ho']);
    expect(predicted.words).toBe(key.words);
    expect((await evaluate(scorer, [key], { goldMentions: true })).conll.f1).toBe(1);
  });
});
