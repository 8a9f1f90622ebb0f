import { documentFromWords } from '@coref/core';
import { expect, it } from 'vitest';
import { createAttributeExtractor } from './span-attributes.js';

it('matches names by first and last word and phrases case-insensitively, and ignores sentence-initial capitals', () => {
  const document = documentFromWords(
    'nw/1',
    ['The pilot Ada de Vries met Bram Visser .', 'Visser thanked the pilot .'].map((line) => line.split(' ')),
  );
  document.sentences[1].speaker = 'narrator';
  const spans = [
    [0, 2],
    [0, 5],
    [6, 8],
    [9, 10],
    [11, 13],
  ].map(([start, end]) => ({ start, end }));
  const { phrase, nameStart, nameEnd, longWord, sentence, speaker, genre } = createAttributeExtractor(document, [
    'bc/',
    'nw/',
  ])(spans);
  /** For each span, the index of the first span with the same value, or −1 if the value is missing. */
  const getGroupIndices = (values) => [...values].map((value) => (value === 0 ? -1 : values.indexOf(value)));
  expect(getGroupIndices(phrase)).toEqual([0, 1, 2, 3, 0]);
  expect(getGroupIndices(longWord)).toEqual([0, 0, 2, 3, 0]);
  expect(getGroupIndices(nameStart)).toEqual([-1, 1, 2, 3, -1]);
  expect(getGroupIndices(nameEnd)).toEqual([-1, 1, 2, 2, -1]);
  expect(getGroupIndices(speaker)).toEqual([-1, -1, -1, 3, 3]);
  expect([[...sentence], genre[0]]).toEqual([[0, 0, 0, 1, 1], 2]);
});
