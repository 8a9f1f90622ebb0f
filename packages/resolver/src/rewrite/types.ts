import type { CharSpan } from '@coref/core';

export const rewriteModes = ['auto', 'replace', 'brackets'] as const;

/**
 * `replace` substitutes a name for a pronoun, in English, Spanish and Dutch. `brackets` appends the name to it, in any
 * language. `auto` is `replace` where the language allows it, and otherwise `brackets`.
 */
export type RewriteMode = (typeof rewriteModes)[number];

/** One replacement, with offsets in the unit of the option `offsets`. */
export interface Edit {
  original: CharSpan;
  rewritten: CharSpan;
  /** The index in `clusters` of the entity that the edit names. */
  cluster: number;
}

export type SkipReason =
  /** The mention is in code, a URL or one of the input's `protectedRanges`. */
  | 'protected'
  /** The cluster has no earlier phrase that can stand in for the mention. */
  | 'no-name'
  /** The pronoun is bound by a quantifier, or is a dummy "it". */
  | 'non-referential'
  /** A link between the name and the mention is below `rewriteThreshold`. */
  | 'low-confidence'
  /** The name comes from another table row or list item. */
  | 'other-item'
  /** The name is in the same clause, or is long and was inserted recently. */
  | 'repetition'
  /** The result would be ungrammatical or ambiguous. */
  | 'grammar';

/** A linked pronoun or implicit mention that was left unchanged. */
export interface SkippedMention {
  original: CharSpan;
  cluster: number;
  reason: SkipReason;
}

export interface Rewritten {
  text: string;
  /** The mode that was applied. */
  mode: Exclude<RewriteMode, 'auto'>;
  /** The given or detected language, or `und`. */
  lang: string;
  /** The edits, sorted and non-overlapping. All other text is unchanged. */
  edits: Edit[];
  skipped: SkippedMention[];
  /** The length of `text` in the unit of the offsets, if that is not UTF-16. */
  length?: number;
}
