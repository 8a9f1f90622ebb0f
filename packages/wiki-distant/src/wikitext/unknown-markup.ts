import { type CharSpan } from '@coref/core';
import { splitText } from '@coref/core/internal';
import { BOLD, UNKNOWN, REMOVED, LINK_END } from './sentinels.js';
import type { Prose } from './types.js';

const UNKNOWN_RUN = new RegExp(`[()（）]|${UNKNOWN}(?:[ ${REMOVED}]{0,9}${UNKNOWN})*`, 'g');
/** Characters of context that are examined on each side of an UNKNOWN. */
const CONTEXT_LENGTH = 12;
const ITEM_START = new RegExp(`[(（[,;、，；،؛][ ${REMOVED}]*$`);
const ITEM_END = new RegExp(`^[ ${REMOVED}]*[)）\\],;、，；،؛]`);
const SENTENCE_END = new RegExp(`(?:\\p{L}{3}|\\d|[)"”»${LINK_END}])[.!?؟]["”»)]?${REMOVED}*$`, 'u');
const SENTENCE_START = new RegExp(`^${REMOVED}*(?:$|\\s+[^\\s\\p{Ll}])`, 'u');
/** The sentence splitter reads this word instead of an UNKNOWN. A single letter would be parsed as an initial. */
const PLACEHOLDER_WORD = 'Xxxx';
/** An UNKNOWN padded to the length of `PLACEHOLDER_WORD`, so that offsets are the same with either. */
export const PADDED_UNKNOWN = UNKNOWN.repeat(PLACEHOLDER_WORD.length);

/**
 * Replaces each optional UNKNOWN with REMOVED, and the others with PADDED_UNKNOWN. An UNKNOWN is optional if it is a
 * whole item in parentheses (a pronunciation), attached to the final punctuation (a note), or before a bold name in the
 * first paragraph.
 */
export function removeOptionalUnknowns(text: string): string {
  let depth = 0;
  return text.replace(UNKNOWN_RUN, (token, offset: number) => {
    if (token[0] !== UNKNOWN) {
      depth = Math.max(0, depth + ('(（'.includes(token) ? 1 : -1));
      return token;
    }
    const before = text.slice(Math.max(0, offset - CONTEXT_LENGTH), offset);
    const after = text.slice(offset + token.length, offset + token.length + CONTEXT_LENGTH);
    const isOptional =
      (depth > 0 && ITEM_START.test(before) && ITEM_END.test(after)) ||
      (SENTENCE_END.test(before) && SENTENCE_START.test(after)) ||
      (offset === 0 && after.trimStart().startsWith(BOLD));
    return isOptional ? REMOVED : PADDED_UNKNOWN;
  });
}

/**
 * Removes the sentences of one block that contain a PADDED_UNKNOWN, with their anchors, and counts them.
 * @param block a block whose offsets start at 0
 */
export function dropSentencesWithUnknowns(block: Prose, lang?: string): Prose {
  if (!block.text.includes(UNKNOWN)) return block;
  const { offsets, sentences } = splitText(block.text.replaceAll(PADDED_UNKNOWN, PLACEHOLDER_WORD), {
    lang,
    phrases: block.anchors,
  });
  const result: Prose = { text: '', anchors: [], leadNames: [], droppedSentences: 0 };
  const starts = sentences.map((sentence, index) => (index === 0 ? 0 : offsets[2 * sentence.start]));
  const keptRanges: (CharSpan & { shift: number })[] = [];
  starts.forEach((start, index) => {
    const text = block.text.slice(start, starts[index + 1]);
    if (!text.includes(UNKNOWN)) {
      keptRanges.push({ start, end: start + text.length, shift: result.text.length - start });
      result.text += text;
    } else if (/[\p{L}\p{N}]/u.test(text)) result.droppedSentences++;
  });
  const moveSpans = <T extends CharSpan>(spans: readonly T[]): T[] => {
    let rangeIndex = 0;
    return spans.flatMap((span) => {
      while (rangeIndex < keptRanges.length && keptRanges[rangeIndex].end <= span.start) rangeIndex++;
      const range = keptRanges.at(rangeIndex);
      return range && range.start <= span.start && span.end <= range.end ? [shiftSpan(span, range.shift)] : [];
    });
  };
  return {
    ...result,
    text: result.text.trimEnd(),
    anchors: moveSpans(block.anchors),
    leadNames: moveSpans(block.leadNames),
  };
}

export function shiftSpan<T extends CharSpan>(span: T, shift: number): T {
  return { ...span, start: span.start + shift, end: span.end + shift };
}
