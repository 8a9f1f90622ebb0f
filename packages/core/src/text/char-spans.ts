import type { CharSpan, Document, WordSpan } from '../document/types.js';
import { findFirstIndex } from '../utils/binary-search.js';
import { documentFromText } from './document-from-text.js';
import type { TextOptions } from './document-from-text.js';

/**
 * Like `documentFromText`, with a word boundary at both ends of each range and no sentence boundary inside one.
 * @param ranges UTF-16 offsets in any order. They may nest and cross.
 */
export function documentAround(
  id: string,
  text: string,
  ranges: readonly CharSpan[],
  { lang }: TextOptions = {},
): Document {
  const boundaries = ranges.flatMap(({ start, end }) => [
    { offset: start, change: 1 },
    { offset: end, change: -1 },
  ]);
  boundaries.sort((a, b) => a.offset - b.offset);
  let depth = 0;
  // The intervals between consecutive boundaries that at least one range covers.
  const phrases = boundaries.flatMap(({ offset, change }, index) => {
    const end = boundaries[index + 1]?.offset;
    return (depth += change) > 0 && end > offset ? [{ start: offset, end }] : [];
  });
  return documentFromText(id, text, { lang, phrases });
}

/** Converts UTF-16 offsets to the range of the words that start within them. */
export function toWordSpan({ words }: Document, { start, end }: CharSpan): WordSpan {
  const findWordFrom = (offset: number): number => findFirstIndex(words, (word) => word.start >= offset);
  return { start: findWordFrom(start), end: findWordFrom(end) };
}
