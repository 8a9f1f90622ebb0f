import { decode } from '@coref/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { average } from './index.js';

it('finds the mentions of its widest member, and passes no member a candidate wider than its maxSpanWidth', async () => {
  const property = fc.asyncProperty(fc.nat(), fc.boolean(), async (seed, isReversed) => {
    const [document] = createTinyCorpus(1, seed);
    const rules = createNoisyGoldRules(seed, 1);
    const wide = createRuleScorer(rules, { maxSpanWidth: 30 });
    const narrow = createRuleScorer(
      { ...rules, mention: (span) => (span.end - span.start > 1 ? NaN : rules.mention(span, document)) },
      { maxSpanWidth: 1 },
    );
    const ensemble = average(isReversed ? [narrow, wide] : [wide, narrow]);
    expect(await decode(ensemble, document)).toEqual(await decode(wide, document));
  });
  await fc.assert(property, { seed: 14, numRuns: 20 });
});

it('uses positive pruning with the largest budget if any member uses positive pruning', () => {
  const rules = createNoisyGoldRules(0, 0);
  const members = [
    createRuleScorer(rules, { pruning: 'top', spansPerWord: 0.18, singletons: false }),
    createRuleScorer(rules, { pruning: 'positive', spansPerWord: 0.5 }),
  ];
  for (const ordered of [members, members.toReversed()]) {
    expect(average(ordered).decoding).toMatchObject({ pruning: 'positive', spansPerWord: 0.5, singletons: true });
  }
});
