import type { Decoding, DocumentScorer, MentionSpan } from '@coref/core';

/**
 * The score of a member that abstains. If all members abstain, the ensemble returns this score, which the decoder never
 * selects.
 */
export const ABSTAINED = -Infinity;

/**
 * Adapts a scorer to spans of any kind and width. A span of a kind outside `implicitKinds` is not passed to the scorer,
 * and its mention and pair scores are `ABSTAINED`. For a span wider than `maxSpanWidth`, only the mention score is
 * `ABSTAINED`.
 */
export function addAbstentions(
  scorer: DocumentScorer,
  { implicitKinds: kinds = [], maxSpanWidth }: Decoding,
): DocumentScorer {
  const isSupported = ({ kind }: MentionSpan) => !kind || kinds.includes(kind);
  const findSupportedIndices = (spans: readonly MentionSpan[]) =>
    [...spans.keys()].filter((i) => isSupported(spans[i]));
  let [spanCount, anaphorCount] = [0, 0];
  // The indices of the active spans and of the anaphors that `scorer` supports.
  let [columns, rows]: number[][] = [[], []];

  return {
    async mentionScores(candidates) {
      const isCandidate = (span: MentionSpan) => isSupported(span) && span.end - span.start <= maxSpanWidth;
      const indices = [...candidates.keys()].filter((i) => isCandidate(candidates[i]));
      const scores = new Float32Array(candidates.length).fill(ABSTAINED);
      if (indices.length === 0) return scores;
      (await scorer.mentionScores(candidates.filter(isCandidate))).forEach((score, i) => (scores[indices[i]] = score));
      return scores;
    },
    async hold(spans, anaphors) {
      [spanCount, anaphorCount] = [spans.length, anaphors];
      [columns, rows] = [spans, spans.slice(-anaphors)].map(findSupportedIndices);
      if (rows.length > 0) await scorer.hold(spans.filter(isSupported), rows.length);
    },
    async coarseScores() {
      const scores = new Float32Array(anaphorCount * spanCount).fill(ABSTAINED);
      if (rows.length === 0) return scores;
      const ownScores = await scorer.coarseScores();
      rows.forEach((row, i) =>
        columns.forEach((column, j) => (scores[row * spanCount + column] = ownScores[i * columns.length + j])),
      );
      return scores;
    },
    async pairScores(antecedents) {
      const scores = new Float32Array(antecedents.length).fill(ABSTAINED);
      if (rows.length === 0 || columns.length < 2) return scores;
      const width = antecedents.length / anaphorCount;
      const ownIndices = new Map(columns.map((column, j) => [column, j]));
      // Each row lists its supported antecedents first, and is padded with span 0.
      const ownAntecedents = new Int32Array(rows.length * width);
      const pairIndices = rows.map((row, i) => {
        const pairCount = Math.min(width, spanCount - anaphorCount + row);
        const pairs = Array.from({ length: pairCount }, (_, k) => row * width + k).filter((pair) =>
          ownIndices.has(antecedents[pair]),
        );
        pairs.forEach((pair, k) => (ownAntecedents[i * width + k] = ownIndices.get(antecedents[pair]) as number));
        return pairs;
      });
      const ownScores = await scorer.pairScores(ownAntecedents);
      pairIndices.forEach((pairs, i) => pairs.forEach((pair, k) => (scores[pair] = ownScores[i * width + k])));
      return scores;
    },
    close: () => scorer.close?.(),
  };
}
