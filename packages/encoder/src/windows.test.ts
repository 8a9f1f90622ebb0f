import { documentFromWords } from '@coref/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { splitIntoWindows } from './windows.js';

describe('windows', () => {
  // One token per letter.
  const tokenizer = {
    clsTokenId: -1,
    sepTokenId: -2,
    encode: (word) => [...word].map((letter) => letter.charCodeAt(0)),
  };
  const sentences = fc.array(fc.array(fc.stringMatching(/^[a-z]{1,6}$/), { minLength: 1, maxLength: 14 }), {
    maxLength: 20,
  });

  it('cover every word once, respect maxTokens, and split only sentences that exceed it', () => {
    const property = fc.property(sentences, fc.integer({ min: 8, max: 60 }), (split, size) => {
      const document = documentFromWords('', split);
      const windows = splitIntoWindows(document, tokenizer, size);
      const words = windows.flatMap(({ ids, first, last }) =>
        [...first].map((from, i) => String.fromCharCode(...ids.subarray(from, last[i] + 1))),
      );
      expect(words).toEqual(split.flat());
      for (const { ids, end } of windows) {
        expect([ids[0], ids.at(-1), ids.length <= size]).toEqual([-1, -2, true]);
        const cut = document.sentences.findIndex((sentence) => sentence.start < end && end < sentence.end);
        if (cut >= 0) expect(split[cut].join('').length).toBeGreaterThan(size - 2);
      }
    });
    fc.assert(property, { seed: 1 });
  });

  it('have balanced lengths, and truncate a very long word', () => {
    const getLengths = (split) =>
      splitIntoWindows(documentFromWords('', split), tokenizer, 102).map(({ ids }) => ids.length - 2);
    expect(getLengths(Array(11).fill(['abcde', 'fghij']))).toEqual([50, 60]);
    expect(getLengths([['x'.repeat(5000)]])).toEqual([24]);
  });
});
