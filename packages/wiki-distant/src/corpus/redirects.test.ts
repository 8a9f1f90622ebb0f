import { expect, it } from 'vitest';
import { followRedirects, RedirectTableBuilder } from './redirects.js';

it('follows redirect chains and terminates on cycles', () => {
  const builder = new RedirectTableBuilder();
  for (const [title, target] of ['AB', 'B東', 'XY', 'YX', ['Out', '']]) builder.addRedirect(title, target);
  const targets = ['A', 'B', '東', 'X', 'Out'].map((title) => followRedirects(builder.table, title));
  expect(targets).toEqual(['東', '東', '東', 'X', '']);
});

it('keeps every redirect across rehashes, in under 100 bytes each', () => {
  const builder = new RedirectTableBuilder();
  const numbers = Array.from({ length: 100_000 }, (_, i) => i);
  for (const i of numbers) builder.addRedirect(`Other name ${i}`, `Título número ${i}`);
  const { table } = builder;
  expect(numbers.filter((i) => followRedirects(table, `Other name ${i}`) !== `Título número ${i}`)).toEqual([]);
  expect([table.slots, ...table.targets].reduce((sum, { byteLength }) => sum + byteLength, 0)).toBeLessThan(
    100 * numbers.length,
  );
});
