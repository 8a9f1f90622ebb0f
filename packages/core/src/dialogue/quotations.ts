import type { MentionSpan, WordSpan } from '../document/types.js';
import { WordReader } from '../language/word-reader.js';
import { PREVERBAL_WORDS, SPEECH_VERBS, TIME_NOUNS } from './speech-verbs.js';
import type { Speaker, Turn } from './types.js';

/** The clause that attributes a quotation to its speaker: "Maria said", "said Maria". */
export interface Attribution {
  /** The index of the speech verb. */
  verb: number;
  /** The candidate positions of an overt subject. Each has `start`, `end` or both. */
  subjects: Partial<WordSpan>[];
  /** The index of the first word of the indirect object, as in "told Jonas". */
  object?: number;
}

/** Direct speech, with its quotation marks. */
export interface Quotation extends Turn {
  attribution?: Attribution;
}

const CLOSING_MARKS: Record<string, string> = {
  '"': '"”',
  '“': '”"',
  '„': '“”',
  '«': '»',
  '»': '«',
  '‘': '’',
  '「': '」',
  '``': "''",
};
/** A longer quotation is treated as an unmatched mark. */
const MAX_QUOTATION_LENGTH = 300;
const MAX_ATTRIBUTION_LENGTH = 12;
const SEPARATOR = /^(?:[,:—–]|--?)$/;
const TERMINAL = /^[.!?…]+$/;
const VERB_SECOND_LANGUAGES = new Set(['nl', 'de', 'no']);

/** Finds the outermost quotations, in document order. */
export function findQuotations(reader: WordReader): Quotation[] {
  const quotations: Quotation[] = [];
  for (const span of findQuotedSpans(reader)) {
    const previous = quotations.at(-1);
    if (previous && isContinuation(reader, previous, span)) {
      quotations.push({ ...span, speaker: previous.speaker });
    } else {
      const attribution =
        findLeadingAttribution(reader, span, previous?.end ?? 0) ?? findTrailingAttribution(reader, span);
      quotations.push({ ...span, speaker: { isQuoted: true }, attribution });
    }
  }
  return quotations.map((quotation, index) => ({ ...quotation, addressee: findAddressee(quotations, index) }));
}

/** The addressee is the speech verb's indirect object, or else the speaker of an adjacent attributed quotation. */
function findAddressee(quotations: readonly Quotation[], index: number): Speaker | undefined {
  const [previous, quotation, next] = [quotations[index - 1], quotations[index], quotations[index + 1]];
  if (!quotation.attribution) return undefined;
  if (quotation.attribution.object !== undefined) return { isQuoted: true };
  if (previous?.attribution && quotation.start - previous.end <= MAX_ATTRIBUTION_LENGTH) return previous.speaker;
  return next?.attribution && next.start - quotation.end <= MAX_ATTRIBUTION_LENGTH ? next.speaker : undefined;
}

function findIndirectObject(reader: WordReader, verb: number): number | undefined {
  if (/^(?:told|tells|asked|asks)$/.test(reader.getWord(verb))) return verb + 1;
  return /^(?:to|tegen|tot|zu)$/.test(reader.getWord(verb + 1)) ? verb + 2 : undefined;
}

function findQuotedSpans(reader: WordReader): WordSpan[] {
  const spans: WordSpan[] = [];
  let open: { index: number; closingMarks: string } | undefined;
  for (const sentence of reader.document.sentences) {
    for (let index = sentence.start; index < sentence.end; index++) {
      const mark = reader.getText(index);
      if (mark.length > 2 || /^\p{L}/u.test(mark)) continue;
      if (open && index - open.index > MAX_QUOTATION_LENGTH) open = undefined;
      const side = mark === '"' ? getStraightQuoteSide(reader, index, sentence) : undefined;
      // A "’" after a letter may be an apostrophe.
      const isApostrophe = mark === '’' && /s$/.test(reader.getText(index - 1));
      if (open?.closingMarks.includes(mark) && side !== 'opening' && !isApostrophe) {
        spans.push({ start: open.index, end: index + 1 });
        open = undefined;
      } else if (Object.hasOwn(CLOSING_MARKS, mark) && side !== 'closing') {
        // A quotation of several paragraphs repeats its opening mark and has one closing mark.
        if (!open || open.closingMarks === CLOSING_MARKS[mark]) open = { index, closingMarks: CLOSING_MARKS[mark] };
      }
    }
  }
  return spans;
}

/** Determines from spacing or, in tokenized text, from its position in the sentence whether a `"` opens or closes. */
function getStraightQuoteSide(
  reader: WordReader,
  index: number,
  sentence: WordSpan,
): 'opening' | 'closing' | undefined {
  const hasSpaceBefore = index === 0 || reader.getGapBefore(index) !== '';
  const hasSpaceAfter = reader.getGapBefore(index + 1) !== '' || index === reader.document.words.length - 1;
  if (hasSpaceBefore !== hasSpaceAfter) return hasSpaceBefore ? 'opening' : 'closing';
  if (index === sentence.end - 1) return 'closing';
  return index === sentence.start ? 'opening' : undefined;
}

