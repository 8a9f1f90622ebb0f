import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { documentFromWords } from '../document/document-from-words.js';
import { decode } from './decode.js';
import { areCrossing, selectTopKIndices } from './pruning.js';
import { createRecurringNameLookup } from './recurring-names.js';

const listSpans = (clusters) => clusters.map(({ mentions }) => mentions.map(({ start, end }) => [start, end]));
const createDocument = (line) => documentFromWords('', [line.split(' ')]);
const singleWordRules = { mention: ({ start, end }) => (end - start === 1 ? 5 : -5) };
const sameText = {
  ...singleWordRules,
  pair: (a, b, { words }) => (words[a.start].text === words[b.start].text ? 5 : -5),
};

it('recovers the gold clusters from gold scores, for any block size and K', async () => {
  const property = fc.asyncProperty(
    fc.nat(),
    fc.integer({ min: 10, max: 60 }),
    fc.constantFrom(1, 3, null),
    async (seed, blockWords, antecedents) => {
      const [document] = createTinyCorpus(1, seed, 20);
      const clusters = await decode(createRuleScorer(createNoisyGoldRules(0, 0)), document, {
        blockWords,
        antecedents,
      });
      expect(listSpans(clusters)).toEqual(listSpans(document.clusters));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it('returns ordered, distinct, non-crossing mentions for any scores', async () => {
  const property = fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 12 }), async (seed, blockWords) => {
    const clusters = await decode(
      createRuleScorer(createNoisyGoldRules(seed, 6), { antecedents: 2, link: 'entity' }),
      createTinyCorpus(1, seed)[0],
      { blockWords },
    );
    const mentions = clusters.flatMap((cluster) => cluster.mentions);
    expect(new Set(listSpans(clusters).flat().map(String)).size).toBe(mentions.length);
    expect(mentions.some((a) => mentions.some((b) => areCrossing(a, b)))).toBe(false);
    expect(mentions.every(({ confidence }) => confidence > 0 && confidence <= 1)).toBe(true);
  });
  await fc.assert(property, { seed: 2, numRuns: 50 });
});

describe('pruning', () => {
  it('matches a stable sort', () => {
    const property = fc.property(
      fc.array(fc.integer({ min: -3, max: 3 })),
      fc.integer({ min: 1, max: 12 }),
      (scores, count) => {
        const sorted = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, count);
        expect(selectTopKIndices(Float32Array.from(scores), count)).toEqual(sorted);
        expect(selectTopKIndices(Float32Array.from(scores), count, 0)).toEqual(sorted.filter((i) => scores[i] > 0));
      },
    );
    fc.assert(property, { seed: 3 });
  });

  it('keeps the top λn even below zero, or only the positive ones up to the cap', async () => {
    const createShiftedScorer = (shift) =>
      createRuleScorer({ mention: ({ start, end }) => (end - start > 1 ? -99 : start + shift), pair: () => -1 });
    const decodeStarts = async (...args) =>
      listSpans(await decode(args[0], createDocument('a b c d e f g h i j'), args[1])).map(([[start]]) => start);
    expect(await decodeStarts(createShiftedScorer(-20), { pruning: 'top', spansPerWord: 0.3 })).toEqual([7, 8, 9]);
    expect(await decodeStarts(createShiftedScorer(-7))).toEqual([8, 9]);
    expect(await decodeStarts(createShiftedScorer(1))).toEqual([5, 6, 7, 8, 9]);
    expect(await decodeStarts(createShiftedScorer(1), { singletons: false })).toEqual([]);
  });
});

describe('linking', () => {
  // The last word gives each of the first two, which corefer, a weight of 2, and the third a weight of 3.
  const weights = { '1,0': 99, '3,0': 2, '3,1': 2, '3,2': 3 };
  const scorer = createRuleScorer(
    { ...singleWordRules, pair: (a, b) => Math.log(weights[[a.start, b.start].join()] ?? 1e-9) },
    { spansPerWord: 1 },
  );
  const decodeStarts = async (options) =>
    (await decode(scorer, createDocument('a b c d'), options)).map(({ mentions }) =>
      mentions.map(({ start }) => start),
    );

  it('follows the best antecedent, or the entity with the most probability', async () => {
    expect(await decodeStarts({ link: 'antecedent' })).toEqual([
      [0, 1],
      [2, 3],
    ]);
    expect(await decodeStarts({ link: 'entity' })).toEqual([[0, 1, 3], [2]]);
    expect(
      (await decode(scorer, createDocument('a b c d'), { link: 'entity' }))[0].mentions[2].linkConfidence,
    ).toBeCloseTo(4 / 8);
  });

  it('makes no link below the threshold', async () => {
    expect(await decodeStarts({ link: 'entity', threshold: 0.6 })).toEqual([[0, 1], [2], [3]]);
  });

  it('merges equal identifiers and never different ones', async () => {
    const mentions = [
      [0, 'x'],
      [1, 'y'],
      [2, undefined],
      [3, 'x'],
    ].map(([start, entity]) => ({ start, end: start + 1, entity }));
    const clusters = await decode(createRuleScorer(sameText), createDocument('a a a b'), { mentions });
    expect(clusters.map(({ id }) => id)).toEqual(['x', 'y']);
    expect(listSpans(clusters)).toEqual([
      [
        [0, 1],
        [2, 3],
        [3, 4],
      ],
      [[1, 2]],
    ]);
  });
});

