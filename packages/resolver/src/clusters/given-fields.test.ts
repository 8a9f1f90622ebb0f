import { expect, test } from 'vitest';
import { createRuleScorer } from '#testing/rule-scorer';
import { prepareDocument } from '../input/prepare-document.js';
import { validateInput } from '../input/validate-input.js';
import { resolveWith } from '../resolve-with.js';

const TEXT = 'Ann left. She was tired.';
const scorer = createRuleScorer({
  mention: ({ start, end }, { words }) => (end === start + 1 && /^\p{Lu}/u.test(words[start].text) ? 5 : -5),
  pair: () => 5,
});

async function resolveCluster(...mentions: object[]) {
  const input = { text: TEXT, mentions: mentions.map((fields) => ({ start: 0, end: 3, ...fields })) };
  const { clusters } = await resolveWith(scorer, input);
  return { ...clusters[0], mentions: clusters[0].mentions.map(({ text }) => text) };
}

test("copies the caller's entity, name and other fields to the cluster", async () => {
  const fields = { entity: 'Q1', name: 'Ann Smith', label: 'PER', kind: 'person', scores: { linker: 0.5 } };
  expect(await resolveCluster(fields)).toEqual({ id: 0, ...fields, mentions: ['Ann', 'She'] });
});

test.each([
  [0, 0],
  [76, 76],
  ['76', '76'],
  [2n ** 64n, '18446744073709551616'],
  [null, undefined],
])('returns entity %s as %s', async (entity, expected) => {
  expect((await resolveCluster({ entity })).entity).toBe(expected);
});

test('takes the first value of each field, and the first name that is not blank', async () => {
  const cluster = await resolveCluster({ label: 'PER' }, { label: 'ORG', url: 'x' }, { start: 10, end: 13, name: 'A' });
  expect(cluster).toMatchObject({ label: 'PER', url: 'x', name: 'A' });
  expect((await resolveCluster({ name: ' ' })).name).toBe('Ann');
});

test('omits fields that the result defines and values that are not JSON', async () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  const fields = { id: 'm1', mentions: 3, text: 'Ann', confidence: 0.1, circular, toLabel: () => 'PER' };
  expect(await resolveCluster(fields)).toEqual({ id: 0, name: 'Ann', mentions: ['Ann', 'She'] });
});

test('prepares a validated input as it does the original, which the worker relies on', () => {
  const input = { text: TEXT, mentions: [{ start: 0, end: 3, entity: 7, label: 'PER' }] };
  expect(prepareDocument(JSON.parse(JSON.stringify(validateInput(input))))).toEqual(prepareDocument(input));
});

test('rejects an entity that is neither a string nor a number', async () => {
  await expect(resolveCluster({ entity: ['Q1'] })).rejects.toThrow('mentions.0.entity: expected a string or a number');
});
