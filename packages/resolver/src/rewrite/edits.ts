import { type CharSpan, InputError } from '@coref/core';
import { findLastItem } from '@coref/core/internal';
import type { Edit, Rewritten } from './types.js';

/** New text for a range of the original, in UTF-16 offsets. */
export interface Replacement extends CharSpan {
  text: string;
  cluster: number;
}

/** Applies sorted, non-overlapping `replacements` to `range` of `original`. */
export function applyReplacements(
  original: string,
  replacements: readonly Replacement[],
  range: CharSpan = { start: 0, end: original.length },
): Pick<Rewritten, 'text' | 'edits'> {
  let text = '';
  let offset = range.start;
  const edits = replacements.map(({ start, end, cluster, text: inserted }): Edit => {
    text += original.slice(offset, start) + inserted;
    offset = end;
    return { original: { start, end }, rewritten: { start: text.length - inserted.length, end: text.length }, cluster };
  });
  return { text: text + original.slice(offset, range.end), edits };
}

/**
 * Maps a range of the rewritten text to the original text. Part of an edit maps to all that the edit replaced.
 * @param rewritten A result's `rewritten`.
 * @param span Offsets into `rewritten.text`, in the unit of its edits.
 * @returns Offsets into the original text, in the same unit.
 * @throws InputError if `span` is out of range.
 */
export function originalSpan(rewritten: Pick<Rewritten, 'text' | 'edits' | 'length'>, span: CharSpan): CharSpan {
  const { text, edits, length = text.length } = rewritten;
  const { start, end } = span;
  if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start <= end && end <= length))
    throw new InputError(`span: [${start}, ${end}) is out of range for a rewritten text of length ${length}`);
  const mapOffset = (offset: number, side: 'start' | 'end') => {
    const edit = findLastItem(edits, (candidate) => candidate.rewritten.start < offset);
    if (!edit) return offset;
    return offset < edit.rewritten.end ? edit.original[side] : edit.original.end + offset - edit.rewritten.end;
  };
  return { start: mapOffset(start, 'start'), end: mapOffset(end, 'end') };
}
