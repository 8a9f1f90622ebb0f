import { documentFromWords, getSpanKey, spanText, toImplicitMentions, type Document } from '@coref/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countCorpus, FORMATS } from './index.js';
import { CONLLU, CONLLU_WITH_IMPLICIT, readContent, serializeWithLosses } from '../test/helpers.js';

const describeClusters = (document: Document) =>
  document.clusters.map(({ mentions }) => mentions.map((m) => `${m.kind ?? 'overt'} ${spanText(document, m)}`));
const listKeys = ({ clusters }: Document) =>
  clusters.map(({ mentions }) => mentions.map(getSpanKey).sort().join()).sort();
const EXPECTED = [
  ['overt Anna', 'zero Va', 'zero vol'],
  ['overt pla', 'attached fer-lo'],
];
const withoutZeroRows = CONLLU_WITH_IMPLICIT.replace(/^\d\.\d.*\n/gm, '');

test('toImplicitMentions merges multiword tokens and anchors zeros on the finite verb', async () => {
  const document = toImplicitMentions((await readContent(CONLLU_WITH_IMPLICIT))[0]);
  expect(document.words.map(({ text }) => text).join(' ')).toBe('Anna parla del pla Va dir que vol fer-lo');
  expect(document.sentences).toEqual([
    { start: 0, end: 4 },
    { start: 4, end: 9 },
  ]);
  expect(document.parents).toEqual([1, -1, 3, 1, 5, -1, 7, 5, 7]);
  expect(describeClusters(document)).toEqual(EXPECTED);
  expect(toImplicitMentions(document)).toBe(document);
});

test('a verb that is marked together with its enclitic stays overt', async () => {
  const marked = CONLLU_WITH_IMPLICIT.replace('xcomp\t_\t_', 'xcomp\t_\tEntity=(e2--1').replace(
    'obj\t_\tEntity=(e2--1)',
    'obj\t_\tEntity=e2)',
  );
  expect(describeClusters(toImplicitMentions((await readContent(marked))[0]))[1]).toEqual([
    'overt pla',
    'overt fer-lo',
  ]);
});

test('English clitics stay words, and a fused article stays outside its mention', async () => {
  const [spanish, english] = (await readContent(CONLLU.replace('4\tel\tlemma\t_', '4\tel\tlemma\tDET'))).map(
    toImplicitMentions,
  );
  expect(english.words.map(({ text }) => text)).toEqual(['Do', "n't", '!']);
  expect(describeClusters(spanish)[1]).toEqual(['overt rey']);
});

test.each(['json', 'tokenized'] as const)('%s keeps the implicit mentions of CorefUD', async (format) => {
  const { text, losses } = await serializeWithLosses(await readContent(CONLLU_WITH_IMPLICIT), format);
  expect(describeClusters((await readContent(text))[0])).toEqual(EXPECTED);
  expect(losses.filter((loss) => loss.includes('mentions'))).toEqual([]);
});

test('predicted zeros become empty nodes on the predicate, and attached pronouns their token part', async () => {
  const [document] = await readContent(withoutZeroRows);
  const mentions = (
    [
      [5, 'zero'],
      [9, 'zero'],
      [9, 'attached'],
      [0, 'attached'],
    ] as const
  ).map(([start, kind]) => ({ start, end: start + 1, kind }));
  const { text, losses } = await serializeWithLosses([{ ...document, clusters: [{ mentions }] }], 'conllu');
  const rows = text
    .split('\n\n')[1]
    .split('\n')
    .slice(2)
    .map((line) => line.split('\t'));
  expect(rows.map(([id]) => id).join(' ')).toBe('0.1 1 2 3 4 4.1 5-6 5 6');
  expect(rows.filter((row) => row[9] !== '_').map((row) => `${row[0]} ${row[8]}`)).toEqual([
    '0.1 1:nsubj|2:nsubj',
    '4.1 5:nsubj',
    '6 _',
  ]);
  expect(losses).toEqual(['attached pronoun mentions dropped: 1']);
});

const mentionSamples = fc.uniqueArray(
  fc.record({ word: fc.nat(8), kind: fc.constantFrom('zero', 'attached', undefined), cluster: fc.nat(2) }),
  { selector: ({ word, kind }) => `${word} ${kind}`, minLength: 1 },
);
const groupSamples = (samples: { word: number; kind?: 'zero' | 'attached'; cluster: number }[]) =>
  [0, 1, 2]
    .map((index) => ({
      mentions: samples
        .filter(({ cluster }) => cluster === index)
        .map(({ word, kind }) => ({ start: word, end: word + 1, kind })),
    }))
    .filter(({ mentions }) => mentions.length > 0);

test.each(FORMATS)('%s keeps each implicit mention or counts it as lost', async (format) => {
  const supported = { json: ['zero', 'attached'], tokenized: ['zero', 'attached'], conllu: ['zero'] }[format] ?? [];
  const document = documentFromWords('d', [['a', 'b', 'c', 'd'], ['e'], ['f', 'g', 'h', 'i']]);
  const property = fc.asyncProperty(mentionSamples, async (samples) => {
    const { text, losses } = await serializeWithLosses([{ ...document, clusters: groupSamples(samples) }], format);
    const kept = samples.filter(({ kind }) => !kind || supported.includes(kind));
    expect(listKeys(toImplicitMentions((await readContent(text))[0]))).toEqual(
      listKeys({ ...document, clusters: groupSamples(kept) }),
    );
    expect(losses.reduce((sum, loss) => sum + Number(loss.split(': ')[1]), 0)).toBe(samples.length - kept.length);
  });
  await fc.assert(property, { seed: 13, numRuns: 60 });
});

test('zeros are preserved by a round trip through CorefUD lines that already have empty nodes', async () => {
  const [document] = await readContent(CONLLU_WITH_IMPLICIT);
  const hosts = fc.subarray([0, 1, 2, 4, 5, 7, 8, 9], { minLength: 1 });
  const property = fc.asyncProperty(hosts, async (words) => {
    const mentions = words.map((start) => ({ start, end: start + 1, kind: 'zero' as const }));
    const predicted = { ...document, clusters: [{ mentions }] };
    const [reparsed] = await readContent((await serializeWithLosses([predicted], 'conllu')).text);
    expect(listKeys(toImplicitMentions(reparsed))).toEqual(listKeys(toImplicitMentions(predicted)));
  });
  await fc.assert(property, { seed: 14, numRuns: 60 });
});

test('json names a cluster after an overt mention, and ignores other values of kind', async () => {
  const mentions = [
    { start: 0, end: 4, kind: 'zero' },
    { start: 5, end: 8, kind: 'PERSON' },
  ];
  const documents = await readContent(JSON.stringify({ text: 'Dijo Ana', clusters: [{ mentions }] }));
  const [cluster] = JSON.parse((await serializeWithLosses(documents, 'json')).text).clusters;
  expect([cluster.name, ...cluster.mentions.map(({ kind }) => kind)]).toEqual(['Ana', 'zero', undefined]);
});

test('counts implicit mentions in either representation', async () => {
  const documents = await readContent(CONLLU_WITH_IMPLICIT);
  for (const corpus of [documents, documents.map(toImplicitMentions)])
    expect(await countCorpus(corpus)).toMatchObject({ mentions: 5, zero: 2, attached: 1 });
});
