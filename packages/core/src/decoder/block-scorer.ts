import type { Document } from '../document/types.js';
import { CorefError } from '../errors.js';
import type { DecodeRequest, SegmentScorer } from '../scorer/batch-types.js';
import { createLruCache } from '../scorer/lru-cache.js';
import type { DocumentScorer, Scorer, ScorerCache } from '../scorer/types.js';
import { listCandidates } from './blocks.js';
import { pruneCandidates, selectTopKIndices } from './pruning.js';

/** Opens `document` with the scorer's batch interface if that supports `request`, and otherwise with `Scorer.open`. */
export async function openSegmentScorer(
  scorer: Scorer,
  document: Document,
  request: DecodeRequest,
  cache?: ScorerCache,
): Promise<SegmentScorer> {
  return (
    scorer.batch?.open(document, request) ??
    toSegmentScorer(await scorer.open(document, cache ?? createLruCache()), request)
  );
}

/** Adapts `scorer` to segments of one block, with pruning and antecedent selection on the host. */
export function toSegmentScorer(scorer: DocumentScorer, { decoding, findMentions }: DecodeRequest): SegmentScorer {
  return {
    blockCount: 1,
    async selectMentions([block]) {
      if (!findMentions) return [[]];
      const candidates = listCandidates(block, decoding.maxSpanWidth, decoding.implicitKinds);
      const scores = validateScores(await scorer.mentionScores(candidates), candidates.length, 'mention');
      const indices = pruneCandidates(scores, block.end - block.start, decoding);
      return [indices.map((index) => ({ span: candidates[index], score: scores[index] }))];
    },
    async rankAntecedents(spans, anaphorCount, antecedentCount) {
      await scorer.hold(spans, anaphorCount);
      const rows = await scoreAntecedents(scorer, spans.length, anaphorCount, antecedentCount);
      const width = Math.min(antecedentCount ?? Infinity, spans.length - 1);
      const indices = new Int32Array(anaphorCount * width).fill(-1);
      const scores = new Float32Array(indices.length);
      rows.forEach((row, i) =>
        row.forEach(({ index, score }, k) => {
          indices[i * width + k] = index;
          scores[i * width + k] = score;
        }),
      );
      return { width, indices, scores };
    },
    close: () => scorer.close?.(),
  };
}

/** Coarse-to-fine pruning: computes the pair scores of each anaphor's `antecedentCount` best antecedents. */
export async function scoreAntecedents(
  scorer: DocumentScorer,
  spanCount: number,
  anaphorCount: number,
  antecedentCount: number | null,
): Promise<{ index: number; score: number }[][]> {
  const width = Math.min(antecedentCount ?? Infinity, spanCount - 1);
  const earlierCounts = Array.from({ length: anaphorCount }, (_, i) => spanCount - anaphorCount + i);
  if (width === 0) return earlierCounts.map(() => []);

  const coarse =
    width < spanCount - 1 && validateScores(await scorer.coarseScores(), anaphorCount * spanCount, 'coarse');
  const rows = earlierCounts.map((count, i) =>
    coarse ? selectTopKIndices(coarse.subarray(i * spanCount, i * spanCount + count), width) : [...Array(count).keys()],
  );
  // Short rows are padded with span 0, whose scores are not read.
  const antecedents = new Int32Array(anaphorCount * width);
  rows.forEach((row, i) => antecedents.set(row, i * width));
  const scores = validateScores(await scorer.pairScores(antecedents), antecedents.length, 'pair');
  return rows.map((row, i) => row.map((index, k) => ({ index, score: scores[i * width + k] })));
}

/** @throws CorefError if `scores` has a NaN, or a length other than `count` */
export function validateScores(scores: Float32Array, count: number, kind: string): Float32Array {
  if (scores.length !== count)
    throw new CorefError(`The scorer returned ${scores.length} ${kind} scores; expected ${count}`);
  if (scores.includes(NaN))
    throw new CorefError(`The scorer returned NaN at index ${scores.findIndex(Number.isNaN)} of the ${kind} scores`);
  return scores;
}
