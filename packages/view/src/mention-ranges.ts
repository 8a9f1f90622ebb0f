import { getSpanKey, getSpanOffsets } from '@coref/core';
import type { CharSpan, Document, ImplicitKind } from '@coref/core';
import { checkMentions } from '@coref/core/internal';

/** The characters around which a mention is drawn. */
export interface MentionRange extends CharSpan {
  /** The index of the mention's cluster in the document. */
  entity: number;
  confidence?: number;
  /** Identifies the mention within its document. Equal mentions have the same id. */
  id: string;
  /** Set for a mention with a `kind`, whose range is empty and located before or after its host word. */
  implicit?: { kind: ImplicitKind; host: string };
  /** In a comparison, set if the other side has no matching mention. */
  error?: 'missed' | 'spurious';
}

/** The start or end of a range. */
export interface Boundary {
  offset: number;
  isStart: boolean;
  range: MentionRange;
}

/** The symbol for a zero mention, such as a dropped subject. */
export const ZERO = '∅';
/** The symbol for a pronoun that is attached to the preceding word. */
export const ATTACHED = '+';

/** Returns the symbol that is drawn for an empty range. */
export function getSymbol({ implicit }: MentionRange): string {
  return implicit?.kind === 'attached' ? ATTACHED : ZERO;
}

/** Formats a mention for entity lists: its text, or its symbol next to its host word. */
export function formatMention(text: string, { start, end, implicit }: MentionRange): string {
  if (!implicit) return text.slice(start, end);
  return implicit.kind === 'zero' ? `${ZERO} ${implicit.host}` : `${implicit.host}${ATTACHED}`;
}

/** Converts a mention's offsets, which are its host's if it has a `kind`, to the range to draw. */
export function locateMention(
  text: string,
  { start, end, kind }: CharSpan & { kind?: ImplicitKind },
): Pick<MentionRange, 'start' | 'end' | 'implicit'> {
  if (kind) {
    const offset = kind === 'zero' ? start : end;
    return { start: offset, end: offset, implicit: { kind, host: text.slice(start, end) } };
  }
  if (start < end) return { start, end };
  // An empty node is drawn before the next word, not after the previous sentence.
  const nextWord = /\S/g;
  nextWord.lastIndex = start;
  const offset = nextWord.exec(text)?.index ?? start;
  return { start: offset, end: offset };
}

/** Sorts by start offset. At equal offsets, empty ranges come first, then outer ones. */
export function sortRanges(ranges: MentionRange[]): MentionRange[] {
  const getSortEnd = ({ start, end }: MentionRange) => (start === end ? Number.MAX_SAFE_INTEGER : end);
  return ranges.sort((a, b) => a.start - b.start || getSortEnd(b) - getSortEnd(a));
}

/** Returns the sorted ranges of all of a document's mentions. */
export function createMentionRanges(document: Document): MentionRange[] {
  checkMentions(document);
  return sortRanges(
    document.clusters.flatMap(({ mentions }, entity) =>
      mentions.map((mention) => ({
        ...locateMention(document.text, { ...getSpanOffsets(document, mention), kind: mention.kind }),
        entity,
        confidence: mention.confidence,
        id: [getSpanKey(mention), ...(mention.nodes ?? [])].join('-'),
      })),
    ),
  );
}

/** Yields the boundaries of sorted `ranges` in text order. Nested ranges end innermost first. */
export function* iterateBoundaries(ranges: readonly MentionRange[]): Generator<Boundary> {
  /** The open ranges, sorted by descending end offset. */
  const open: MentionRange[] = [];
  function* closeRanges(offset: number): Generator<Boundary> {
    for (let range; (range = open.at(-1)) && range.end <= offset; open.pop())
      yield { offset: range.end, isStart: false, range };
  }
  for (const range of ranges) {
    yield* closeRanges(range.start);
    yield { offset: range.start, isStart: true, range };
    open.splice(open.findLastIndex((other) => other.end >= range.end) + 1, 0, range);
  }
  yield* closeRanges(Infinity);
}
