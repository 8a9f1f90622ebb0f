import { setImmediate } from 'node:timers/promises';
import type { BatchScorer, DecodeRequest, Document, SegmentScorer } from '@coref/core';
import type { Encoder } from '@coref/encoder';
import { ProgramCache } from '@coref/graph/internal';
import type { Precision } from '@coref/graph/internal';
import { createAttributeExtractor } from '../span-attributes.js';
import { collateRankings } from './antecedent-batch.js';
import type { RankingRequest } from './antecedent-batch.js';
import { BatchQueue } from './batch-queue.js';
import { buildAntecedentGraph, buildMentionGraph } from './graphs.js';
import type { BatchMember } from './graphs.js';
import { collateSegments } from './mention-batch.js';
import type { Segment } from './mention-batch.js';
import { SpanSegmentScorer } from './segment-scorer.js';
import type { BatchQueues } from './segment-scorer.js';

/** The length limit for batching on the CPU, where longer documents are no faster in a batch. */
const MAX_CPU_DOCUMENT_WORDS = 64;

/** The limits of an antecedent run, for each token of `batchTokens`. They keep its memory near a mention run's. */
const PER_TOKEN_LIMITS = { spans: 0.5, coarseScores: 1024, pairScores: 16 };

export interface BatchSettings {
  precision: Precision;
  /** The maximum number of tokens in a run, unless one segment has more. */
  batchTokens: number;
  /** The number of worker threads that run the encoder, or 0. */
  replicaCount: number;
  /** Whether each graph runs on a worker thread. */
  useWorker: boolean;
}

/**
 * Scores the segments of all documents in flight in two runs for each batch, for one model or the mean of several. On
 * the CPU the scorer accepts only short documents, and a batch has windows of one length, so no result depends on the
 * batch.
 */
export class SpanBatchScorer implements BatchScorer {
  /** The graph builders for the mention run and the antecedent run. */
  readonly graphs = {
    mentions: () => buildMentionGraph(this.encoder, this.members, this.settings.precision),
    antecedents: () => buildAntecedentGraph(this.members),
  };
  readonly #programs: ProgramCache;
  readonly #queues: BatchQueues;
  /** The results of `average`, which are reused and released with this scorer. */
  readonly #ensembles: SpanBatchScorer[] = [];

