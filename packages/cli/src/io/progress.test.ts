import { expect, it } from 'vitest';
import { roundDuration } from './progress.js';

it.each([
  [7, 7],
  [12, 10],
  [119, 120],
  [3598, 3600],
  [7150, 7200],
])('rounds %i seconds to %i, carrying into the next unit', (seconds, expected) => {
  expect(roundDuration(seconds)).toBe(expected);
});
