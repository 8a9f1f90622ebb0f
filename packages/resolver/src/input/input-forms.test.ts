import type { Document } from '@coref/core';
import { expect, test } from 'vitest';
import { plainDecoding } from '#testing/rule-scorer';
import { prepareDocument } from './prepare-document.js';
import { resolveWith, mergeInputFields } from '../resolve-with.js';

test("a result has neither an earlier pass's error nor its rewritten text", () => {
  const input = { text: 'a', url: 'u', error: 'old', rewritten: { text: 'b' } };
  expect(mergeInputFields(input, { text: 'a', clusters: [] })).toStrictEqual({ text: 'a', url: 'u', clusters: [] });
});

test('turns without punctuation are not joined as double-spaced lines', () => {
  const text = 'did you see the boat that was here on monday';
  const { document } = prepareDocument({ turns: [...'ABABAB'].map((speaker) => ({ speaker, text })) });
  expect(document.sentences.map(({ speaker }) => speaker).join('')).toBe('ABABAB');
  expect(document.text).toBe(new Array(6).fill(text).join('\n\n'));
});

test.each([['ADA SLEPT'], [{ words: ['A\u00adda', 'slept'] }]])(
  'the model reads %j in its normal form',
  async (input) => {
    const open = ({ words }: Document): never => {
      throw new Error(words.map(({ text }) => text).join(' '));
    };
    await expect(resolveWith({ decoding: plainDecoding, open }, input)).rejects.toThrow(/^Ada slept$/);
  },
);
