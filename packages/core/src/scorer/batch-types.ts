import type { Block } from '../decoder/blocks.js';
import type { Document, MentionSpan } from '../document/types.js';
import type { Decoding } from './decoding.js';

/** What one `decode` call requires of a scorer. */
export interface DecodeRequest {
  decoding: Required<Decoding>;
  /** The caller's mentions. */
  mentions: readonly MentionSpan[];
  /** If false, `selectMentions` returns no candidates. */
  findMentions: boolean;
  /** The maximum number of words in a block. */
  blockWords: number;
}

/**
 * The batch interface of a `Scorer`. The implementation prunes and selects antecedents itself, so intermediate results
 * can stay on a device, and it may combine the calls of all documents that are being decoded at the same time into one
 * run.
 */
export interface BatchScorer {
  /** @returns undefined if `request` is not supported; the decoder then calls `Scorer.open` */
  open(document: Document, request: DecodeRequest): SegmentScorer | undefined;
  /** @returns a batch scorer for the mean of this scorer and `others`, or undefined if they cannot share runs */
  average?(others: readonly BatchScorer[]): BatchScorer | undefined;
}

export interface ScoredSpan {
  span: MentionSpan;
  /** The mention logit. */
  score: number;
}

/** Two [anaphorCount, width] matrices. */
export interface AntecedentRanking {
  width: number;
  /** Indices into the spans, in descending order of coarse score if a segment has several blocks. The padding is -1. */
  indices: Int32Array;
  /** The pair logits. */
  scores: Float32Array;
}

/** Scores one document in segments of consecutive blocks. Method calls must not overlap. */
export interface SegmentScorer {
  /** The maximum number of blocks in a segment. */
  readonly blockCount: number;
  /**
   * Starts a segment.
   * @param givenSpans the caller's mentions that start in `blocks`
   * @returns for each block, its candidates after pruning, in descending order of score
   */
  selectMentions(blocks: readonly Block[], givenSpans: readonly MentionSpan[]): Promise<ScoredSpan[][]>;
  /**
   * Scores the `antecedentCount` best antecedents (all, if null) of each of the last `anaphorCount` spans.
   * @param spans in document order: objects from this segment's `selectMentions`, or from the previous call's `spans`
   */
  rankAntecedents(
    spans: readonly MentionSpan[],
    anaphorCount: number,
    antecedentCount: number | null,
  ): Promise<AntecedentRanking>;
  close?(): void | Promise<void>;
}
