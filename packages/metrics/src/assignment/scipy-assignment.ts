import { solveSparseAssignment, type Weights } from './sparse-assignment.js';

/** The largest dense cost matrix. Larger problems use the sparse solver, which breaks ties differently. */
const MAX_PAIRS = 4_000_000;

/** Crouse's (2016) rectangular assignment, for no more rows than columns. Returns each row's column. */
function solveDenseAssignment(cost: Float64Array, rows: number, columns: number): Int32Array {
  const rowDual = new Float64Array(rows);
  const columnDual = new Float64Array(columns);
  const columnByRow = new Int32Array(rows).fill(-1);
  const rowByColumn = new Int32Array(columns).fill(-1);
  const predecessor = new Int32Array(columns);
  const distance = new Float64Array(columns);
  const pending = new Int32Array(columns);
  for (let root = 0; root < rows; root++) {
    distance.fill(Infinity);
    for (let i = 0; i < columns; i++) pending[i] = columns - 1 - i;
    const reached: number[] = [];
    let length = 0;
    for (let row = root; row >= 0; row = rowByColumn[reached[reached.length - 1]]) {
      const count = columns - reached.length;
      let nearest = 0;
      for (let i = 0; i < count; i++) {
        const column = pending[i];
        const pathLength = length + cost[row * columns + column] - rowDual[row] - columnDual[column];
        if (pathLength < distance[column]) {
          distance[column] = pathLength;
          predecessor[column] = row;
        }
        const minDistance = distance[pending[nearest]];
        if (distance[column] < minDistance || (distance[column] === minDistance && rowByColumn[column] < 0))
          nearest = i;
      }
      length = distance[pending[nearest]];
      reached.push(pending[nearest]);
      pending[nearest] = pending[count - 1];
    }
    rowDual[root] += length;
    for (const column of reached) {
      if (rowByColumn[column] >= 0) rowDual[rowByColumn[column]] += length - distance[column];
      columnDual[column] -= length - distance[column];
    }
    for (let column = reached[reached.length - 1]; column >= 0;) {
      const row = (rowByColumn[column] = predecessor[column]);
      [columnByRow[row], column] = [column, columnByRow[row]];
    }
  }
  return columnByRow;
}

/**
 * Solves maximum-weight matching with the tie-breaking of SciPy's `linear_sum_assignment`, which corefud-scorer uses.
 * Ties affect the score, and SciPy's choice depends on the zero entries too, so the matrix is dense.
 */
export function solveScipyAssignment(weights: Weights, columnCount: number): number[] {
  const rowCount = weights.length;
  if (rowCount * columnCount > MAX_PAIRS) return solveSparseAssignment(weights, columnCount);
  const isTransposed = columnCount < rowCount;
  const cost = new Float64Array(rowCount * columnCount);
  for (const [row, columns] of weights.entries()) {
    for (const [column, weight] of columns)
      cost[isTransposed ? column * rowCount + row : row * columnCount + column] = -weight;
  }
  const columnByRow = weights.map(() => -1);
  solveDenseAssignment(cost, Math.min(rowCount, columnCount), Math.max(rowCount, columnCount)).forEach(
    (chosen, index) => {
      const [row, column] = isTransposed ? [chosen, index] : [index, chosen];
      if (weights[row].has(column)) columnByRow[row] = column;
    },
  );
  return columnByRow;
}
