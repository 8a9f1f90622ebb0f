import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { toSegmentScorer } from './block-scorer.js';
import { decode } from './decode.js';

/** A scorer with segments of `blockCount` blocks, and the counts of its calls. */
function createBatchedScorer(rules, blockCount, decoding) {
  const scorer = createRuleScorer(rules, decoding);
  const counts = { segments: 0, rankings: 0 };
  const open = (document, request) => {
    const blockScorer = toSegmentScorer(scorer.open(document), request);
    return {
      blockCount,
      async selectMentions(blocks) {
        counts.segments++;
        return (await Promise.all(blocks.map((block) => blockScorer.selectMentions([block], [])))).flat();
      },
      async rankAntecedents(spans, anaphorCount, antecedentCount) {
        counts.rankings++;
        const width = Math.min(antecedentCount ?? Infinity, spans.length - 1);
        const rows = spans.slice(-anaphorCount).flatMap((anaphor) => {
          const row = spans
            .slice(0, spans.indexOf(anaphor))
            .map((antecedent, index) => ({ index, score: Math.fround(rules.pair(anaphor, antecedent, document)) }))
            .sort((a, b) => b.score - a.score);
          return Array.from({ length: width }, (_, k) => row[k] ?? { index: -1, score: 0 });
        });
        const indices = Int32Array.from(rows, ({ index }) => index);
        return { width, indices, scores: Float32Array.from(rows, ({ score }) => score) };
      },
    };
  };
  return { counts, batched: { ...scorer, batch: { open }, open: () => expect.unreachable() } };
}

const roundConfidences = (clusters) =>
  JSON.stringify(clusters, (key, value) => (/onfidence/.test(key) ? value.toFixed(9) : value));

it('decodes segments to the same clusters as single blocks, with any memory limits', async () => {
  const createInteger = (min, max) => fc.integer({ min, max });
  const settings = fc.record({
    seed: createInteger(0, 1000),
    blockCount: createInteger(2, 12),
    blockWords: createInteger(2, 20),
    antecedents: fc.option(createInteger(1, 5)),
    memory: fc.record({ recent: createInteger(0, 12), perEntity: createInteger(1, 3), older: createInteger(0, 8) }),
    hasGivenMentions: fc.boolean(),
  });
  let repeatedRankingCount = 0;
  const property = fc.asyncProperty(settings, async ({ seed, blockCount, hasGivenMentions, ...options }) => {
    const [document] = createTinyCorpus(1, seed, 16);
    const scorer = createRuleScorer(createNoisyGoldRules(seed, 2));
    const mentions = hasGivenMentions ? document.clusters[0].mentions : undefined;
    const { counts, batched } = createBatchedScorer(createNoisyGoldRules(seed, 2), blockCount);
    const [expected, actual] = await Promise.all(
      [scorer, batched].map((each) => decode(each, document, { ...options, mentions, findMentions: true })),
    );
    expect(roundConfidences(actual)).toBe(roundConfidences(expected));
    repeatedRankingCount += Math.max(counts.rankings - counts.segments, 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(repeatedRankingCount).toBeGreaterThan(10);
});

it('ranks a segment in one call if no span is evicted', async () => {
  const { counts, batched } = createBatchedScorer(createNoisyGoldRules(0, 1), 100, { antecedents: 3 });
  await decode(batched, createTinyCorpus(1, 0, 20)[0], { blockWords: 8 });
  expect(counts).toEqual({ segments: 1, rankings: 1 });
});

it('calls Scorer.open for a request that the batch scorer does not support', async () => {
  const scorer = createRuleScorer(createNoisyGoldRules(0, 1));
  const [document] = createTinyCorpus(1);
  expect(await decode({ ...scorer, batch: { open: () => undefined } }, document)).toEqual(
    await decode(scorer, document),
  );
});
