import { expect, test } from 'vitest';
import { formatTable } from './score-table.js';

test('formatTable aligns full-width and combining characters by their display width', () => {
  const rows = [
    ['id', 'B³'],
    ['新聞記事', '5.00'],
    ['cafe\u0301', '100.00'],
  ];
  expect(formatTable(rows).split('\n')).toEqual(['id            B³', '新聞記事    5.00', 'cafe\u0301      100.00', '']);
});
