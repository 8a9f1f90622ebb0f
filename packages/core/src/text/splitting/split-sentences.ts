import type { CharSpan, Sentence, Word } from '../../document/types.js';
import { createWord } from '../word-offsets.js';
import { LEADING_ABBREVIATION, SENTENCE_OPENER } from './word-lists.js';

/** Text without punctuation is split at this many words. The corpora's sentences are shorter. */
const MAX_WORDS = 250;
/** Thai and Lao end a sentence with a space, but also a clause; a sentence is assumed to have this many words. */
const MIN_SPACED_WORDS = 15;
/** The maximum line width of hard-wrapped text, in characters. */
const MAX_WRAP = 132;
const MIN_WRAP = 40;
/** A line is full at this fraction of the wrap width, since line lengths vary. */
const WRAP_TOLERANCE = 0.7;

const TERMINAL = /^[\p{Sentence_Terminal}…]+$/u;
const AFTER_TERMINAL = /(?<=[\p{Sentence_Terminal}…])/uy;
const IN_FOOTNOTE_MARK = /\[\d{1,4}\]|(?<=\[)\d{1,4}\]|(?<=\[\d{1,4})\]/y;
const CLOSER = /^[\p{Pe}\p{Pf}\p{Pi}"']$/u;
const CONTINUES = /^(?:[,;:،、，\p{Sentence_Terminal}]|と$|って$)/u;
const LOWER_CASE = /^[\p{Ll}]/u;
const LEADING = new RegExp(String.raw`^(?:${LEADING_ABBREVIATION}|e\.g|i\.e|\p{Lu}|\d+)\.$`, 'u');
const OPENER = new RegExp(`^${SENTENCE_OPENER}$`);
const LINE_BREAK = /\r\n|[\n\r\u0085\u2028]|([\f\u2029])/g;
const LIST_ITEM = /(?:[-*•‣◦]|#{1,6}|\d{1,2}[.)])[ \t]/y;
const FULL_WIDTH = /[\u3000-\u9fff\uac00-\ud7a3\uff01-\uff60]/g;
const THAI_SPACE = /(?<=[\u0e01-\u0eff]) +[\u0e01-\u0eff]/y;

type WordGetter = (index: number) => Word;

/** Groups words into sentences. None ends inside one of the `phrases`, which are ordered ranges of characters. */
export function splitSentences(text: string, offsets: Uint32Array, phrases: readonly CharSpan[]): Sentence[] {
  const count = offsets.length / 2;
  const getWord: WordGetter = (index) => createWord(text, offsets, index);
  const lineEnds = findHardLineBreaks(text, offsets);
  const sentences: Sentence[] = [];
  let start = 0;
  let phrase = 0;
  let line = 0;
  /** The index of the last terminal punctuation mark, if only closing quotes, brackets and footnote marks follow it. */
  let terminal = -1;
  for (let next = 1; next < count; next++) {
    const end = offsets[2 * next - 1];
    const code = text.charCodeAt(end - 1);
    let isBoundary = next - start >= MAX_WORDS;
    if (code === 0x2e || code === 0x21 || code === 0x3f || (code > 0x500 && isMatchAt(AFTER_TERMINAL, text, end))) {
      const word = getWord(next - 1).text;
      if (TERMINAL.test(word)) terminal = next - 1;
      else isBoundary ||= !LEADING.test(word) && OPENER.test(getWord(next).text);
    } else if (code >= 0xe01 && code <= 0xeff && next - start >= MIN_SPACED_WORDS) {
      isBoundary ||= isMatchAt(THAI_SPACE, text, end);
    }
    if (terminal >= 0) {
      const following = getWord(next);
      if (!isClosingMark(text, end, following) && !isMatchAt(IN_FOOTNOTE_MARK, text, following.start)) {
        isBoundary ||= isSentenceStart(getWord, start, terminal, next);
        terminal = -1;
      }
    }
    if (line < lineEnds.length && lineEnds[line] === next) {
      line++;
      isBoundary = true;
    }
    if (!isBoundary) continue;
    while (phrase < phrases.length && phrases[phrase].end <= offsets[2 * next]) phrase++;
    if (phrase < phrases.length && phrases[phrase].start < end) continue;
    sentences.push({ start, end: next });
    start = next;
    terminal = -1;
  }
  if (start < count) sentences.push({ start, end: count });
  return sentences;
}

function isMatchAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** Whether `next` is a quote or bracket that closes the preceding text. French puts a space before ». */
function isClosingMark(text: string, end: number, next: Word): boolean {
  if (!CLOSER.test(next.text)) return false;
  if (next.start > end) return /[»”)]/.test(next.text) && !/\S/.test(text.charAt(next.end));
  return !(text[end - 1] === '。' && next.text === '“');
}

function isSentenceStart(getWord: WordGetter, start: number, terminal: number, next: number): boolean {
  const following = getWord(next).text;
  if (CONTINUES.test(following)) return false;
  // "(!)" and "[...]" are parentheticals.
  if (terminal > start && /^[([]$/.test(getWord(terminal - 1).text)) return false;
  if (!LOWER_CASE.test(following)) return true;
  // A lower-case word continues the sentence, unless the sentence also starts in lower case.
  return terminal === next - 1 && getWord(terminal).text.length === 1 && LOWER_CASE.test(getWord(start).text);
}

/** The display width of a line. Lines that are too long to be wrapped ones are not scanned. */
function countColumns(line: string): number {
  return line.length + (line.length > MAX_WRAP ? 0 : (line.match(FULL_WIDTH)?.length ?? 0));
}

interface Line {
  /** The index of the line's first word. */
  first: number;
  width: number;
  /** The number of blank lines before the line. A form feed or a paragraph separator counts as two. */
  blankCount: number;
}

function findLines(text: string, offsets: Uint32Array): Line[] {
  const lines: Line[] = [];
  let first = 0;
  let blankCount = 0;
  const endLine = (offset: number): void => {
    let end = first;
    while (2 * end < offsets.length && offsets[2 * end] < offset) end++;
    if (end > first)
      lines.push({ first, width: countColumns(text.slice(offsets[2 * first], offsets[2 * end - 1])), blankCount });
    blankCount = end === first ? blankCount + 1 : 0;
    first = end;
  };
  for (const match of text.matchAll(LINE_BREAK)) {
    endLine(match.index);
    if (match[1]) blankCount += 2;
  }
  endLine(text.length);
  return lines;
}

/**
 * Whether a blank line follows every wrapped line, as in text copied from a PDF. True if no two lines are
 * adjacent, and many lines reach the margin in mid-sentence.
 */
function isDoubleSpaced(lines: readonly Line[], getWord: WordGetter): boolean {
  if (lines.some(({ width, blankCount }, index) => width > MAX_WRAP || (index > 0 && blankCount === 0))) return false;
  const margin = lines.reduce((widest, { width }) => Math.max(widest, width), MIN_WRAP);
  const wrappedCount = lines.filter(({ first, blankCount }, index) => {
    if (index === 0 || blankCount > 1) return false;
    const isFull = lines[index - 1].width + 1 + getWord(first).text.length >= WRAP_TOLERANCE * margin;
    return isFull && /[\p{L}\p{M}\p{N},]$/u.test(getWord(first - 1).text);
  }).length;
  // The last word of a paragraph is usually a full stop, which distinguishes prose from a list of titles.
  const hasSentences = lines.length > 1 && !/[\p{L}\p{N}]$/u.test(getWord(-1).text);
  return wrappedCount >= (hasSentences ? 0.3 * (lines.length - 1) : Math.max(0.5 * lines.length, 4));
}

/** Returns the indices of the words after a line break that ends a paragraph, heading or list item, and is not a line wrap. */
function findHardLineBreaks(text: string, offsets: Uint32Array): number[] {
  const foundLines = findLines(text, offsets);
  const wordCount = offsets.length / 2;
  const lineSpacing = Number(
    isDoubleSpaced(foundLines, (index) => createWord(text, offsets, (index + wordCount) % wordCount)),
  );
  const lines = foundLines.map(({ first, width, blankCount }) => ({
    first,
    width,
    afterBlank: blankCount > lineSpacing,
  }));

  let paragraphCount = 0;
  const paragraphs = lines.map((line) => (paragraphCount += Number(line.afterBlank)));
  // One long line shows that an editor has not wrapped its paragraph.
  const unwrappedParagraphs = new Set(paragraphs.filter((_, index) => lines[index].width > MAX_WRAP));
  return lines
    .filter((line, i) => {
      if (i === 0) return false;
      const word = createWord(text, offsets, line.first);
      if (line.afterBlank || isMatchAt(LIST_ITEM, text, word.start)) return true;
      const last = createWord(text, offsets, line.first - 1).text;
      if (LOWER_CASE.test(word.text) || last === ',' || LEADING.test(last)) return false;
      const above = lines[i - 1];
      const margin = Math.max(line.width, above.afterBlank || i < 2 ? 0 : lines[i - 2].width);
      // A line was wrapped if the next word would not have fitted, with a tolerance for varying line lengths.
      const extendedWidth = above.width + 1 + word.text.length;
      return unwrappedParagraphs.has(paragraphs[i]) || extendedWidth < WRAP_TOLERANCE * Math.min(margin, MAX_WRAP);
    })
    .map((line) => line.first);
}
