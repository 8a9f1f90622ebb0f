import {
  type CharSpan,
  createOffsetConverter,
  type Document,
  getSpanOffsets,
  InputError,
  type OffsetUnit,
  type Span,
} from '@coref/core';

function validateRanges(ranges: readonly Span[], length: number, unit: string): void {
  const index = ranges.findIndex(({ start, end }) => start > end || end > length);
  if (index < 0) return;
  const { start, end } = ranges[index];
  throw new InputError(`protectedRanges.${index}: [${start}, ${end}) is out of range for ${length} ${unit}`);
}

/**
 * Converts the protected ranges of one text or turn to UTF-16 offsets in the whole text.
 * @param shift The UTF-16 offset of `text` in the whole text.
 * @throws InputError for a range that is outside `text`.
 */
export function locateProtectedRanges(
  text: string,
  ranges: readonly Span[],
  shift: number,
  unit: OffsetUnit = 'utf16',
): CharSpan[] {
  if (ranges.length === 0) return [];
  const { fromUtf16, toUtf16 } = createOffsetConverter(text, unit);
  validateRanges(ranges, fromUtf16(text.length), `${unit} units`);
  return ranges.map(({ start, end }) => ({ start: toUtf16(start) + shift, end: toUtf16(end) + shift }));
}

/** Converts protected ranges of words to UTF-16 offsets. */
export function locateProtectedWords(document: Document, ranges: readonly Span[]): CharSpan[] {
  validateRanges(ranges, document.words.length, 'words');
  return ranges.map((range) => getSpanOffsets(document, range));
}
