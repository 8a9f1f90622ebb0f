import type { WordSpan } from '../document/types.js';

/** The referent of "I" in one or more turns. Speakers are compared by identity. */
export interface Speaker {
  /** A turn's `speaker`, a transcript's label or an email's sender. */
  name?: string;
  /** True for the speaker of a quotation, who may be the same person as another speaker. */
  isQuoted?: boolean;
}

/** A range of words that one speaker utters. */
export interface Turn extends WordSpan {
  speaker: Speaker;
  /** The referent of "you", if there is a single candidate. */
  addressee?: Speaker;
}
