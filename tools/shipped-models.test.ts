import { readCorpus } from '@coref/conll-io';
import { evaluate } from '@coref/metrics';
import { loadScorer } from '@coref/resolver';
import { describe, expect, it } from 'vitest';
import { sliceDocument } from '../packages/train/src/data/slice-document.js';

const data = process.env.COREF_DATA;

const readDocuments = async (file, count) => (await readCorpus(`${data}/${file}`)).slice(0, count);

const samples = {
  Spanish: () => readDocuments('corpora/es-ancora/dev.conll.gz', 4),
  English: () => readDocuments('corpora/en-gum/dev.conllu.gz', 3),
  // The Dutch dev set is one long document.
  Dutch: async () => {
    const [document] = await readDocuments('corpora/nl-openboek/dev.conll.gz', 1);
    return [sliceDocument(document, { start: 0, end: document.sentences[59].end })];
  },
  // Model-labelled, with implicit mentions and without singletons.
  Arabic: () => readDocuments('training/ar-labelled.dev.jsonl.gz', 5),
};

// A few dev documents show a broken model or reader; the model cards have the whole sets' scores.
// Each minimum is a few points below the model's score on the sample, which varies with the processor.
describe.skipIf(!data).each([
  ['accurate', { Spanish: 0.78, English: 0.65, Dutch: 0.76, Arabic: 0.64 }],
  ['balanced', { Spanish: 0.77, English: 0.65, Dutch: 0.75 }],
  ['fast', { Spanish: 0.74, English: 0.65, Dutch: 0.71 }],
  ['small', { Spanish: 0.7, English: 0.65, Dutch: 0.66, Arabic: 0.49 }],
])('%s', { timeout: 600_000 }, (model, minScores) => {
  let scorer;

  it.each(Object.entries(minScores))('keeps its accuracy in %s', async (language, minF1) => {
    scorer ??= await loadScorer({ model });
    const { conll } = await evaluate(scorer, await samples[language](), { singletons: language !== 'Arabic' });
    expect(conll.f1).toBeGreaterThan(minF1);
  });
});
