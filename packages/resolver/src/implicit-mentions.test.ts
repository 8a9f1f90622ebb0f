import type { Document, MentionSpan } from '@coref/core';
import { spanText } from '@coref/core';
import { expect, test } from 'vitest';
import { createRuleScorer } from '#testing/rule-scorer';
import { clusterAt, resolveWith } from './index.js';

/** A scorer for the given entities, whose mentions are written as `text` or `text:kind`. */
function createScorer(...entities: string[][]) {
  const findEntity = (span: MentionSpan, document: Document) =>
    entities.findIndex((forms) => forms.includes(spanText(document, span) + (span.kind ? `:${span.kind}` : '')));
  return createRuleScorer(
    {
      mention: (span, document) => (findEntity(span, document) >= 0 ? 9 : -9),
      pair: (a, b, document) => (findEntity(a, document) === findEntity(b, document) ? 9 : -9),
    },
    { implicitKinds: ['zero', 'attached'], spansPerWord: 2 },
  );
}

const TEXT = '😀 Estudió mucho. Ana quiso verlo, y ella llamó a Luis.';
const scorer = createScorer(['Estudió:zero', 'Ana', 'ella', 'llamó:zero'], ['verlo:attached', 'Luis']);

test('an implicit mention has a kind and the offsets of its host', async () => {
  const { clusters } = await resolveWith(scorer, TEXT);
  expect(clusters.map(({ name }) => name)).toEqual(['Ana', 'Luis']);
  const mentions = clusters.flatMap((cluster) => cluster.mentions);
  expect(mentions.map((mention) => ('kind' in mention ? mention.kind : '-')).join(' ')).toBe(
    'zero - - zero attached -',
  );
  for (const { start, end, text } of mentions) expect(TEXT.slice(start, end)).toBe(text);
  const inBytes = await resolveWith(scorer, TEXT, { offsets: 'utf8' });
  expect(inBytes.clusters[0].mentions[0]).toMatchObject({ start: 5, end: 13, text: 'Estudió', kind: 'zero' });
});

test('a pronoun names a cluster before a host word does', async () => {
  const { clusters } = await resolveWith(createScorer(['Estudió:zero', 'ella'], ['quiso:zero', 'llamó:zero']), TEXT);
  expect(clusters.map(({ name }) => name)).toEqual(['ella', 'quiso']);
});

test('rewriting never replaces a host word', async () => {
  const options = { rewrite: true, lang: 'es' };
  expect((await resolveWith(scorer, TEXT, options)).rewritten?.text).toBe(TEXT.replace('ella', 'Ana'));
  for (const entity of [
    ['Ana', 'ella:attached'],
    ['Estudió:zero', 'ella'],
  ])
    expect((await resolveWith(createScorer(entity), TEXT, options)).rewritten?.text).toBe(TEXT);
});

test('clusterAt prefers an overt mention to an implicit one on the same word', async () => {
  const text = 'علي باع كتابه الجديد ثم اشتراه';
  const result = await resolveWith(createScorer(['علي', 'كتابه:attached'], ['كتابه الجديد', 'اشتراه:attached']), text);
  expect(clusterAt(result, text.indexOf('كتابه'))?.name).toBe('كتابه الجديد');
  expect(clusterAt(result, text.indexOf('اشتراه'))?.name).toBe('كتابه الجديد');
});

test('implicit: false gives overt mentions only', async () => {
  const { clusters } = await resolveWith(scorer, TEXT, { implicit: false });
  expect(clusters.map(({ mentions }) => mentions.map(({ text }) => text))).toEqual([['Ana', 'ella']]);
});

test('the mentions of a result can be given again', async () => {
  const { clusters } = await resolveWith(scorer, TEXT);
  const mentions = clusters.flatMap((cluster) => cluster.mentions);
  const again = await resolveWith(scorer, { text: TEXT, mentions }, { findMentions: false });
  const toSpanTuple = ({ start, end, kind }: MentionSpan) => [start, end, kind];
  expect(again.clusters.flatMap((cluster) => cluster.mentions).map(toSpanTuple)).toEqual(mentions.map(toSpanTuple));
});

test('rejects a given implicit mention that has several words or that the model cannot score', async () => {
  const createInput = (end: number) => ({
    words: ['Vino', 'ayer'],
    mentions: [{ start: 0, end, kind: 'zero' as const }],
  });
  await expect(resolveWith(scorer, createInput(2))).rejects.toThrow('covers 2 words');
  const overtScorer = createRuleScorer({ mention: () => 1, pair: () => 1 });
  await expect(resolveWith(overtScorer, createInput(1))).rejects.toThrow('this model does not score that kind');
});
