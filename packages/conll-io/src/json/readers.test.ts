import { expect, test } from 'vitest';
import { E2E, JSON_LINE, getMentionTexts, readContent } from '../../test/helpers.js';

test('reads e2e-coref, whose mention ends are inclusive', async () => {
  const [document] = await readContent(E2E);
  expect([document.id, document.text]).toEqual(['nw_0', 'Ann (\nshe']);
  expect(document.sentences.map(({ speaker }) => speaker)).toEqual(['A', undefined]);
  expect(getMentionTexts(document)).toEqual([['Ann', 'she']]);
});

test('reads predicted_clusters with the predicted option, and otherwise warns', async () => {
  const line = E2E.replace('"ner":[1]', '"predicted_clusters":[[[1,2]]]');
  expect(getMentionTexts((await readContent(line, { predicted: true }))[0])).toEqual([['(\nshe']]);
  const warnings = [];
  const [gold] = await readContent(line + line, { onWarning: (message) => warnings.push(message) });
  expect(getMentionTexts(gold)).toEqual([['Ann', 'she']]);
  expect(warnings).toEqual([expect.stringContaining('in: using "clusters" and ignoring "predicted_clusters"')]);
});

test('reads json, splitting a word where a mention ends inside it', async () => {
  const [document] = await readContent(JSON_LINE);
  expect(document.words.map(({ text }) => text)).toEqual(['😀', 'Ann', 'saw', 'her', 'self']);
  expect(document.clusters).toEqual([
    {
      id: '0',
      name: 'Ann',
      mentions: [
        { start: 1, end: 2, confidence: 1 },
        { start: 3, end: 4, confidence: 0.5 },
      ],
    },
  ]);
});

test('uses the line number as the default id', async () => {
  const documents = await readContent('{"id":7,"text":"a"}\n\n{"text":""}');
  expect(documents.map(({ id, words }) => [id, words.length])).toEqual([
    ['7', 1],
    ['3', 0],
  ]);
});

test.each([
  ['{"id":"a",', 'the line is not one JSON object'],
  ['{"id":"a","body":"b"}', 'text: Invalid input: expected string'],
  ['{"id":[1],"text":"b"}', 'id: expected a string or a number'],
  ['{"text":"ab","clusters":[{"mentions":[{"start":1,"end":3}]}]}', 'the mention from 1 to 3 is not a range'],
  [
    '{"text":"😀 ab","clusters":[{"mentions":[{"start":2,"end":4,"text":"ab"}]}]}',
    'the mention from 2 to 4 is not its "text"',
  ],
  ['{"sentences":[["a"]],"clusters":[[[0,1]]]}', 'mention [0, 1] is out of range (wordCount=1)'],
  ['{"sentences":[["a"]],"subtoken_map":[0]}', 'subtoken_map: its indices count subwords'],
])('reports the line and cause of parse error %#', async (line, message) => {
  await expect(readContent(`{"text":"fine"}\n${line}\n`)).rejects.toThrow(`in:2: ${message}`);
});
