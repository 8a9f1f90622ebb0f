import { expect, it } from 'vitest';
import { renderResults, resultsTable } from '../index.js';

const name = '<b>"joint"';
const results = {
  corpus: 'dutch',
  stages: [
    {
      name,
      bestEpoch: 2,
      epochs: [
        { epoch: 1, score: 0.25 },
        { epoch: 2, score: 0.5 },
      ],
    },
  ],
  rows: [{ name, dev: 0.5, test: { f1: 0.456, low: 0.4, high: 0.51 } }],
};

it('gives percentages, and a curve with a point for each epoch', () => {
  expect(resultsTable(results)[1]).toEqual([name, '50.0', '45.6', '40.0 to 51.0']);
  expect(renderResults(results)).toContain('points="160,150 280,110"');
});

it('escapes stage names', () => {
  expect(renderResults(results)).not.toMatch(/<b>|"joint"/);
});
