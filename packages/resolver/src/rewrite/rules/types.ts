import type { ImplicitKind, Mention } from '@coref/core';
import type { PhraseAnalyzer } from '../../naming/phrase-analyzer.js';

/** A name with its mid-sentence capitalization. */
export interface Name {
  text: string;
  /** The normalized words before the first preposition. */
  coreWords: string[];
  /** Whether the name is a proper name without an article. */
  isBareName: boolean;
  /** Whether the name is a proper name after an article. */
  isArticledName?: boolean;
  isCoordination: boolean;
  /** Whether the name is lower case even at the start of a sentence, as "npm" is. */
  keepsCase?: boolean;
}

export interface RuleContext {
  analyzer: PhraseAnalyzer;
  /** The word index of the pronoun, or of an implicit mention's host. */
  index: number;
  kind?: ImplicitKind;
  name: Name;
  /** Whether the document's mentions include singletons, so that the absence of a mention is evidence. */
  hasSingletons: boolean;
}

/** New text by word index, in increasing order. An empty text deletes the word. */
export type Substitutions = [index: number, text: string][];

export interface LanguageRules {
  /** Whether `substitute` handles this kind of mention. */
  isTarget(analyzer: PhraseAnalyzer, mention: Mention): boolean;
  /** Returns the minimum confidence for the mention at `index`, if it differs from `threshold`. */
  adjustThreshold?(analyzer: PhraseAnalyzer, index: number, threshold: number): number;
  /** Converts an indefinite description to a definite one. Returns undefined if `name` cannot be repeated. */
  toDefinite(name: Name): Name | undefined;
  /** Returns undefined where the result would be ungrammatical or ambiguous. */
  substitute(context: RuleContext): Substitutions | undefined;
}
