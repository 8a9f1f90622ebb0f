import type { ImplicitKind, OffsetUnit, Span } from '@coref/core';
import type { RewriteMode, Rewritten } from './rewrite/types.js';

/**
 * A mention that the caller supplies, for example from a named-entity recognizer. Extra fields are copied to its
 * cluster.
 */
export interface InputMention extends Span {
  /**
   * The entity identifier, which is copied to the mention's cluster. Mentions with different identifiers never corefer.
   */
  entity?: string | number;
  /** The name of the mention's cluster, which rewriting also uses. */
  name?: string;
  /** Marks the mention as the dropped subject or the attached pronoun of the one word that it covers. */
  kind?: ImplicitKind;
}

interface InputFields {
  id?: string | number;
  /** A language tag, for splitting words, naming and rewriting. By default it is detected. */
  lang?: string;
  /** Ranges that `rewrite` leaves unchanged: offsets into the result's `text`, or word indices for `words`. */
  protectedRanges?: readonly Span[];
}

export interface TextInput extends InputFields {
  text: string;
  mentions?: readonly InputMention[];
}

export interface WordsInput extends InputFields {
  /** An array of sentences, or a flat array of words in which ".", "?" or "!" ends a sentence. */
  words: readonly (readonly string[])[] | readonly string[];
  /** The caller's mentions. `start` and `end` are word indices in the whole document. */
  mentions?: readonly InputMention[];
}

export interface Turn {
  speaker: string;
  text: string;
  /** The caller's mentions, with offsets into this turn's `text`. */
  mentions?: readonly InputMention[];
  /** Ranges of this turn's text that `rewrite` leaves unchanged. */
  protectedRanges?: readonly Span[];
}

export interface DialogueInput extends InputFields {
  turns: readonly Turn[];
}

/** Any other fields are copied to the result, except an earlier result's `clusters`, `rewritten` and `error`. */
export type Input = string | TextInput | WordsInput | DialogueInput;

export interface ResolveOptions {
  lang?: string;
  /** Whether to return singleton clusters. The caller's mentions are always returned. */
  singletons?: boolean;
  /** Whether to detect dropped subjects and attached pronouns, the mentions that have a `kind`. Default: true. */
  implicit?: boolean;
  /** Whether the model detects mentions, such as pronouns, in addition to the caller's `mentions`. Default: true. */
  findMentions?: boolean;
  /** The minimum link probability, from 0 to 1. Higher values trade recall for precision. Default: 0. */
  threshold?: number;
  /** The unit of every offset, in the input and in the result. `utf16`, the default, matches `text.slice`. */
  offsets?: OffsetUnit;
  /** Also return the text with pronouns replaced by names. */
  rewrite?: boolean;
  /** How names are inserted. Default: `auto`. Setting `rewriteMode` implies `rewrite`. */
  rewriteMode?: RewriteMode;
  /** The minimum confidence, from 0 to 1, that a mention refers to the inserted name. Implies `rewrite`. */
  rewriteThreshold?: number;
  signal?: AbortSignal;
}

export interface ResolvedMention extends Span {
  text: string;
  /** Marks a dropped subject or an attached pronoun. The offsets and `text` are then those of its host word. */
  kind?: ImplicitKind;
  /** The probability that the span is a mention and belongs to this cluster. */
  confidence: number;
  /** The probability that the span, if a mention, corefers with the cluster's earlier mentions. Absent on the first. */
  linkConfidence?: number;
  /** For pre-split input, the same span in words. */
  words?: Span;
  /** For a dialogue, the index of the mention's turn and the mention's offsets in that turn's text. */
  turn?: Span & { index: number };
}

export interface ResolvedCluster {
  /** The cluster's index in `clusters`. */
  id: number;
  name: string;
  /** The identifier that the caller supplied for one of the cluster's mentions. */
  entity?: string | number;
  /** The speaker that the entity denotes: a turn's `speaker`, a transcript's label or an email's sender. */
  speaker?: string;
  mentions: ResolvedMention[];
  /** The other fields of the caller's mentions, such as a tagger's `label`. */
  [field: string]: unknown;
}

export interface Resolution {
  id?: string | number;
  /** The text that the offsets index. Pre-split words are joined by spaces and line breaks, and turns by blank lines. */
  text: string;
  /** The clusters, in order of first mention. */
  clusters: ResolvedCluster[];
  rewritten?: Rewritten;
}

/** A resolution, with the other fields of its input. */
export type Resolved<T extends Input> = T extends string
  ? Resolution
  : Omit<T, 'text' | 'clusters' | 'rewritten' | 'error'> & Resolution;
