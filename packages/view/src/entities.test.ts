import { expect, test, vi } from 'vitest';
import { formatLabel } from './entities.js';

test('a label normalizes only the start of a long mention', () => {
  const replace = vi.spyOn(String.prototype, 'replace');
  const result = formatLabel(' word \n'.repeat(10_000));
  const longestInput = Math.max(...replace.mock.contexts.map((text) => String(text).length));
  replace.mockRestore();
  expect(result).toBe(`${'word '.repeat(12).trimEnd()}…`);
  expect(longestInput).toBeLessThan(200);
});
