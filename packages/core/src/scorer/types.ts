import type { Document, MentionSpan } from '../document/types.js';
import type { BatchScorer } from './batch-types.js';
import type { Calibration } from './calibration.js';
import type { Decoding } from './decoding.js';

/** Results that scorers can share, such as the output of frozen encoder layers. A key must identify every input of its value. */
export interface ScorerCache {
  get(key: string, compute: () => Promise<Float32Array>): Promise<Float32Array>;
}

/** A model, an ensemble or anything else that can score spans and pairs of spans. Scores are logits. */
export interface Scorer {
  readonly decoding: Decoding;
  /**
   * The number of overlapping `decode` calls that saturates the scorer; 1 by default. Overlapping calls share batches,
   * so a caller fills a batch by starting this many without awaiting each.
   */
  readonly concurrency?: number;
  /** Callers start no further call while the documents in flight have this many words in total. Unlimited by default. */
  readonly concurrentWords?: number;
  /** The decoder uses `batch` instead of `open` for supported requests. */
  readonly batch?: BatchScorer;
  /** Applied to each mention's `confidence`. An ensemble does not inherit its members' calibrations. */
  readonly calibration?: Calibration;
  open(document: Document, cache: ScorerCache): DocumentScorer | Promise<DocumentScorer>;
}

/**
 * A scorer's state for one document. For each block, the decoder calls the methods sequentially, in the order below.
 * `createScorer` implements this protocol from plain functions.
 */
export interface DocumentScorer {
  /** One score for each of a block's candidates, which come in document order. */
  mentionScores(candidates: readonly MentionSpan[]): Promise<Float32Array>;
  /**
   * Sets the spans that the next two calls index, in document order. The last `anaphorCount` are this block's.
   * The others are objects from the previous call; state for spans that are absent can be evicted.
   */
  hold(spans: readonly MentionSpan[], anaphorCount: number): Promise<void>;
  /** Coarse logits, [anaphorCount, spanCount], that select the K antecedents. Entries for later spans are ignored. */
  coarseScores(): Promise<Float32Array>;
  /**
   * The logit of each pair in `antecedents`, which is [anaphorCount, K]. The dummy antecedent's logit is 0.
   * An anaphor with fewer than K spans before it has its row padded with index 0.
   */
  pairScores(antecedents: Int32Array): Promise<Float32Array>;
  close?(): void | Promise<void>;
}
