import { compareSpans, decode, getSpanKey } from '@coref/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { average, fitCombiner, oracle, weighted } from './index.js';

const KINDS = ['zero', 'attached'];

/** Stories in which "She" is a dropped subject and "He" an attached pronoun. */
function createCorpus(count, seed) {
  return createTinyCorpus(count, seed).map((document) => {
    const addKind = (mention) => ({
      ...mention,
      kind: { She: 'zero', He: 'attached' }[document.words[mention.start].text],
    });
    return { ...document, clusters: document.clusters.map(({ mentions }) => ({ mentions: mentions.map(addKind) })) };
  });
}

const isSupported = (kinds, ...args) => args.every(({ kind }) => !kind || kinds.includes(kind));

/** A member that fails the test if it receives a span of a kind that it lacks. */
function createMember(rules, implicitKinds, antecedents = 4) {
  const addKindCheck =
    (score) =>
    (...args) =>
      isSupported(implicitKinds ?? [], ...args) ? score(...args) : expect.unreachable('unsupported kind');
  return createRuleScorer(
    { mention: addKindCheck(rules.mention), pair: addKindCheck(rules.pair) },
    { implicitKinds, antecedents },
  );
}

const getKeys = (clusters) => clusters.map(({ mentions }) => mentions.toSorted(compareSpans).map(getSpanKey));

it('averages each score over the members that have its kinds', async () => {
  const kindLists = fc.array(fc.subarray(KINDS), { minLength: 2, maxLength: 3 });
  const property = fc.asyncProperty(
    fc.nat(),
    kindLists,
    fc.integer({ min: 1, max: 30 }),
    async (seed, lists, blockWords) => {
      const rules = lists.map((_, i) => createNoisyGoldRules(seed + i, 3));
      const createMeanRule =
        (name) =>
        (...args) => {
          const scores = rules
            .filter((_, i) => isSupported(lists[i], ...args))
            .map((rule) => Math.fround(rule[name](...args)));
          return scores.length > 0 ? scores.reduce((a, b) => a + b) / scores.length : -Infinity;
        };
      const reference = createMember(
        { mention: createMeanRule('mention'), pair: createMeanRule('pair') },
        lists.flat(),
      );
      const ensemble = average(rules.map((rule, i) => createMember(rule, lists[i])));
      const [document] = createCorpus(1, seed);
      const [actual, expected] = await Promise.all(
        [ensemble, reference].map((scorer) => decode(scorer, document, { blockWords })),
      );
      expect(actual).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('finds implicit mentions with the oracle, a fitted combiner and a combiner of format 1', async () => {
  const members = [
    createMember(createNoisyGoldRules(1, 0.5), undefined, null),
    createMember(createNoisyGoldRules(2, 0.5), KINDS, null),
  ];
  const saved = { format: 1, contextual: false, mention: [0.9, 0.1, 0], pair: [0.8, 0.2, 0] };
  const fitted = await fitCombiner(members, createCorpus(8, 1), { contextual: true });
  const documents = createCorpus(4, 2);
  expect(documents.flatMap(({ clusters }) => getKeys(clusters)).join()).toMatch(/zero.*attached|attached.*zero/);
  for (const scorer of [oracle(members), weighted(members, saved), weighted(members, fitted)])
    for (const document of documents)
      expect(getKeys(await decode(scorer, document))).toEqual(getKeys(document.clusters));
});