/** Whether `span` resumes `previous` after its attribution: `"No," he said. "Never."` */
function isContinuation(reader: WordReader, previous: Quotation, span: WordSpan): boolean {
  const verb = previous.attribution?.verb ?? -1;
  if (verb < previous.end || span.start - verb > MAX_ATTRIBUTION_LENGTH) return false;
  for (let index = verb + 1; index <= span.start; index++) {
    if (reader.getGapBefore(index).includes('\n')) return false;
    if (index < span.start - 1 && TERMINAL.test(reader.getText(index))) return false;
  }
  // A quotation with its own attribution is a reply.
  return !findTrailingAttribution(reader, span);
}

function findTrailingAttribution(reader: WordReader, { end }: WordSpan): Attribution | undefined {
  const hasSeparator = SEPARATOR.test(reader.getText(end));
  const start = end + Number(hasSeparator);
  const startsSentence = reader.isCapitalized(start) && reader.isFunctionWord(start) && reader.getText(start) !== 'I';
  const isSentenceEnd = reader.getText(end - 2) === '.' || startsSentence || /\n\s*\n/.test(reader.getGapBefore(start));
  if (!hasSeparator && isSentenceEnd) return undefined;
  // Without punctuation the quotation is a phrase of the sentence, such as a title.
  if (!hasSeparator && /[\p{L}\p{N}]$/u.test(reader.getText(end - 2)) && !SPEECH_VERBS.has(reader.getWord(start))) {
    return undefined;
  }

  for (let verb = start; verb < start + MAX_ATTRIBUTION_LENGTH; verb++) {
    const word = reader.getWord(verb);
    if (TERMINAL.test(word) || Object.hasOwn(CLOSING_MARKS, word)) break;
    if (!SPEECH_VERBS.has(word)) continue;
    const subjectEnd = skipPreverbalWords(reader, verb, start);
    if (subjectEnd === start) return { verb, subjects: [{ start: verb + 1 }] };
    return { verb, subjects: [{ start, end: subjectEnd }], object: findIndirectObject(reader, verb) };
  }
  return undefined;
}

function findLeadingAttribution(reader: WordReader, { start }: WordSpan, limit: number): Attribution | undefined {
  if (!/^[,:]$/.test(reader.getText(start - 1))) return undefined;
  for (let verb = start - 2; verb >= Math.max(limit, start - MAX_ATTRIBUTION_LENGTH / 2); verb--) {
    if (TERMINAL.test(reader.getText(verb))) break;
    if (!SPEECH_VERBS.has(reader.getWord(verb))) continue;
    const subjects: Partial<WordSpan>[] = [{ end: skipPreverbalWords(reader, verb, limit) }];
    if (VERB_SECOND_LANGUAGES.has(reader.lexicon.language)) subjects.unshift({ start: verb + 1 });
    return { verb, subjects, object: findIndirectObject(reader, verb) };
  }
  return undefined;
}

function skipPreverbalWords(reader: WordReader, verb: number, limit: number): number {
  let index = verb;
  while (index > limit && PREVERBAL_WORDS.has(reader.getWord(index - 1))) index--;
  return index;
}

/** Selects the mention that is the subject of an attribution: a dropped subject, or the longest in a subject position. */
export function selectSubject<T extends { span: MentionSpan }>(
  reader: WordReader,
  { verb, subjects }: Attribution,
  mentions: readonly T[],
): T | undefined {
  const droppedSubject = mentions.find(({ span }) => span.kind === 'zero' && span.start === verb);
  return droppedSubject ?? selectLongestMention(reader, subjects, mentions);
}

/** Selects the longest overt mention at the first of `positions` that has one. Adverbials of time are skipped. */
export function selectLongestMention<T extends { span: MentionSpan }>(
  reader: WordReader,
  positions: readonly Partial<WordSpan>[],
  mentions: readonly T[],
): T | undefined {
  for (const { start, end } of positions) {
    const matches = mentions.filter(({ span }) => {
      if (span.kind) return false;
      if (start === undefined) return span.end === end;
      const hasTimeNoun = [start, start + 1].some((index) => index < span.end && TIME_NOUNS.has(reader.getWord(index)));
      // After a known start, only punctuation or an apposition may precede the verb.
      const isBeforeVerb =
        end === undefined || span.end === end || (span.end < end && reader.getText(span.end) === ',');
      return span.start === start && isBeforeVerb && !hasTimeNoun;
    });
    const getLength = ({ span }: T) => span.end - span.start;
    if (matches.length > 0) return matches.reduce((a, b) => (getLength(b) > getLength(a) ? b : a));
  }
  return undefined;
}
