import type { CharSpan } from '../document/types.js';
import { InputError } from '../errors.js';
import { createOffsetConverter, offsetUnits } from './offset-units.js';
import type { OffsetUnit } from './offset-units.js';

/** An offset unit. With `-inclusive`, `end` is the offset of the last character and not one past it. */
export type OffsetConvention = OffsetUnit | `${OffsetUnit}-inclusive`;

export const offsetConventions: readonly OffsetConvention[] = [
  ...offsetUnits,
  ...offsetUnits.map((unit) => `${unit}-inclusive` as const),
];

/** A range of characters in some `OffsetConvention`, with the text that it should cover if that is known. */
export interface CharacterSpan extends CharSpan {
  text?: string;
}

const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
const INSIDE_WORD = new RegExp(`(?<=${LETTER})(?=${LETTER})`, 'uy');
/** Another convention is suggested only if it reduces the number of misaligned spans by this factor. */
const EVIDENCE_RATIO = 4;

function createSpanConverter(text: string, convention: OffsetConvention): (span: CharSpan) => CharSpan {
  const [unit, inclusive] = convention.split('-');
  const { toUtf16 } = createOffsetConverter(text, unit as OffsetUnit);
  return ({ start, end }) => ({ start: toUtf16(start), end: toUtf16(inclusive ? end + 1 : end) });
}

function isInsideWord(text: string, offset: number): boolean {
  INSIDE_WORD.lastIndex = offset;
  return INSIDE_WORD.test(text);
}

/** Returns the spans that differ from their own `text` or, without one, do not start and end at word boundaries. */
function findMisaligned(text: string, spans: readonly CharacterSpan[], convention: OffsetConvention): CharacterSpan[] {
  const convert = createSpanConverter(text, convention);
  return spans.filter((span) => {
    try {
      const { start, end } = convert(span);
      if (span.text !== undefined) return span.text !== text.slice(start, end);
      return (
        start >= end || /\s/.test(text[start] + text[end - 1]) || [start, end].some((at) => isInsideWord(text, at))
      );
    } catch (error) {
      if (error instanceof InputError) return true;
      throw error;
    }
  });
}

function findBetterConvention(
  text: string,
  spans: readonly CharacterSpan[],
  candidates: readonly OffsetConvention[],
  count: number,
): OffsetConvention | undefined {
  const [best] = candidates
    .map((convention) => ({ convention, count: findMisaligned(text, spans, convention).length }))
    .sort((a, b) => a.count - b.count);
  return best.count * EVIDENCE_RATIO < count ? best.convention : undefined;
}

/**
 * Converts mention offsets to end-exclusive UTF-16.
 * @param convention If undefined, `utf16` is assumed unless the spans fit the words of `text` far better in another.
 * @param minInclusiveCount How many spans must be misaligned before inclusive ends are suspected.
 * @throws InputError for offsets that are out of range, contradict a span's `text` or are likely in another convention.
 */
export function toUtf16Spans(
  text: string,
  spans: readonly CharacterSpan[],
  convention?: OffsetConvention,
  minInclusiveCount = 1,
): CharSpan[] {
  if (spans.length === 0) return [];
  const assumed = convention ?? 'utf16';
  const misaligned = findMisaligned(text, spans, assumed);
  const contradicted = misaligned.find((span) => span.text !== undefined);
  const suspect = contradicted ?? (convention ? undefined : misaligned.at(0));
  if (suspect) {
    const candidates = misaligned.length < minInclusiveCount ? offsetUnits : offsetConventions;
    const likely = findBetterConvention(text, spans, candidates, misaligned.length);
    const problem = contradicted ? 'is not its "text"' : 'does not cover whole words';
    const reason = `the mention from ${suspect.start} to ${suspect.end} ${problem} with ${assumed} offsets`;
    if (likely) {
      const remedy = likely.endsWith('-inclusive') ? 'add 1 to each end or, for a corpus, pass' : 'pass';
      const override = contradicted ? '' : ` (--offsets ${assumed} keeps them as they are)`;
      throw new InputError(`${reason}; the offsets are likely ${likely}: ${remedy} --offsets ${likely}${override}`);
    }
    if (contradicted) throw new InputError(reason);
  }
  const convert = createSpanConverter(text, assumed);
  return spans.map((span) => {
    try {
      return convert(span);
    } catch (cause) {
      const reason = `the mention from ${span.start} to ${span.end} is not a range of the text`;
      throw new InputError(`${reason}. ${(cause as Error).message}`, { cause });
    }
  });
}
