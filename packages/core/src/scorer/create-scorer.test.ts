import { expect, test } from 'vitest';
import { decode } from '../decoder/decode.js';
import { compareSpans, spanText } from '../document/spans.js';
import { documentFromText } from '../text/document-from-text.js';
import { createScorer } from './create-scorer.js';
import type { ScorerDefinition } from './create-scorer.js';

const document = documentFromText('', 'Rome beat Milan, so Rome leads Milan and Turin.');
const definition: ScorerDefinition = {
  scoreMention: (span) => (/^\p{Lu}\p{L}+$/u.test(spanText(document, span)) ? 5 : -5),
  async scorePair(anaphor, antecedent) {
    expect(compareSpans(antecedent, anaphor)).toBeLessThan(0);
    return spanText(document, anaphor) === spanText(document, antecedent) ? 5 : -5;
  },
};

test.each([null, 1, 2])(
  'decodes from two functions with antecedents=%s, in blocks of any size',
  async (antecedents) => {
    for (const blockWords of [1, 4, 400]) {
      const clusters = await decode(createScorer({ ...definition, decoding: { antecedents } }), document, {
        blockWords,
      });
      expect(clusters.map(({ mentions }) => mentions.map(({ start }) => start))).toEqual([[0, 5], [2, 7], [9]]);
    }
  },
);

test('names the property that is not a function', () => {
  // @ts-expect-error scorePair is missing.
  expect(() => createScorer({ scoreMention: () => 1 })).toThrow('scorePair: expected a function, received undefined');
});