  constructor(
    private readonly encoder: Encoder,
    private readonly members: readonly BatchMember[],
    private readonly settings: BatchSettings,
  ) {
    this.#programs = new ProgramCache({ ...encoder.placement, useWorker: settings.useWorker });
    // One batch is queued for each worker, so that none is idle while this thread decodes.
    const workerConcurrency = settings.useWorker ? 2 : 1;
    this.#queues = {
      mentions: new BatchQueue({
        createFilter: () => createSegmentFilter(settings.batchTokens, this.#isOnCpu),
        concurrency: 2 * settings.replicaCount || workerConcurrency,
        run: async (segments) => {
          const { feeds, splitOutputs } = collateSegments(segments, members[0].network);
          return splitOutputs(await (await this.#getMentionProgram()).run(feeds));
        },
      }),
      antecedents: new BatchQueue({
        createFilter: () => createRankingFilter(settings.batchTokens),
        concurrency: workerConcurrency,
        run: async (requests) => {
          const { feeds, splitOutputs } = collateRankings(requests);
          return splitOutputs(await (await this.#getAntecedentProgram()).run(feeds));
        },
      }),
    };
  }

  open(document: Document, request: DecodeRequest): SegmentScorer | undefined {
    const { maxSpanWidth, windowTokens, genres } = this.members[0].network;
    const { decoding, mentions } = request;
    if (decoding.antecedents === null || decoding.maxSpanWidth > maxSpanWidth) return undefined;
    if (mentions.some(({ start, end }) => end - start > maxSpanWidth)) return undefined;
    if (this.#isOnCpu && document.words.length > MAX_CPU_DOCUMENT_WORDS) return undefined;
    const windows = this.encoder.splitIntoWindows(document, windowTokens);
    if (this.#isOnCpu && windows.length > 1) return undefined;
    return new SpanSegmentScorer(this.#queues, request, windows, createAttributeExtractor(document, genres));
  }

  average(others: readonly BatchScorer[]): BatchScorer | undefined {
    if (!others.every((other) => this.#canShareRuns(other))) return undefined;
    const members = [this, ...others].flatMap((scorer) => scorer.members);
    const existing = this.#ensembles.find(
      (ensemble) =>
        ensemble.members.length === members.length && ensemble.members.every((each, i) => each === members[i]),
    );
    if (existing) return existing;
    const ensemble = new SpanBatchScorer(this.encoder, members, this.settings);
    this.#ensembles.push(ensemble);
    return ensemble;
  }

  /** Starts to compile both graphs on other threads. A failure is reported when a graph is run. */
  async precompileGraphs(): Promise<void> {
    for (const compileGraph of [() => this.#getMentionProgram(true), () => this.#getAntecedentProgram(true)]) {
      compileGraph().catch(() => undefined);
      // The runtime starts creating a session in the event loop's next iteration.
      await setImmediate();
    }
  }

  async release(): Promise<void> {
    await this.#programs.release();
    for (const ensemble of this.#ensembles) await ensemble.release();
  }

  get #isOnCpu(): boolean {
    return this.encoder.placement.device === 'cpu';
  }

  /** Equal member counts keep the mean of all members equal to the mean of the scorers. */
  #canShareRuns(other: BatchScorer): other is SpanBatchScorer {
    const getSignature = ({ settings, members }: SpanBatchScorer) => {
      const { maxSpanWidth, implicitKinds, windowTokens, genres } = members[0].network;
      return JSON.stringify([settings, members.length, maxSpanWidth, implicitKinds, windowTokens, genres]);
    };
    return (
      other instanceof SpanBatchScorer && other.encoder === this.encoder && getSignature(other) === getSignature(this)
    );
  }

  #getMentionProgram(background = false) {
    const replicate = this.settings.replicaCount > 0;
    return this.#programs.getMultiOutputProgram('mentions', this.graphs.mentions, { replicate, background });
  }

  #getAntecedentProgram(background = false) {
    return this.#programs.getMultiOutputProgram('antecedents', this.graphs.antecedents, {
      background,
    });
  }
}

function createSegmentFilter(batchTokens: number, requiresEqualLengths: boolean): (segment: Segment) => boolean {
  let firstLength: number | undefined;
  let tokenCount = 0;
  return ({ windows }) => {
    const length = windows.reduce((count, { ids }) => count + ids.length, 0);
    if (firstLength !== undefined) {
      if (tokenCount + length > batchTokens || (requiresEqualLengths && length !== firstLength)) return false;
    }
    firstLength ??= length;
    tokenCount += length;
    return true;
  };
}

function createRankingFilter(batchTokens: number): (request: RankingRequest) => boolean {
  let batch = { spanCount: 0, anaphorCount: 0, bandSize: 0, width: 0 };
  return ({ states, anaphorCount, width }) => {
    const next = {
      spanCount: batch.spanCount + states.length,
      anaphorCount: batch.anaphorCount + anaphorCount,
      bandSize: Math.max(batch.bandSize, states.length),
      width: Math.max(batch.width, width),
    };
    const isWithinLimits =
      next.spanCount <= PER_TOKEN_LIMITS.spans * batchTokens &&
      next.anaphorCount * next.bandSize <= PER_TOKEN_LIMITS.coarseScores * batchTokens &&
      next.anaphorCount * next.width <= PER_TOKEN_LIMITS.pairScores * batchTokens;
    if (!isWithinLimits && batch.spanCount > 0) return false;
    batch = next;
    return true;
  };
}
