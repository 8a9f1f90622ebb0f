import type { WordSpan } from '../document/types.js';
import type { Decoding } from '../scorer/decoding.js';

/** Returns the indices of the `count` highest scores above `minScore`, in descending order. Ties keep their order. */
export function selectTopKIndices(scores: Float32Array, count: number, minScore = -Infinity): number[] {
  const indices: number[] = [];
  for (let i = 0; i < scores.length; i++) {
    if (!(scores[i] > minScore)) continue;
    indices.splice(indices.findLastIndex((other) => scores[other] >= scores[i]) + 1, 0, i);
    if (indices.length > count) minScore = scores[indices.pop() as number];
  }
  return indices;
}

/** λn: the maximum number of spans to keep from `wordCount` words. */
export function getSpanBudget(wordCount: number, spansPerWord: number): number {
  return Math.ceil(wordCount * spansPerWord);
}

/** Section 3.1 of Lai and Ji: returns the indices of the candidates to keep, in descending order of score. */
export function pruneCandidates(
  scores: Float32Array,
  wordCount: number,
  { pruning, spansPerWord }: Decoding,
): number[] {
  return selectTopKIndices(scores, getSpanBudget(wordCount, spansPerWord), pruning === 'positive' ? 0 : -Infinity);
}

/** Whether two spans overlap without nesting. */
export function areCrossing(a: WordSpan, b: WordSpan): boolean {
  return a.start < b.start ? b.start < a.end && a.end < b.end : b.start < a.start && a.start < b.end && b.end < a.end;
}
