import type { CharSpan } from '../../document/types.js';
import { splitChinesePronouns } from './chinese-pronouns.js';
import { LONGEST_ABBREVIATION } from './word-lists.js';
import { GAP, getWordPattern, UNSPACED } from './word-pattern.js';

/** `Intl.Segmenter` takes quadratic time on Node 20, so it receives chunks of this many characters. */
const CHUNK_LENGTH = 120;
/** Words that end within this many characters of a chunk's end are segmented again with the next chunk. */
const OVERLAP = 20;
const SPACE = 0x20;
const QUOTE = 0x22;
const LEFT_PARENTHESIS = 0x28;
const RIGHT_PARENTHESIS = 0x29;
const COMMA = 0x2c;
const PERIOD = 0x2e;
const COLON = 0x3a;
const SEMICOLON = 0x3b;

const gap = new RegExp(GAP, 'vy');
const unspacedRun = new RegExp(String.raw`${UNSPACED}[${UNSPACED}\p{M}]{0,${CHUNK_LENGTH - 1}}`, 'vy');
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
let segmenter: Intl.Segmenter | undefined;

/** Returns a start and end pair for each word. No word crosses a boundary of one of the `phrases`. */
export function splitWords(text: string, language: string, phrases: readonly CharSpan[]): Uint32Array {
  const pattern = getWordPattern(language);
  const words = new WordList(text.length, phrases);
  for (let offset = 0; offset < text.length;) {
    const code = text.charCodeAt(offset);
    if (code <= SPACE) {
      offset++;
      continue;
    }
    let end = findPlainWordEnd(text, offset);
    if (end === offset) {
      if (code > 0x7e) {
        if ((end = findMatchEnd(gap, text, offset)) > offset) {
          offset = end;
          continue;
        }
        if ((end = findMatchEnd(unspacedRun, text, offset)) > offset) {
          offset = segmentChunk(text.slice(offset, end), offset, words, language);
          continue;
        }
      }
      end = findMatchEnd(pattern, text, offset);
    }
    words.addWord(offset, end);
    offset = end;
  }
  return words.getOffsets();
}

class WordList {
  #offsets: Uint32Array;
  #length = 0;
  readonly #edges: number[] = [];
  #nextEdge = 0;

  constructor(textLength: number, phrases: readonly CharSpan[]) {
    this.#offsets = new Uint32Array(16 + (textLength >> 1));
    for (const { start, end } of phrases) this.#edges.push(start, end);
  }

  addWord(start: number, end: number): void {
    while (this.#nextEdge < this.#edges.length && this.#edges[this.#nextEdge] < end) {
      const edge = this.#edges[this.#nextEdge++];
      if (edge > start) this.#appendOffsets(start, (start = edge));
    }
    this.#appendOffsets(start, end);
  }

  getOffsets(): Uint32Array {
    return this.#offsets.subarray(0, this.#length);
  }

  #appendOffsets(start: number, end: number): void {
    if (this.#length + 2 > this.#offsets.length) {
      const larger = new Uint32Array(2 * this.#length);
      larger.set(this.#offsets);
      this.#offsets = larger;
    }
    this.#offsets[this.#length++] = start;
    this.#offsets[this.#length++] = end;
  }
}

function findMatchEnd(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** The fast path: returns the end of an ASCII alphanumeric word or a common punctuation mark, and otherwise `start`. */
function findPlainWordEnd(text: string, start: number): number {
  const last = Math.min(text.length - 2, start + 100);
  for (let offset = start; offset < last; offset++) {
    const code = text.charCodeAt(offset);
    if (((code | 0x20) - 0x61) >>> 0 < 26 || (code - 0x30) >>> 0 < 10) continue;
    if (code <= SPACE) return offset;
    const isStandalone = code === QUOTE || code === LEFT_PARENTHESIS || code === RIGHT_PARENTHESIS;
    const isTrailing =
      (code === COMMA || code === PERIOD || code === COLON || code === SEMICOLON) &&
      text.charCodeAt(offset + 1) <= SPACE;
    if (offset === start) return isStandalone || isTrailing ? offset + 1 : start;
    return isStandalone || (isTrailing && (code !== PERIOD || offset - start > LONGEST_ABBREVIATION)) ? offset : start;
  }
  return start;
}

/**
 * Segments a chunk of an unspaced script, such as Chinese or Thai, by dictionary. Returns the offset of the next chunk.
 */
function segmentChunk(chunk: string, offset: number, words: WordList, language: string): number {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const reliableLength = chunk.length < CHUNK_LENGTH ? chunk.length : chunk.length - OVERLAP;
  const isJapanese = language === 'ja' || (language !== 'zh' && KANA.test(chunk));
  let end = 0;
  for (const { index, segment: word } of segmenter.segment(chunk)) {
    if (index > 0 && index + word.length > reliableLength) break;
    for (const part of isJapanese ? [word] : splitChinesePronouns(word)) {
      words.addWord(offset + end, offset + end + part.length);
      end += part.length;
    }
  }
  return offset + end;
}
