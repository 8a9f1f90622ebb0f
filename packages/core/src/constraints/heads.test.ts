import { expect, test } from 'vitest';
import { decodeMarkedText } from '#testing/marked-text';

test.each([
  ['en', 'President {Barack Obama=Q}'],
  ['en', 'The {European Central Bank=Q}'],
  ['en', 'German carmaker {Volkswagen=Q}'],
  ['en', "{Obama=Q}'s"],
  ['en', "Google's boss {Sundar Pichai=Q}"],
  ['en', '{Sony=Q}, which makes consoles and films,'],
  ['en', '{Kestrel Air=Q}, a partner of Northgate and Halden,'],
  ['en', '{Tom Reilly=Q} of Leeds'],
  ['en', '{Apple=Q} Inc.'],
  ['en', 'the city of {Leeds=Q}'],
  ['en', 'the mayor of Paris, {Anne Hidalgo=Q}'],
  ['en', 'the {European Union=Q} (a bloc)'],
  ['es', 'El presidente {Pedro Sánchez=Q}'],
  ['nl', 'premier {Mark Rutte=Q}'],
  ['ru', 'президент {Барак Обама=Q}'],
  ['zh', '美国总统{奥巴马=Q}'],
])('a given name joins the phrase that it heads, whatever the scores: %s %s', async (lang, phrase) => {
  const scorePair = (anaphor: string, antecedent: string) => (anaphor === 'X' && !antecedent.includes('=') ? 5 : -5);
  const clusters = await decodeMarkedText(`[${phrase}] won. [X] left.`, { lang, scorePair });
  expect(clusters).toEqual([expect.stringMatching(/^Q=[^/]+\/[^/]+\/X$/)]);
});

test.each([
  ['en', 'the mayor of {Leeds=Q}'],
  ['en', "{Obama=Q}'s daughter"],
  ['en', '{Ann=Q} and Bob'],
  ['en', 'Ann and {Bob=Q}'],
  ['en', '{Ann=Q}, Bob and Carl'],
  ['es', 'el alcalde de {Lugo=Q}'],
  ['zh', '张三和{李四=Q}'],
])('a given name never joins a phrase that it modifies, whatever the scores: %s %s', async (lang, phrase) => {
  expect(await decodeMarkedText(`[${phrase}] won.`, { lang })).toHaveLength(2);
});

test.each([
  ['en', 'the {Obama=Q} administration'],
  ['en', 'northern {Italy=Q}'],
  ['en', 'a clinic in Austin, {New Mexico=Q}'],
  ['en', 'a bridge connecting {Oakland=Q}'],
  ['en', 'the {European Union=Q} (a bloc) summit'],
  ['es', 'el caso {Pinochet=Q}'],
  ['ru', 'мэр [{Москвы=Q}]'],
])('the scorer decides where the words do not show the head: %s %s', async (lang, phrase) => {
  expect(await decodeMarkedText(`[${phrase}] won.`, { lang, scorePair: () => -5 })).toHaveLength(2);
});

test('a phrase does not join the entity of its modifier through an earlier mention', async () => {
  expect(await decodeMarkedText('{Leeds=Q} voted. [The mayor of {Leeds=Q}] won.')).toEqual([
    'Q=Leeds/Leeds',
    'The mayor of Leeds',
  ]);
});

test('a given name without an identifier joins its phrase too', async () => {
  expect(await decodeMarkedText('[President {Obama}] won.', { scorePair: () => -5 })).toEqual([
    'President Obama/Obama',
  ]);
});

test('a repeated identifier merges its entity with the antecedent that the scorer prefers', async () => {
  const scorePair = (_: string, antecedent: string) => (antecedent === 'The bank' ? 5 : -5);
  const text = '{Halden=Q} grew. [The bank] hired. {Halden Group=Q} and {Corvane=R} merged.';
  expect(await decodeMarkedText(text, { scorePair })).toEqual(['Q=Halden/The bank/Halden Group', 'R=Corvane']);
});
