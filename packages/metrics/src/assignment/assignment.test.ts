import fc from 'fast-check';
import { expect, test } from 'vitest';
import { solveSparseAssignment } from './sparse-assignment.js';
import { solveScipyAssignment } from './scipy-assignment.js';

function solveByBruteForce([row, ...rest], taken = []) {
  if (!row) return 0;
  const choices = [...row].filter(([column]) => !taken.includes(column));
  return Math.max(
    solveByBruteForce(rest, taken),
    ...choices.map(([column, weight]) => weight + solveByBruteForce(rest, [...taken, column])),
  );
}

test.each([solveSparseAssignment, solveScipyAssignment])('%o finds the maximum weight', (match) => {
  const row = fc.array(
    fc.tuple(
      fc.nat(4),
      fc.integer({ min: 1, max: 9 }).map((n) => n / 7),
    ),
    { maxLength: 5 },
  );
  const property = fc.property(
    fc.array(
      row.map((cells) => new Map(cells)),
      { maxLength: 7 },
    ),
    (weights) => {
      const chosen = match(weights, 5);
      const taken = chosen.filter((column) => column >= 0);
      expect(new Set(taken).size).toBe(taken.length);
      expect(chosen.reduce((sum, column, i) => sum + (column < 0 ? 0 : weights[i].get(column)), 0)).toBeCloseTo(
        solveByBruteForce(weights),
        12,
      );
    },
  );
  fc.assert(property, { seed: 7, numRuns: 1000 });
});

test('solves a component too large for a matrix', () => {
  const chain = Array.from(
    { length: 50_000 },
    (_, row) =>
      new Map([
        [row, 1],
        [row + 1, 2],
      ]),
  );
  expect(solveScipyAssignment(chain, chain.length + 1).every((column, row) => column === row + 1)).toBe(true);
});

test('an empty row affects tie-breaking, as in SciPy', () => {
  const tied = new Map([
    [0, 1],
    [1, 1],
  ]);
  expect(solveScipyAssignment([tied, new Map()], 2)).toEqual([0, -1]);
  expect(solveScipyAssignment([new Map(), tied], 2)).toEqual([-1, 1]);
});
