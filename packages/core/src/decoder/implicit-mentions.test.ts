import { expect, it } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { documentFromWords } from '../document/document-from-words.js';
import { compareSpans, getSpanKey } from '../document/spans.js';
import { listCandidates, splitIntoBlocks } from './blocks.js';
import { decode } from './decode.js';

const document = {
  ...documentFromWords('', [
    ['Ana', 'saw', 'Omar', '.'],
    ['greeted-him', 'and', 'left', '.'],
  ]),
  clusters: [
    [
      { start: 0, end: 1 },
      { start: 4, end: 5, kind: 'zero' },
      { start: 6, end: 7, kind: 'zero' },
    ],
    [
      { start: 2, end: 3 },
      { start: 4, end: 5, kind: 'attached' },
    ],
    [{ start: 4, end: 5 }],
  ].map((mentions) => ({ mentions })),
};
const createGoldScorer = (implicitKinds) =>
  createRuleScorer(createNoisyGoldRules(0, 0), { implicitKinds, spansPerWord: 1 });
const decodeKeys = async (scorer, options) =>
  (await decode(scorer, document, options)).map(({ mentions }) => mentions.map(getSpanKey));
const OVERT_KEYS = [['0-1'], ['2-3'], ['4-5']];

it('lists implicit candidates in document order', () => {
  const candidates = listCandidates([...splitIntoBlocks(document, 400)][0], 2, ['attached', 'zero']);
  expect(candidates.slice(0, 5).map(getSpanKey)).toEqual(['0-1-zero', '0-1', '0-2', '0-1-attached', '1-2-zero']);
  expect(candidates.toSorted(compareSpans)).toEqual(candidates);
});

it.each([4, 400])('separates three mentions of one host word, in blocks of %i words', async (blockWords) => {
  expect(await decodeKeys(createGoldScorer(['zero', 'attached']), { blockWords })).toEqual([
    ['0-1', '4-5-zero', '6-7-zero'],
    ['2-3', '4-5-attached'],
    ['4-5'],
  ]);
});

it("narrows the scorer's kinds by the implicitKinds option, and never widens them", async () => {
  expect(await decodeKeys(createGoldScorer(['zero', 'attached']), { implicitKinds: [] })).toEqual(OVERT_KEYS);
  expect(await decodeKeys(createGoldScorer(undefined), { implicitKinds: ['zero'] })).toEqual(OVERT_KEYS);
  expect(await decodeKeys(createGoldScorer(['zero', 'attached']), { implicitKinds: ['attached'] })).toEqual([
    ['0-1'],
    ['2-3', '4-5-attached'],
    ['4-5'],
  ]);
  await expect(decodeKeys(createGoldScorer([]), { implicitKinds: ['zeros'] })).rejects.toThrow('received ["zeros"]');
});

it('links given implicit mentions, and skips those of a kind that the scorer lacks', async () => {
  const mentions = document.clusters.flatMap((cluster) => cluster.mentions);
  expect(await decodeKeys(createGoldScorer(['zero']), { mentions })).toEqual([
    ['0-1', '4-5-zero', '6-7-zero'],
    ['2-3'],
    ['4-5'],
  ]);
});
