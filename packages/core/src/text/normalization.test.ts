import { expect, test } from 'vitest';
import { spanText } from '../document/spans.js';
import type { Document } from '../document/types.js';
import { documentAround, toWordSpan } from './char-spans.js';
import { documentFromText } from './document-from-text.js';
import { toSentenceCase } from './sentence-case.js';

const listSentences = ({ words, sentences }: Document): string[] =>
  sentences.map(({ start, end }) =>
    words
      .slice(start, end)
      .map(({ text }) => text)
      .join(' '),
  );
const splitSentences = (text: string): string[] => listSentences(documentFromText('a', text));

const WRAPPED = `Moving to Paris

Marie Curie moved to Paris in 1891 because the city let
women study physics. There she met the physicist Pierre
Curie, and he gave her a bench in his laboratory. Prof.
Curie doesn't regret that the couple discovered radium
in 1898.
`;

test('soft hyphens change no word and no sentence', () => {
  expect(splitSentences(WRAPPED.replace(/(?<=[a-z])/g, '\u00ad'))).toEqual(splitSentences(WRAPPED));
});

test('offsets count soft hyphens', () => {
  const range = { start: 5, end: 11 };
  const document = documentAround('a', '\u00adAnn Ma\u00adria\u00ads ran', [range]);
  expect(spanText(document, toWordSpan(document, range))).toBe('Ma\u00adria');
  expect(listSentences(document)).toEqual(['Ann Maria s ran']);
});

test.each(['\n\n', '\r\r\n'])('%j after each wrapped line changes no sentence', (separator) => {
  expect(splitSentences(WRAPPED.replaceAll('\n', separator))).toEqual(splitSentences(WRAPPED));
});

test('blank lines between titles still end sentences', () => {
  const titles = [
    'The quarterly report on the northern district',
    'Minutes of the meeting about the new bridge',
    'Notes',
  ];
  expect(splitSentences(titles.join('\n\n'))).toEqual(titles);
});

test('a model reads upper-case text in sentence case, and headings and acronyms unchanged', () => {
  const normalizeCase = (text: string): string[] => listSentences(toSentenceCase(documentFromText('a', text)));
  expect(normalizeCase('"THE BOAT AND I LEFT THE U.S. TODAY." IT SANK.')).toEqual([
    '" The boat and I left the U.S. today . "',
    'It sank .',
  ]);
  expect(normalizeCase('NATO NEWS\n\nThe talks with NATO ended today.')).toEqual([
    'NATO NEWS',
    'The talks with NATO ended today .',
  ]);
  expect(normalizeCase('他在IBM工作。').join()).toContain('IBM');
});
