import { ModelError } from '@coref/core';
import type { Document, DocumentScorer, MentionSpan, ScorerCache } from '@coref/core';
import type { Feeds } from '@coref/graph';
import { createAttributeExtractor, prefixKeys } from '../span-attributes.js';
import { getKindId, getSlot, getSlotCount } from '../cells.js';
import type { Stage } from '../network/inference-graphs.js';
import { WordVectorReader } from './word-vector-reader.js';
import type { WindowEmbedder } from './word-vector-reader.js';

/** A given mention can be as long as the document. It is truncated to this many words, which bounds the memory. */
const MAX_ENCODED_SPAN_WIDTH = 400;

/** The part of `SpanModel` that scores blocks. */
interface BlockModel extends WindowEmbedder {
  runStage(stage: Stage, feeds: Feeds): Promise<Float32Array>;
}

interface SpanState {
  vector: Float32Array;
  refined?: Float32Array;
  mentionScore: number;
}

/** Scores one document block by block. It retains only the current block's windows and the active spans' states. */
export class SpanDocumentScorer implements DocumentScorer {
  readonly #words: WordVectorReader;
  readonly #getAttributes: ReturnType<typeof createAttributeExtractor>;
  #states = new Map<MentionSpan, SpanState>();
  #anaphors: readonly MentionSpan[] = [];

  constructor(
    private readonly model: BlockModel,
    document: Document,
    cache: ScorerCache,
  ) {
    this.#words = new WordVectorReader(model, document, cache);
    this.#getAttributes = createAttributeExtractor(document, model.manifest.architecture.genres);
  }

  async mentionScores(candidates: readonly MentionSpan[]): Promise<Float32Array> {
    const { architecture } = this.model.manifest;
    const slotCount = getSlotCount(architecture);
    const { offset, words } = await this.#words.readSpanWords(candidates);
    const cells = await this.model.runStage('mentions', { words });
    // A span wider than L, from the caller or another ensemble member, gets the logit of its first L words.
    const longestSlot = getSlot(architecture, { start: 0, end: architecture.maxSpanWidth });
    const scores = new Float32Array(candidates.length);
    for (let i = 0; i < scores.length; i++) {
      const { start, kind } = candidates[i];
      const slot = getSlot(architecture, candidates[i]);
      if (slot < 0 && kind)
        throw new ModelError(`Cannot score a mention of kind "${kind}", which is not in architecture.implicitKinds`);
      scores[i] = cells[(start - offset) * slotCount + (slot < 0 ? longestSlot : slot)];
    }
    return scores;
  }

  async hold(spans: readonly MentionSpan[], anaphorCount: number): Promise<void> {
    const anaphorSpans = spans.slice(-anaphorCount);
    const truncated = anaphorSpans.map(({ start, end, kind }) => ({
      start,
      end: Math.min(end, start + MAX_ENCODED_SPAN_WIDTH),
      kind,
    }));
    const { offset, words } = await this.#words.readSpanWords(truncated);
    const [starts, ends] = (['start', 'end'] as const).map((side) =>
      Int32Array.from(truncated, (span) => span[side] - offset),
    );
    const kinds = Int32Array.from(truncated, ({ kind }) => getKindId(kind));
    const vectors = splitRows(await this.model.runStage('spans', { words, starts, ends, kinds }), anaphorCount);
    const scores = this.model.manifest.architecture.pairTerms.includes('mentions')
      ? await this.mentionScores(truncated)
      : [];
    anaphorSpans.forEach((span, i) => this.#states.set(span, { vector: vectors[i], mentionScore: scores[i] ?? 0 }));
    this.#states = new Map(spans.map((span) => [span, this.#states.get(span) as SpanState]));
    this.#anaphors = anaphorSpans;
  }

  coarseScores(): Promise<Float32Array> {
    return this.model.runStage('coarse', this.#createFeeds([...this.#states.keys()]));
  }

  async pairScores(antecedents: Int32Array): Promise<Float32Array> {
    const count = this.#anaphors.length;
    const width = antecedents.length / count;
    const shape = [count, width];
    // The graph projects every input span, so the spans that no anaphor selected are omitted.
    const activeSpans = [...this.#states.keys()];
    const compactIndices = new Map([...new Set(antecedents)].map((index, i) => [index, i]));
    const spans = Array.from(compactIndices.keys(), (index) => activeSpans[index]);
    const chosen = { data: antecedents.map((index) => compactIndices.get(index) as number), shape };
    const feeds = { ...this.#createFeeds(spans), chosen };
    if (!this.model.manifest.architecture.refine) return this.model.runStage('pairs', feeds);

    const olderCount = activeSpans.length - count;
    // An ensemble also pads a row with span 0 where this model abstains, and that span must count once.
    const isRepeatedPadding = (i: number) => antecedents[i] === 0 && antecedents.indexOf(0, i - (i % width)) < i;
    const allowed = antecedents.map((_, i) =>
      Number(i % width < olderCount + Math.floor(i / width) && !isRepeatedPadding(i)),
    );
    const refined = await this.model.runStage('refine', { ...feeds, allowed: { data: allowed, shape } });
    splitRows(refined, count).forEach((row, i) => ((this.#states.get(this.#anaphors[i]) as SpanState).refined = row));
    return this.model.runStage('pairs', {
      ...feeds,
      'anaphors.refined': refined,
      'spans.refined': this.#stackRows(spans, (each) => each.refined ?? each.vector),
    });
  }

  /** The graph inputs for the anaphors and for their candidate antecedents, `spans`. */
  #createFeeds(spans: readonly MentionSpan[]): Feeds {
    const getFeeds = (side: readonly MentionSpan[]) => ({
      ...this.#getAttributes(side),
      vectors: this.#stackRows(side, ({ vector }) => vector),
      mentionScores: this.#stackRows(side, ({ mentionScore }) => [mentionScore]),
    });
    return { ...prefixKeys('spans', getFeeds(spans)), ...prefixKeys('anaphors', getFeeds(this.#anaphors)) };
  }

  /** Stacks one row for each of `spans` into a matrix. */
  #stackRows(spans: readonly MentionSpan[], getRow: (state: SpanState) => ArrayLike<number>): Float32Array {
    const rows = spans.map((span) => getRow(this.#states.get(span) as SpanState));
    const matrix = new Float32Array(rows.length * rows[0].length);
    rows.forEach((row, i) => matrix.set(row, i * row.length));
    return matrix;
  }
}

/** Returns copies, so that a retained span does not keep its whole block in memory. */
function splitRows(matrix: Float32Array, count: number): Float32Array[] {
  const size = matrix.length / count;
  return Array.from({ length: count }, (_, i) => matrix.slice(i * size, (i + 1) * size));
}
