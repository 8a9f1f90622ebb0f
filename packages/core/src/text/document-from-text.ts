import type { CharSpan, Document, Sentence } from '../document/types.js';
import { detectByFunctionWords, getPrimaryLanguage } from '../language/detect-language.js';
import { findFirstIndex } from '../utils/binary-search.js';
import { validateArgument } from '../utils/validate-argument.js';
import { splitSentences } from './splitting/split-sentences.js';
import { splitWords } from './splitting/split-words.js';
import { createWords, SOFT_HYPHEN } from './word-offsets.js';

export interface TextOptions {
  /** A language tag, such as `nl` or `en-GB`. Default: detected from the text's function words. */
  lang?: string;
  /**
   * Sorted, disjoint character ranges. Each range gets a word boundary at both ends and no sentence boundary inside.
   * Intended for mentions with known offsets.
   */
  phrases?: readonly CharSpan[];
}

/**
 * Splits `text` into words and sentences by the training corpora's conventions, in linear time.
 * @returns A document without clusters, whose `text` is unchanged.
 * @throws InputError if `text` is not a string.
 */
export function documentFromText(id: string, text: string, options?: TextOptions): Document {
  validateArgument('text', text, typeof text === 'string', 'a string');
  const { offsets, sentences } = splitText(text, options);
  return { id, text, words: createWords(text, offsets), sentences, clusters: [] };
}

/** Like `documentFromText`, with the words as start and end pairs in `offsets`, which is cheap to transfer between threads. */
export function splitText(
  text: string,
  { lang, phrases = [] }: TextOptions = {},
): { offsets: Uint32Array; sentences: Sentence[] } {
  if (text.includes(SOFT_HYPHEN)) return splitHyphenatedText(text, { lang, phrases });
  const offsets = splitWords(text, lang ? getPrimaryLanguage(lang) : detectByFunctionWords(text), phrases);
  return { offsets, sentences: splitSentences(text, offsets, phrases) };
}

/** Splits `text` as if it had no soft hyphens, and maps the offsets back. */
function splitHyphenatedText(text: string, { lang, phrases = [] }: TextOptions): ReturnType<typeof splitText> {
  const hyphens = Array.from(text.matchAll(new RegExp(SOFT_HYPHEN, 'g')), ({ index }) => index);
  const toClean = (offset: number): number => offset - findFirstIndex(hyphens, (index) => index >= offset);
  const { offsets, sentences } = splitText(text.replaceAll(SOFT_HYPHEN, ''), {
    lang,
    phrases: phrases.map(({ start, end }) => ({ start: toClean(start), end: toClean(end) })),
  });
  let hyphenCount = 0;
  const toOriginal = (offset: number, index: number): number => {
    // An end offset is exclusive, so the offset of the word's last character is mapped.
    const character = offset - (index % 2);
    while (hyphens[hyphenCount] <= character + hyphenCount) hyphenCount++;
    return offset + hyphenCount;
  };
  return { offsets: offsets.map(toOriginal), sentences };
}
