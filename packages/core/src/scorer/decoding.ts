import type { ImplicitKind } from '../document/types.js';

/** The settings with which the decoder converts a scorer's logits to clusters. */
export interface Decoding {
  /** L: the maximum width of a candidate span, in words. */
  maxSpanWidth: number;
  /** `top` keeps the best `spansPerWord × words` candidates; `positive` keeps those of them that score above 0. */
  pruning: 'positive' | 'top';
  spansPerWord: number;
  /** K: the number of antecedents that receive a pair score after coarse pruning, or null for all. */
  antecedents: number | null;
  /** Selects the highest-scoring antecedent's entity, or the entity with the highest total probability. */
  link: 'antecedent' | 'entity';
  /** Whether clusters of one mention are returned. */
  singletons: boolean;
  /** The kinds of implicit mention that the scorer can score. Spans of other kinds are not passed. Default: none. */
  implicitKinds?: readonly ImplicitKind[];
}
