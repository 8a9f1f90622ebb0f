import type { AntecedentRanking, DecodeRequest, MentionSpan, ScoredSpan, SegmentScorer } from '@coref/core';
import type { Block } from '@coref/core/internal';
import type { Window } from '@coref/encoder/internal';
import type { Attributes } from '../span-attributes.js';
import type { RankingRequest } from './antecedent-batch.js';
import type { BatchQueue } from './batch-queue.js';
import type { Segment, SegmentMentions } from './mention-batch.js';

/** The maximum number of words in a segment, unless one block has more. */
const SEGMENT_WORDS = 6400;

export interface BatchQueues {
  mentions: BatchQueue<Segment, SegmentMentions>;
  antecedents: BatchQueue<RankingRequest, AntecedentRanking>;
}

/** Submits one document's work to the queues that all documents share, and keeps its spans' states between calls. */
export class SpanSegmentScorer implements SegmentScorer {
  readonly blockCount: number;
  #states = new Map<MentionSpan, Float32Array>();
  #rankedSpans: readonly MentionSpan[] = [];

  constructor(
    private readonly queues: BatchQueues,
    private readonly request: DecodeRequest,
    private readonly windows: readonly Window[],
    private readonly getAttributes: (spans: readonly MentionSpan[]) => Attributes,
  ) {
    this.blockCount = Math.max(Math.floor(SEGMENT_WORDS / request.blockWords), 1);
  }

  async selectMentions(blocks: readonly Block[], givenSpans: readonly MentionSpan[]): Promise<ScoredSpan[][]> {
    const { request } = this;
    const [{ start }, lastBlock] = [blocks[0], blocks[blocks.length - 1]];
    const sentenceEnd = lastBlock.limits[lastBlock.limits.length - 1];
    const candidateEnd = Math.min(sentenceEnd, lastBlock.end - 1 + Math.floor(request.decoding.maxSpanWidth));
    const end = givenSpans.reduce((furthest, span) => Math.max(furthest, span.end), candidateEnd);
    const windows = this.windows.filter((window) => window.end > start && window.start < end);
    // Copies, so that a retained span does not keep its whole batch in memory.
    this.#states = new Map(this.#rankedSpans.map((span) => [span, this.#getState(span).slice()]));
    const { candidatesByBlock, states } = await this.queues.mentions.enqueueRequest({
      start,
      end,
      request,
      blocks,
      windows,
      givenSpans,
    });
    for (const [span, state] of this.#states) states.set(span, state);
    this.#states = states;
    return candidatesByBlock;
  }

  async rankAntecedents(
    spans: readonly MentionSpan[],
    anaphorCount: number,
    antecedentCount: number | null,
  ): Promise<AntecedentRanking> {
    this.#rankedSpans = spans;
    const width = Math.min(antecedentCount ?? Infinity, spans.length - 1);
    if (width === 0) return { width, indices: new Int32Array(), scores: new Float32Array() };
    const states = spans.map((span) => this.#getState(span));
    return this.queues.antecedents.enqueueRequest({
      states,
      attributes: this.getAttributes(spans),
      anaphorCount,
      width,
    });
  }

  #getState(span: MentionSpan): Float32Array {
    return this.#states.get(span) as Float32Array;
  }
}
