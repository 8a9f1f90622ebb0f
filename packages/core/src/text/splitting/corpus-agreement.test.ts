import { describe, expect, it } from 'vitest';
import { readRunningTexts } from '#testing/running-text';
import { measureSplitAgreement } from '#testing/split-agreement';

const data = process.env.COREF_DATA;

describe.skipIf(!data)('agreement with the dev corpora, without a hint', () => {
  it.for<[string, number, number]>([
    ['corpora/en-gum/dev.conllu.gz', 0.99, 0.92],
    ['corpora/es-ancora/dev.conll.gz', 0.99, 0.92],
    ['corpora/nl-openboek/dev.conll.gz', 0.99, 0.92],
    ['corpora/ca-ancora/dev.conllu.gz', 0.99, 0.92],
    ['corpora/fr-litbank/dev.conllu.gz', 0.99, 0.85],
    ['training/ar-labelled.dev.jsonl.gz', 0.99, 0.92],
    ['training/zh-labelled.dev.jsonl.gz', 0.99, 0.92],
  ])('%s', async ([file, wordFloor, sentenceFloor], { annotate }) => {
    const { wordF1, sentenceF1, inexpressibleShare } = measureSplitAgreement(await readRunningTexts(`${data}/${file}`));
    await annotate(`word F1 ${wordF1.toFixed(4)}, sentence F1 ${sentenceF1.toFixed(4)}`);
    expect(wordF1).toBeGreaterThan(wordFloor);
    expect(sentenceF1).toBeGreaterThan(sentenceFloor);
    expect(inexpressibleShare).toBeLessThan(0.01);
  });
});