it('retains a bounded number of spans, and an entity rejoins its cluster after thousands of words', async () => {
  const filler = Array.from({ length: 3000 }, (_, i) => `w${i}`);
  const inner = createRuleScorer(sameText, { spansPerWord: 1, antecedents: 2 });
  let maxSpanCount = 0;
  const spyScorer = {
    ...inner,
    open(document) {
      const handle = inner.open(document);
      return {
        ...handle,
        hold: (spans, count) => ((maxSpanCount = Math.max(maxSpanCount, spans.length)), handle.hold(spans, count)),
      };
    },
  };
  const document = createDocument([...Array(30).fill('Ada'), ...filler, 'Ada'].join(' '));
  const clusters = await decode(spyScorer, document, {
    singletons: false,
    blockWords: 40,
    memory: { recent: 20, perEntity: 2, older: 30 },
  });
  expect(clusters.map(({ mentions }) => mentions.length)).toEqual([31]);
  expect(maxSpanCount).toBe(90);
});

it('by default retains an entity with one mention, after 1,500 others', async () => {
  const words = ['Ada', ...Array.from({ length: 1500 }, (_, i) => `w${i}`), 'Ada'];
  const scorer = createRuleScorer(sameText, { spansPerWord: 1, antecedents: 2, maxSpanWidth: 1 });
  expect(listSpans(await decode(scorer, createDocument(words.join(' ')), { singletons: false }))).toEqual([
    [
      [0, 1],
      [1501, 1502],
    ],
  ]);
});

describe('a recurring name', () => {
  const scorer = createRuleScorer(sameText, { spansPerWord: 1, antecedents: 2, maxSpanWidth: 1 });
  const createFiller = (count, prefix = 'W') => Array.from({ length: count }, (_, i) => `${prefix}${i}`).join(' ');
  const decodeClusterSizes = async (line, options, activeScorer = scorer) =>
    (await decode(activeScorer, createDocument(line), { singletons: false, ...options })).map(
      ({ mentions }) => mentions.length,
    );

  it('by default rejoins after more other names than the decoder retains', async () => {
    const clusters = await decode(scorer, createDocument(`Ada stone ${createFiller(2500)} Ada stone`), {
      singletons: false,
    });
    expect(clusters.map(({ mentions }) => mentions.map(({ start }) => start))).toEqual([[0, 2502]]);
  });

  it("is retained when it is neither its entity's first span nor one of the latest", async () => {
    const chain = { ...singleWordRules, pair: (a, b, text) => (a.start < 5 ? 5 : sameText.pair(a, b, text)) };
    const line = `someone Ada she her she ${createFiller(40)} Ada`;
    const decodeWithNameLimit = (names) =>
      decodeClusterSizes(
        line,
        { blockWords: 10, memory: { recent: 5, perEntity: 3, older: 100, names } },
        createRuleScorer(chain, scorer.decoding),
      );
    expect([await decodeWithNameLimit(1), await decodeWithNameLimit(undefined)]).toEqual([[6], [5]]);
  });

  it('rejoins at any position, within the memory limit', async () => {
    const property = fc.asyncProperty(fc.array(fc.nat(60), { minLength: 1, maxLength: 12 }), async (gaps) => {
      let maxSpanCount = 0;
      const spyScorer = {
        ...scorer,
        async open(...args) {
          const handle = await scorer.open(...args);
          const hold = (spans, count) => (
            (maxSpanCount = Math.max(maxSpanCount, spans.length - count)),
            handle.hold(spans, count)
          );
          return { ...handle, hold };
        },
      };
      const line = gaps.map((gap, i) => `Name${i % 3} ${createFiller(gap + 1, `w${i}x`)}`).join(' ');
      const memory = { recent: 2, perEntity: 1, older: 4, names: 3 };
      const uses = [0, 1, 2].map((name) => gaps.filter((_, i) => i % 3 === name).length);
      expect(await decodeClusterSizes(line, { blockWords: 10, memory }, spyScorer)).toEqual(
        uses.filter((count) => count > 1),
      );
      expect(maxSpanCount).toBeLessThanOrEqual(6);
    });
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  it('is the last one or two capitalised words of a span, in any case and normal form', () => {
    const findRecurringName = createRecurringNameLookup(
      createDocument('to Inés Sosa and Ana Sosa , of Lima . Then INE\u0301S SOSA left Lima'),
    );
    const spans = [
      [0, 3],
      [2, 3],
      [4, 6],
      [7, 9],
      [7, 8],
    ];
    expect(spans.map(([start, end]) => findRecurringName({ start, end }, 10))).toEqual([
      'inés sosa',
      'sosa',
      undefined,
      'lima',
      undefined,
    ]);
    expect(findRecurringName({ start: 0, end: 3 }, 13)).toBeUndefined();
  });
});

it('closes the scorer and rejects on invalid scores or an aborted signal', async () => {
  let closeCount = 0;
  const createBrokenScorer = (mentionScores) => ({
    ...createRuleScorer(sameText),
    open: () => ({ mentionScores, close: () => closeCount++ }),
  });
  await expect(
    decode(
      createBrokenScorer(async () => new Float32Array(1)),
      createDocument('a b'),
    ),
  ).rejects.toThrow('1 mention scores; expected 3');
  await expect(
    decode(
      createBrokenScorer(async () => Float32Array.of(NaN)),
      createDocument('a'),
    ),
  ).rejects.toThrow('NaN at index 0 of the mention scores');
  await expect(decode(createBrokenScorer(), createDocument('a'), { signal: AbortSignal.abort() })).rejects.toThrow(
    'aborted',
  );
  expect(closeCount).toBe(3);
});
