import { expect, test } from 'vitest';
import { createNoisyGoldRules, createRuleScorer } from '#testing/rule-scorer';
import { createTinyCorpus } from '#testing/tiny';
import { decode } from '../decoder/decode.js';
import { documentFromWords } from '../document/document-from-words.js';
import type { Cluster } from '../document/types.js';

const calibration = {
  singleton: { slope: 0, intercept: 0 },
  first: { slope: 1, intercept: -Math.log(3) },
  linked: { slope: 0, intercept: 9 },
};

test.each([0, 0.7])('changes no cluster and no linkConfidence at threshold %s', async (threshold) => {
  const [document] = createTinyCorpus(1, 1, 20);
  const scorer = createRuleScorer(createNoisyGoldRules(1, 3));
  const omitConfidence = (clusters: Cluster[]) =>
    clusters.map(({ mentions }) => mentions.map((mention) => ({ ...mention, confidence: undefined })));
  const calibrated = await decode({ ...scorer, calibration }, document, { threshold });
  const raw = await decode(scorer, document, { threshold });
  expect(omitConfidence(calibrated)).toEqual(omitConfidence(raw));
  expect(calibrated).not.toEqual(raw);
});

test('scales by position, up to linkConfidence, and skips given mentions', async () => {
  const scorer = createRuleScorer(
    { mention: () => Math.log(3), pair: ({ start }) => (start === 1 ? Math.log(4) : -99) },
    { maxSpanWidth: 1, spansPerWord: 1 },
  );
  const options = { mentions: [{ start: 3, end: 4 }], findMentions: true };
  const clusters = await decode({ ...scorer, calibration }, documentFromWords('', [['w', 'x', 'y', 'z']]), options);
  expect(clusters.flatMap(({ mentions }) => mentions.map(({ confidence }) => confidence))).toEqual(
    [0.5, 0.8, 0.5, 1].map((value) => expect.closeTo(value)),
  );
});
