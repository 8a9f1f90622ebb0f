import { findFirstIndex } from '../utils/binary-search.js';
import type { CharSpan, Document, MentionSpan, MultiwordToken } from './types.js';

function getKindRank({ kind }: MentionSpan): number {
  return kind === undefined ? 0 : kind === 'zero' ? -1 : 1;
}

/** A comparator for document order: by `start`, then the dropped subject, overt spans by `end`, and the attached pronoun. */
export function compareSpans(a: MentionSpan, b: MentionSpan): number {
  return a.start - b.start || getKindRank(a) - getKindRank(b) || a.end - b.end;
}

/** Returns a `Map` or `Set` key that is equal for spans with the same words and `kind`. */
export function getSpanKey({ start, end, kind }: MentionSpan): string {
  return kind ? `${start}-${end}-${kind}` : `${start}-${end}`;
}

/** Returns the multiword token that contains the word at index `word`. */
export function findMultiwordToken({ multiwordTokens = [] }: Document, word: number): MultiwordToken | undefined {
  const token = multiwordTokens.at(findFirstIndex(multiwordTokens, ({ end }) => end > word));
  return token && token.start <= word ? token : undefined;
}

/**
 * Converts a word span to UTF-16 offsets in `document.text`. An implicit mention covers its host's whole token,
 * and a mention of empty nodes covers none.
 */
export function getSpanOffsets(document: Document, mention: MentionSpan): CharSpan {
  const span = (mention.kind && findMultiwordToken(document, mention.start)) ?? mention;
  if (span.start === span.end) {
    const offset = document.words[span.start - 1]?.end ?? 0;
    return { start: offset, end: offset };
  }
  return { start: document.words[span.start].start, end: document.words[span.end - 1].end };
}

/** Returns the substring of `document.text` that the word span covers. */
export function spanText(document: Document, span: MentionSpan): string {
  const { start, end } = getSpanOffsets(document, span);
  return document.text.slice(start, end);
}
