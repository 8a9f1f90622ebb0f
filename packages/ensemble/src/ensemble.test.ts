import { decode, createLruCache } from '@coref/core';
import { expect, it, vi } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { average, combine, fitCombiner, oracle, weighted } from './index.js';

const documents = createTinyCorpus(20, 5);
const createMember = (seed, noise) => createRuleScorer(createNoisyGoldRules(seed, noise), { antecedents: 5 });

/** The number of gold clusters that `scorer` predicts exactly. */
async function countCorrectClusters(scorer) {
  const getClusterKey = ({ mentions }) => mentions.map(({ start, end }) => [start, end]).join();
  let count = 0;
  for (const document of documents) {
    const gold = document.clusters.map(getClusterKey);
    count += (await decode(scorer, document)).filter((cluster) => gold.includes(getClusterKey(cluster))).length;
  }
  return count;
}

it('decodes as one scorer whose scores are the means, by Equations 9 and 10', async () => {
  const rules = [1, 2, 3].map((seed) => createNoisyGoldRules(seed, 4));
  const createMeanRule =
    (kind) =>
    (...args) =>
      rules.reduce((sum, each) => sum + Math.fround(each[kind](...args)), 0) / 3;
  const reference = createRuleScorer(
    { mention: createMeanRule('mention'), pair: createMeanRule('pair') },
    { antecedents: 3 },
  );
  const ensemble = average(rules.map((each) => createRuleScorer(each, { antecedents: 3 })));
  for (const document of documents) expect(await decode(ensemble, document)).toEqual(await decode(reference, document));
});

it("returns a model's own output if all members are that model", async () => {
  const member = createMember(1, 3);
  for (const document of documents)
    expect(await decode(average([member, member, member]), document)).toEqual(await decode(member, document));
});

it('outperforms each member if their errors are independent, and the oracle outperforms it', async () => {
  const members = [1, 2, 3].map((seed) => createMember(seed, 3));
  const averaged = await countCorrectClusters(average(members));
  for (const each of members) expect(averaged).toBeGreaterThan(await countCorrectClusters(each));
  expect(await countCorrectClusters(oracle(members))).toBeGreaterThan(averaged);
});

it('fits weights that favor the more accurate member, and they round-trip through JSON', async () => {
  const members = [createMember(1, 1.2), createMember(2, 8)];
  const weights = JSON.parse(JSON.stringify(await fitCombiner(members, createTinyCorpus(20, 6))));
  expect(weights.mention[0]).toBeGreaterThan(5 * weights.mention[1]);
  expect(weights.pair[0]).toBeGreaterThan(3 * weights.pair[1]);
  expect(await countCorrectClusters(weighted(members, weights))).toBeGreaterThan(
    await countCorrectClusters(average(members)),
  );
  expect(() => weighted([members[0]], weights)).toThrow('weights.mention: expected 2 numbers for 1 members');
});

it('fits contextual weights that outperform fixed ones', async () => {
  const [accurateRules, noisyRules] = [createNoisyGoldRules(1, 0.5), createNoisyGoldRules(2, 8)];
  const createExpert = (short) =>
    createRuleScorer({
      ...accurateRules,
      mention: (span, document) =>
        ((span.end - span.start === 1) === short ? accurateRules : noisyRules).mention(span, document),
    });
  const members = [createExpert(true), createExpert(false)];
  const [fixed, contextual] = await Promise.all(
    [false, true].map((each) => fitCombiner(members, createTinyCorpus(20, 6), { contextual: each })),
  );
  expect(await countCorrectClusters(weighted(members, contextual))).toBeGreaterThan(
    await countCorrectClusters(weighted(members, fixed)),
  );
});

it('rejects an empty member list, and closes the opened members if another fails to open', async () => {
  expect(() => average([])).toThrow('at least one');
  let closed = false;
  const working = { ...createMember(1, 1), open: () => ({ close: () => (closed = true) }) };
  const failing = { ...working, open: () => Promise.reject(new Error('no')) };
  await expect(average([working, failing]).open(documents[0], createLruCache())).rejects.toThrow('no');
  expect(closed).toBe(true);
});

it.each([
  [
    [0.75, 0.25],
    [0.75, 0.25],
  ],
  [
    [3, 1],
    [0.75, 0.25],
  ],
  [
    [0, 2],
    [0, 1],
  ],
])('with the weights %j, decodes as one scorer with the weighted mean of the logits', async (weights, shares) => {
  const rules = [1, 2].map((seed) => createNoisyGoldRules(seed, 4));
  const createRule =
    (kind) =>
    (...args) =>
      rules.reduce((sum, each, i) => sum + shares[i] * Math.fround(each[kind](...args)), 0);
  const reference = createRuleScorer({ mention: createRule('mention'), pair: createRule('pair') });
  const ensemble = weighted(
    rules.map((each) => createRuleScorer(each)),
    weights,
  );
  for (const document of documents.slice(0, 5))
    expect(await decode(ensemble, document)).toEqual(await decode(reference, document));
});

it.each([
  ['members: expected an array', () => average(createMember(1, 1))],
  [
    'members[1]: expected a loaded model or another Scorer, received "fast"',
    () => oracle([createMember(1, 1), 'fast']),
  ],
  ['createCombination: expected a function', () => combine([createMember(1, 1)], {})],
  ['weights: expected an array of numbers or a combiner', () => weighted([createMember(1, 1)])],
  ...[[1], [1, -0.5], [0, 0], [1, NaN], [1, '1']].map((weights) => [
    'weights: expected 2 non-negative numbers',
    () => weighted([createMember(1, 1), createMember(2, 1)], weights),
  ]),
])('throws an InputError for an invalid argument: %s', (message, call) => {
  expect(call).toThrow(expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) }));
});

it.each([average, oracle, (members) => weighted(members, [1, 1, 1, 1])])(
  'releases each distinct member once, even if one fails',
  async (createEnsemble) => {
    const failing = { ...createMember(1, 1), release: vi.fn().mockRejectedValueOnce(new Error('busy')) };
    const working = { ...createMember(2, 1), release: vi.fn() };
    const ensemble = createEnsemble([failing, working, working, createMember(3, 1)]);
    await expect(ensemble.release()).rejects.toThrow('busy');
    await ensemble[Symbol.asyncDispose]();
    expect([failing.release.mock.calls.length, working.release.mock.calls.length]).toEqual([2, 2]);
  },
);

it('makes a single scorer releasable without changing its output', async () => {
  const ensemble = average([createMember(1, 3)]);
  expect(await decode(ensemble, documents[0])).toEqual(await decode(createMember(1, 3), documents[0]));
  await expect(ensemble.release()).resolves.toBeUndefined();
});
