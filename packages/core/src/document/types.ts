/** An end-exclusive range in an unspecified unit. It is assignable to and from both `WordSpan` and `CharSpan`. */
export interface Span {
  start: number;
  end: number;
}

/** A range of word indices. The type checker rejects it where a `CharSpan` is expected. */
export interface WordSpan extends Span {
  /** A type brand, which does not exist at run time. */
  readonly __unit?: 'word';
}

/** A range of character offsets. The type checker rejects it where a `WordSpan` is expected. */
export interface CharSpan extends Span {
  /** A type brand, which does not exist at run time. */
  readonly __unit?: 'char';
}

/** Mentions without a word of their own: a finite verb's dropped subject, and a pronoun attached to a word. */
export const implicitKinds = ['zero', 'attached'] as const;

export type ImplicitKind = (typeof implicitKinds)[number];

/** The location of a mention. An implicit mention has a `kind`, and its range is its host word alone. */
export interface MentionSpan extends WordSpan {
  kind?: ImplicitKind;
}

/** A word and its UTF-16 offsets in the document's text, end-exclusive. */
export interface Word extends CharSpan {
  text: string;
}

export interface Sentence extends WordSpan {
  speaker?: string;
}

/**
 * A CoNLL-U empty node, such as a dropped subject. It is not among a document's `words`.
 * Words and empty nodes together are nodes: a word's position is its index, and an empty node's is a fraction.
 */
export interface EmptyNode {
  /** A fraction between the indices of the adjacent words. */
  position: number;
  /** The index of the node's sentence. */
  sentence: number;
  /** Each parent's CoNLL-U id ("0" is the root) and dependency relation. */
  dependencies: { parent: string; relation: string }[];
}

/** A CoNLL-U token that is several words, as "del" is "de" and "el". Its range is those words. */
export interface MultiwordToken extends WordSpan {
  text: string;
  /** The universal part-of-speech tag of each word. */
  tags: string[];
}

/** A word whose dependency relation is `aux` or `cop`, so that its clause's subject depends on its parent. */
export interface Auxiliary {
  word: number;
  finite: boolean;
}

/** An input's unrecognized JSON fields or table columns. JSON writers restore them. */
export type Fields = Record<string, unknown>;

/** A phrase that refers to an entity. A mention made of empty nodes alone has `start === end`. */
export interface Mention extends MentionSpan {
  /** The position of the mention's head: a word's index or, if fractional, an empty node's position. */
  head?: number;
  /** The positions of the mention's nodes, if they differ from the contiguous range. The span covers any gaps. */
  nodes?: number[];
  /** The mention's fields in the source CorefUD file, such as `e1-person-2`. */
  label?: string;
  /** The probability that the span is a mention and belongs to its cluster. */
  confidence?: number;
  /** The probability that the span corefers with the cluster's earlier mentions, given that it is a mention. */
  linkConfidence?: number;
  fields?: Fields;
}

/** The mentions of one entity. */
export interface Cluster {
  /** The entity's identifier in the source file. */
  id?: string;
  name?: string;
  /** The name of the speaker that the entity denotes. */
  speaker?: string;
  mentions: Mention[];
  fields?: Fields;
}

/** The lines that a document was read from, from which a writer preserves its other columns and comments. */
export interface Source {
  format: 'conll' | 'semeval' | 'conllu' | 'e2e';
  lines: string[];
  /** The `global.Entity` header that applies, which a CorefUD file may contain only once. */
  entityFields?: string;
}

export interface Document {
  id: string;
  text: string;
  words: Word[];
  /** The sentences, which are non-empty and partition `words` in order. */
  sentences: Sentence[];
  clusters: Cluster[];
  /** True when an unannotated phrase may still be a mention, as with Wikipedia's links. */
  partlyAnnotated?: boolean;
  /** Candidates whose annotation is unknown. Training losses mask them. */
  ignored?: MentionSpan[];
  multiwordTokens?: MultiwordToken[];
  auxiliaries?: Auxiliary[];
  /** The CoNLL-U empty nodes, sorted by `position`. */
  emptyNodes?: EmptyNode[];
  /** For each word, the index of its parent in the dependency tree, or -1. */
  parents?: number[];
  source?: Source;
  fields?: Fields;
}
