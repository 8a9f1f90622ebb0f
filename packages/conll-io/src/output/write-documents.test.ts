import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { documentFromWords, spanText } from '@coref/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FORMATS, readCorpus, writeDocuments } from '../index.js';
import {
  CONLL,
  CONLLU,
  expandConlluRows,
  E2E,
  createTemporaryDirectory,
  getMentionTexts,
  readContent,
  serializeWithLosses,
} from '../../test/helpers.js';

const createClusters = (...lists) =>
  lists.map((spans) => ({ mentions: spans.map(([start, end]) => ({ start, end })) }));
const sortClusters = (lists) => lists.map((list) => JSON.stringify(list.toSorted())).sort();
const countDroppedMentions = (losses) =>
  losses.filter((loss) => loss.includes('mentions')).reduce((sum, loss) => sum + Number(loss.split(': ')[1]), 0);

const word = fc.constantFrom('a', 'Zoë', '#', '_', '-', '12', '(1)', '|', '800 000', '語', '😀', 'Entity=x', '"');
const documents = fc
  .record({
    id: fc.constantFrom('d', 'a b/c', '12', '#x', 'x (y)', 'n_part2'),
    sentences: fc.array(fc.array(word, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 3 }),
    picks: fc.array(fc.array(fc.tuple(fc.nat(), fc.nat(3)), { minLength: 1, maxLength: 4 }), { maxLength: 4 }),
    partlyAnnotated: fc.constantFrom(true, undefined),
  })
  .map(({ id, sentences, picks: samples, partlyAnnotated }) => {
    const document = documentFromWords(id, sentences);
    const { length } = document.words;
    const spans = samples.map((list) =>
      list.map(([offset, extraLength]) => [offset % length, Math.min(length, (offset % length) + 1 + extraLength)]),
    );
    return { ...document, clusters: createClusters(...spans), partlyAnnotated };
  });

