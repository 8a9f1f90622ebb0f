/**
 * A cell is a candidate mention, identified by a word and a slot. A word's slots are its dropped subject, the L spans
 * that start at it, and its attached pronoun, so `word * slotCount + slot` sorts in document order.
 * An architecture has slots only for its `implicitKinds`.
 */
import { implicitKinds } from '@coref/core';
import type { ImplicitKind, MentionSpan } from '@coref/core';
import type { Architecture } from './io/manifest.js';

export type CellLayout = Pick<Architecture, 'maxSpanWidth' | 'implicitKinds'>;

/** The number of cells for each word. */
export function getSlotCount({ maxSpanWidth, implicitKinds }: CellLayout): number {
  return maxSpanWidth + implicitKinds.length;
}

/** The slot of `span` at its first word, or -1 if it is longer than `maxSpanWidth` or of a kind that `layout` lacks. */
export function getSlot({ maxSpanWidth, implicitKinds }: CellLayout, { start, end, kind }: MentionSpan): number {
  const firstOvertSlot = Number(implicitKinds.includes('zero'));
  if (kind === undefined) return end - start <= maxSpanWidth ? firstOvertSlot + end - start - 1 : -1;
  if (!implicitKinds.includes(kind)) return -1;
  return kind === 'zero' ? 0 : firstOvertSlot + maxSpanWidth;
}

/**
 * The inverse of `getSlot`: the span in `slot` of the word at index `start`. The span may exceed the end of its
 * sentence.
 */
export function getCellSpan({ maxSpanWidth, implicitKinds }: CellLayout, start: number, slot: number): MentionSpan {
  const width = slot + 1 - Number(implicitKinds.includes('zero'));
  if (width >= 1 && width <= maxSpanWidth) return { start, end: start + width };
  return { start, end: start + 1, kind: width === 0 ? 'zero' : 'attached' };
}

/** The integer that represents `kind` in a graph's inputs: 0 for an overt span, 1 for `zero` and 2 for `attached`. */
export function getKindId(kind: ImplicitKind | undefined): number {
  return kind === undefined ? 0 : implicitKinds.indexOf(kind) + 1;
}
