import TinyQueue from 'tinyqueue';

/** A sparse matrix: for each row, the positive weight of each assignable column. */
export type Weights = readonly ReadonlyMap<number, number>[];

interface QueueEntry {
  distance: number;
  column: number;
  /** Insertion order, the tie-breaker. It makes the search breadth-first among equal distances. */
  order: number;
}

/** The floating-point tolerance for comparing distances. */
const EPSILON = 1e-13;

/**
 * Solves maximum-weight bipartite matching by shortest augmenting paths (the Hungarian method). It visits only
 * non-zero entries, so each search stays inside one connected component and no dense matrix is allocated.
 * @returns the column of each row, or -1 for an unassigned row
 */
export function solveSparseAssignment(weights: Weights, columnCount: number): number[] {
  // Column `columnCount + row` is a zero-weight dummy that leaves `row` unassigned.
  const size = columnCount + weights.length;
  const rowByColumn = new Int32Array(size).fill(-1);
  const columnByRow = weights.map(() => -1);
  const potential = new Float64Array(size);
  // The root of the search that last set each column's distance and predecessor.
  const seenBy = new Int32Array(size).fill(-1);
  const settledBy = new Int32Array(size).fill(-1);
  const distance = new Float64Array(size);
  const predecessor = new Int32Array(size);
  const queue = new TinyQueue<QueueEntry>([], (a, b) =>
    Math.abs(a.distance - b.distance) > EPSILON ? a.distance - b.distance : a.order - b.order,
  );
  let order = 0;

  // Rows are inserted by descending maximum weight, which reduces reassignments.
  const maxWeights = weights.map((row) => [...row.values()].reduce((a, b) => Math.max(a, b), 0));
  for (const root of [...maxWeights.keys()].sort((a, b) => maxWeights[b] - maxWeights[a])) {
    const reached: number[] = [];
    // The nearest unassigned column so far. Paths of at least its distance are pruned.
    let sink = -1;
    let limit = Infinity;
    const relaxRow = (row: number, base: number): void => {
      const relaxEdge = (weight: number, column: number): void => {
        const pathLength = base + potential[column] - weight;
        if (pathLength > (seenBy[column] === root ? Math.min(limit, distance[column]) : limit) - EPSILON) return;
        if (settledBy[column] === root) return;
        seenBy[column] = root;
        distance[column] = pathLength;
        predecessor[column] = row;
        if (rowByColumn[column] >= 0) queue.push({ distance: pathLength, column, order: order++ });
        else [sink, limit] = [column, pathLength];
      };
      relaxEdge(0, columnCount + row);
      weights[row].forEach(relaxEdge);
    };
    relaxRow(root, 0);

    for (let step; (step = queue.pop());) {
      const { column } = step;
      if (distance[column] > limit - EPSILON || settledBy[column] === root) continue;
      settledBy[column] = root;
      reached.push(column);
      relaxRow(
        rowByColumn[column],
        distance[column] + (weights[rowByColumn[column]].get(column) ?? 0) - potential[column],
      );
    }
    for (const column of reached) potential[column] += limit - distance[column];
    for (let column = sink; column >= 0;) {
      const row = (rowByColumn[column] = predecessor[column]);
      [columnByRow[row], column] = [column, columnByRow[row]];
    }
  }
  return columnByRow.map((column) => (column < columnCount ? column : -1));
}