test.each(FORMATS)('%s round-trips every mention that it does not report as dropped', async (format) => {
  const property = fc.asyncProperty(documents, async (document) => {
    const { text, losses } = await serializeWithLosses([document], format);
    const [reparsed] = await readContent(text);
    const describeMentions = (subject) =>
      subject.clusters.map(({ mentions }) =>
        mentions.map((m) => `${subject.words[m.start].start} ${spanText(subject, m).replaceAll('\n', ' ')}`),
      );
    expect([reparsed.id, reparsed.partlyAnnotated]).toEqual([document.id, document.partlyAnnotated]);
    expect(reparsed.text.replaceAll('\n', ' ')).toBe(document.text.replaceAll('\n', ' '));
    expect(describeMentions(document).flat()).toEqual(expect.arrayContaining(describeMentions(reparsed).flat()));
    expect(describeMentions(reparsed).flat().length + countDroppedMentions(losses)).toBe(
      describeMentions(document).flat().length,
    );
    if (countDroppedMentions(losses) === 0)
      expect(sortClusters(describeMentions(reparsed))).toEqual(sortClusters(describeMentions(document)));
    expect((await serializeWithLosses([structuredClone(reparsed)], format)).text).toBe(text);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

test('CorefUD round-trips any set of nodes as a mention', async () => {
  const [document] = await readContent(
    expandConlluRows(
      '0.1 _ _ _ _\n1 a 0 _ _\n1.1 _ _ _ _\n1.2 _ _ _ _\n2 b 1 _ _\n3 c 1 _ _\n4 d 1 _ _\n4.1 _ _ _ _\n',
    ),
  );
  const positions = [0, 1, 2, 3, ...document.emptyNodes.map(({ position }) => position)].sort((a, b) => a - b);
  const mention = fc.subarray(positions, { minLength: 1 }).map((nodes) => {
    const words = nodes.filter(Number.isInteger);
    const start = words[0] ?? Math.floor(nodes[0]) + 1;
    return { start, end: words.length ? words.at(-1) + 1 : start, nodes, head: nodes.at(-1) };
  });
  const property = fc.asyncProperty(
    fc.array(mention, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    async (mentions, dropSource) => {
      const { text, losses } = await serializeWithLosses(
        [{ ...document, clusters: [{ mentions }], ...(dropSource && { source: undefined }) }],
        'conllu',
      );
      const describeMention = ({ start, end, nodes, head }) =>
        `${nodes ?? positions.filter((offset) => offset >= start && offset <= end - 1)} ${head}`;
      const reparsed = (await readContent(text))[0].clusters.flatMap((cluster) => cluster.mentions);
      expect(mentions.map(describeMention)).toEqual(expect.arrayContaining(reparsed.map(describeMention)));
      expect(reparsed.length + countDroppedMentions(losses)).toBe(mentions.length);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test('predictions change only the last column of CoNLL-2012', async () => {
  const [document] = structuredClone(await readContent(CONLL));
  const { text, losses } = await serializeWithLosses(
    [
      {
        ...document,
        clusters: createClusters([
          [1, 3],
          [5, 6],
        ]),
      },
    ],
    'conll',
  );
  const cells = ['-', '(0', '0)', '-', '-', '(0)'];
  expect(text).toBe(CONLL.replace(/^(bc.* )\S+$/gm, (_, before) => before + cells.shift()));
  expect(losses).toEqual([]);
});

test('predictions replace the entities of CorefUD, with heads from its trees and ids unique in the file', async () => {
  const predicted = (await readContent(CONLLU)).map((document) => ({
    ...document,
    clusters: createClusters([[0, 2]]),
  }));
  const { text, losses } = await serializeWithLosses(predicted, 'conllu');
  const removeEntities = (file) => file.replace(/(?<=\t)((Bridge|Entity)=[^|\n]*\|?)+/g, '').replace(/\t$/gm, '\t_');
  expect(removeEntities(text)).toBe(removeEntities(CONLLU));
  expect(text.match(/(Entity|Bridge)=.*/g)).toEqual(['Entity=(e1--2', 'Entity=e1)', 'Entity=(e2--1', 'Entity=e2)']);
  expect(losses).toEqual([]);
});

test('a later document of a CorefUD file carries the header when it is written alone', async () => {
  const rows = '1 a 0 _ Entity=(x-4)\n\n';
  const [, second] = await readContent(
    expandConlluRows(`# newdoc id = a\n# global.Entity = etype-GRP\n${rows}# newdoc id = b\n${rows}`),
  );
  expect((await serializeWithLosses([second], 'conllu')).text).toBe(
    expandConlluRows(`# newdoc id = b\n# global.Entity = etype-GRP\n${rows}`),
  );
});

test('edited CorefUD clusters keep their fields', async () => {
  const [uno] = await readContent(CONLLU);
  const { text, losses } = await serializeWithLosses([{ ...uno, clusters: uno.clusters.slice(1) }], 'conllu');
  expect(text.match(/Entity=.*/g)).toEqual(['Entity=(e2-person-2', 'Entity=e2)']);
  expect(losses).toEqual(['Bridge and SplitAnte attributes dropped: 1']);
});

test('predictions keep the other fields of e2e-coref, but not older predictions', async () => {
  const [document] = await readContent(E2E.replace('"ner"', '"predicted_clusters":[],"ner"'), { predicted: false });
  const { text } = await serializeWithLosses([{ ...document, clusters: createClusters([[0, 2]]) }], 'e2e');
  expect(text).toBe(E2E.replace('[[0,0],[2,2]]', '[[0,1]]'));
});

test.each(['e2e', 'conllu', 'json', 'semeval'])('a part keeps its name and number through %s', async (format) => {
  const converted = await readContent((await serializeWithLosses(await readContent(CONLL), format)).text);
  expect((await serializeWithLosses(converted, 'conll')).text).toMatch(/^#begin document \(bc\/show\); part 001\n/);
});

test('a document whose words have changed is serialized without its source lines', async () => {
  const [document] = await readContent(CONLL);
  const { text, losses } = await serializeWithLosses([{ ...document, ...documentFromWords('new', [['x']]) }], 'conll');
  expect((await readContent(text))[0].text).toBe('x');
  expect(losses).toEqual(['documents whose other columns (lemmas, tags, syntax) were dropped: 1']);
});

test('reports the kinds and counts of dropped annotations', async () => {
  const { text, losses } = await serializeWithLosses(await readContent(CONLLU), 'semeval');
  expect((await readContent(text)).map(getMentionTexts)).toEqual([[['el rey']], [['Do']]]);
  expect(losses).toEqual([
    'speaker labels dropped: 1',
    'documents whose other columns (lemmas, tags, syntax) were dropped: 2',
    'discontinuous mentions dropped: 1',
    'zero mentions dropped: 1',
  ]);
  const crossing = {
    ...documentFromWords('d', [['a', 'b', 'c'], ['d']]),
    clusters: createClusters(
      [
        [0, 2],
        [1, 3],
      ],
      [[2, 4]],
    ),
  };
  expect((await serializeWithLosses([crossing], 'conll')).losses).toEqual([
    'mentions dropped because they cross another mention of their cluster: 1',
  ]);
  expect((await serializeWithLosses([crossing], 'conllu')).losses).toEqual([
    'mentions dropped because they cross a sentence boundary: 1',
  ]);
});

test('rejects an out-of-range mention', async () => {
  const document = { ...documentFromWords('d', [['a']]), clusters: createClusters([[0, 2]]) };
  await expect(serializeWithLosses([document], 'conll')).rejects.toThrow(
    'Mention [0, 2) is out of range in document "d" (wordCount=1)',
  );
});

test('infers the format and compression from the extension', async () => {
  const file = join(createTemporaryDirectory({}), 'out.conllu.gz');
  await writeDocuments(file, await readContent(CONLLU));
  expect(gunzipSync(readFileSync(file)).toString()).toBe(CONLLU);
  await expect(writeDocuments(`${file}.bak`, [])).rejects.toThrow('cannot infer the format');
});

test.skipIf(!process.env.COREF_DATA).each([
  ['en-gum/dev.conllu.gz', 'conllu'],
  ['ru-rucor/dev.conllu.gz', 'conllu'],
  ['en-litbank/dev.conll.gz', 'conll'],
  ['fr-democrat/dev.conll.gz', 'conll'],
])('writes %s back byte for byte', async (name, format) => {
  const file = join(process.env.COREF_DATA, 'corpora', name);
  const { text } = await serializeWithLosses(await readCorpus(file), format);
  expect(Buffer.from(text).equals(gunzipSync(readFileSync(file)))).toBe(true);
});
