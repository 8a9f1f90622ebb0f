/** How a step's spans are pruned and paired. A span's candidate antecedents are the spans of its own example. */
import {
  add,
  and,
  ANY,
  div,
  gather,
  input,
  getLength,
  less,
  lookUp,
  cast,
  minimum,
  range,
  reshape,
  sub,
  selectTopK,
  unsqueeze,
} from '@coref/graph';
import type { DType, Tensor } from '@coref/graph';
import { createAdditiveMask } from '../network/layers.js';

/** Column j of a [spans, columns] matrix is the j-th span of the row's example. */
export interface SpanLayout {
  /** Maps [cells] scores to the [spans] indices of each example's best cells. */
  pruneCells(scores: Tensor): Tensor<'int'>;
  /** [spans, columns]: each column's span index. It is undefined if that equals the column index. */
  candidates?: Tensor<'int'>;
  /** A [spans] vector at each column, broadcastable to [spans, columns]. */
  gatherCandidates<D extends DType>(values: Tensor<D>): Tensor<D>;
  /** Maps [spans, K] column indices to span indices. */
  toSpanIndices(columns: Tensor<'int'>): Tensor<'int'>;
  /** [spans, columns]: whether the column's span precedes the row's. Cell indices sort in document order. */
  maskPreceding(cells: Tensor<'int'>): Tensor<'bool'>;
  /** Divides a scalar by the number of examples. */
  averageOverExamples(total: Tensor): Tensor;
}

/** The layout of `stepFeeds`. */
export function createExampleLayout(): SpanLayout {
  return {
    pruneCells: (scores) => selectTopK(scores, input('keep', 'int', [])),
    gatherCandidates: (values) => values,
    toSpanIndices: (columns) => columns,
    maskPreceding: (cells) => less(cells, unsqueeze(cells, 1)),
    averageOverExamples: (total) => total,
  };
}

/** The layout of `collateBatch`. Its `keep` is the largest of the examples' span counts. */
export function createBatchLayout(): SpanLayout {
  const keep = input('keep', 'int', []);
  const [cellStarts, cellEnds, spanStarts, spanEnds] = [
    'examples.cellStarts',
    'examples.cellEnds',
    'spans.exampleStarts',
    'spans.exampleEnds',
  ].map((name) => input(name, 'int', [ANY, 1]));
  const paddedSpans = add(spanStarts, range(keep));
  const candidates = minimum(paddedSpans, sub(spanEnds, 1));
  return {
    pruneCells(scores) {
      const cells = add(cellStarts, range(input('examples.cellCount', 'int', []))); // [examples, cellCount]
      const paddedScores = add(
        lookUp(scores, minimum(cells, sub(cellEnds, 1))),
        createAdditiveMask(less(cells, cellEnds)),
      );
      const ranked = add(selectTopK(paddedScores, keep), cellStarts); // [examples, keep]
      return gather(reshape(ranked, [ANY]), input('spans.rankIndices', 'int', [ANY]));
    },
    candidates,
    gatherCandidates: (values) => gather(values, candidates),
    toSpanIndices: (columns) => minimum(add(columns, spanStarts), sub(spanEnds, 1)),
    maskPreceding: (cells) => and(less(gather(cells, candidates), unsqueeze(cells, 1)), less(paddedSpans, spanEnds)),
    averageOverExamples: (total) => div(total, cast(getLength(cellStarts), 'float')),
  };
}
