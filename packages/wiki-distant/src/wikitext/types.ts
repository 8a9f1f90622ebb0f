import type { CharSpan } from '@coref/core';

/** A link's text, as UTF-16 offsets, and its target title. */
export interface Anchor extends CharSpan {
  title: string;
}

export interface Prose {
  /** Paragraphs, with an empty line between them. */
  text: string;
  /** The links, sorted and non-overlapping. */
  anchors: Anchor[];
  /** The bold spans of the first paragraph, which by convention are the names of the article's subject. */
  leadNames: CharSpan[];
  /** The number of sentences omitted because they contain an unknown template or a formula. */
  droppedSentences: number;
}
