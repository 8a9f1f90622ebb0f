import type { Document, WordSpan } from '../document/types.js';
import { detectLanguage } from './detect-language.js';
import { getLexicon, isFunctionWord, normalizeWord } from './lexicons.js';
import type { Lexicon } from './lexicons.js';

const POSSESSIVE_ENDING = /^['’]s?$/;

/** Lexical tests on a document's words. An index outside the document is an empty word. */
export class WordReader {
  readonly lexicon: Lexicon;
  readonly #normalizedWords = new Map<string, string>();

  /** @param lang A language tag. By default it is detected, and English is assumed if there is no evidence. */
  constructor(
    readonly document: Document,
    lang?: string,
  ) {
    const language = lang || detectLanguage(document.text);
    this.lexicon = getLexicon(language === 'und' ? 'en' : language);
  }

  getText(index: number): string {
    return this.document.words[index]?.text ?? '';
  }

  /** Returns the word at `index`, normalized by `normalizeWord`. */
  getWord(index: number): string {
    const text = this.getText(index);
    let word = this.#normalizedWords.get(text);
    if (word === undefined) this.#normalizedWords.set(text, (word = normalizeWord(text)));
    return word;
  }

  getWords({ start, end }: WordSpan): string[] {
    const words: string[] = [];
    for (let index = start; index < end; index++) words.push(this.getWord(index));
    return words;
  }

  /** Returns the characters between the word at `index` and the one before it. */
  getGapBefore(index: number): string {
    const { text, words } = this.document;
    return text.slice(words[index - 1]?.end ?? 0, words[index]?.start);
  }

  isCapitalized(index: number): boolean {
    return /^[\p{Lu}\p{Lt}]/u.test(this.getText(index));
  }

  isFunctionWord(index: number): boolean {
    return isFunctionWord(this.getWord(index), this.lexicon);
  }

  isPossessiveEnding(index: number): boolean {
    return POSSESSIVE_ENDING.test(this.getText(index));
  }

  /** Returns `span` without a final "'s". */
  trimPossessive({ start, end }: WordSpan): WordSpan {
    return { start, end: end - start > 1 && this.isPossessiveEnding(end - 1) ? end - 1 : end };
  }
}
