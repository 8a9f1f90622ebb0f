import type { Traits } from '../constraints/traits.js';
import type { MentionSpan } from '../document/types.js';

/** A mention that the caller supplies, for example from a named-entity recognizer. */
export interface GivenMention extends MentionSpan {
  /** Mentions with the same identifier are one entity, and those with different identifiers never are. */
  entity?: string;
}

/** A span that was given or that passed pruning. */
export interface CandidateMention {
  span: GivenMention;
  /** The probability that the span is a mention. */
  probability: number;
  isGiven?: boolean;
  /** For a given mention, whether the scorer proposed the same span. */
  isProposed?: boolean;
  /** The mention's entity. Undefined until the mention is linked. */
  entity?: Entity;
  /** The probability of the decision to link the mention, or to start a new entity with it. */
  decisionProbability?: number;
}

/** A cluster under construction. */
export interface Entity {
  traits: Traits;
  /** `mentions[0]` is the earliest in the document. The other mentions are unordered. */
  mentions: CandidateMention[];
  /** The index of the first word of the entity's most recent mention. */
  lastStart: number;
}
