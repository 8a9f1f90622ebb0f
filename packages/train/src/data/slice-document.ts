import { isWordRange } from '@coref/core';
import { keepMentions } from '@coref/core/internal';
import type { Document, Mention, MentionSpan, Span } from '@coref/core';
import type { Window } from '@coref/encoder/internal';
import type { Example } from '@coref/span-model';

export type SplitWindows = (document: Document) => Window[];

/** The range of the document's words that `example` covers. */
export function getExampleRange({ windows }: Example): Span {
  return { start: windows[0].start, end: windows[windows.length - 1].end };
}

/** The sentences that overlap `range`, clipped to it. */
export function clipSentences({ sentences }: Document, range: Span): Document['sentences'] {
  return sentences
    .filter(({ start, end }) => end > range.start && start < range.end)
    .map((each) => ({ ...each, start: Math.max(each.start, range.start), end: Math.min(each.end, range.end) }));
}

/** A document of the words in `range`, with the contiguous mentions inside it. Character offsets are unchanged. */
export function sliceDocument(document: Document, range: Span): Document {
  const shiftSpan = <T extends Span>(span: T): T => ({
    ...span,
    start: span.start - range.start,
    end: span.end - range.start,
  });
  const sliceMentions = (mentions: readonly Mention[]): MentionSpan[] =>
    mentions
      .filter((mention) => isWordRange(mention) && mention.start >= range.start && mention.end <= range.end)
      .map(({ start, end, kind }) => shiftSpan({ start, end, ...(kind && { kind }) }));
  return {
    id: document.id,
    text: document.text,
    words: document.words.slice(range.start, range.end),
    sentences: clipSentences(document, range).map(shiftSpan),
    clusters: keepMentions(document.clusters, sliceMentions),
    ignored: document.ignored && sliceMentions(document.ignored),
  };
}
