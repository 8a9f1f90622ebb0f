import { getMentionNodes } from '@coref/core';
import { expect, test } from 'vitest';
import { CONLLU, expandConlluRows, getMentionTexts, readContent } from '../../test/helpers.js';

test('keeps the original text, with offsets for the words of multiword tokens', async () => {
  const [uno, dos] = await readContent(CONLLU);
  expect(uno.text).toBe('El  hijo del rey llegó, cansado. Durmió');
  expect(uno.words.slice(2, 4)).toEqual([
    { text: 'de', start: 9, end: 12 },
    { text: 'el', start: 9, end: 12 },
  ]);
  expect(uno.sentences).toEqual([
    { start: 0, end: 9, speaker: 'Ana' },
    { start: 9, end: 10 },
  ]);
  expect(dos.text).toBe("Don't!");
  expect(dos.words.map(({ start, end }) => dos.text.slice(start, end))).toEqual(['Do', "n't", '!']);
});

test('reads heads, discontinuous mentions and zeros, and keeps empty nodes out of the words', async () => {
  const [uno] = await readContent(CONLLU);
  const [{ position, ...node }] = uno.emptyNodes;
  expect(node).toEqual({ sentence: 1, dependencies: [{ parent: '1', relation: 'nsubj' }] });
  expect(Math.floor(position)).toBe(8);
  expect(uno.clusters).toMatchObject([
    {
      id: 'e1',
      mentions: [
        { start: 0, end: 8, head: 1, nodes: [0, 1, 2, 3, 4, 7] },
        { start: 9, end: 9, head: position },
      ],
    },
    { id: 'e2', mentions: [{ start: 3, end: 5, head: 4 }] },
  ]);
});

test('a mention includes the empty nodes between its words', async () => {
  const [document] = await readContent(
    expandConlluRows('1 a 0 _ Entity=(e1--3\n1.1 _ _ _ _\n2 b 1 _ Entity=e1)\n2.1 _ _ _ _\n'),
  );
  const [mention] = document.clusters[0].mentions;
  expect(getMentionNodes(document, mention)).toEqual([0, document.emptyNodes[0].position, 1]);
  expect(mention.head).toBe(1);
});

test.each([
  ['GRP', '(4', '4)'],
  ['etype-GRP-infstat', '(person-4-new', '4)'],
  ['entity-GRP', '(person-4', 'person-4)'],
])('reads the header %s, which applies to later documents too', async (fields, open, close) => {
  const rows = `1 a 0 _ Entity=${open}\n2 b 1 _ NamedEntity=x|Entity=${close}\n\n`;
  const documents = await readContent(
    expandConlluRows(`# newdoc\n# global.Entity = ${fields}\n${rows}# newdoc\n${rows}`),
  );
  expect(documents.map(({ id, clusters }) => [id, clusters[0].id])).toEqual([
    ['1', '4'],
    ['2', '4'],
  ]);
  expect(documents.map(getMentionTexts)).toEqual([[['a b']], [['a b']]]);
});

test.each([
  ['1 a 0 _ _\n2\tb\t_', 'in:3: expected 10 tab-separated columns, found 3'],
  ['1 a 0 _ _\n1 b 0 _ _', 'in:3: expected word ID 2, found "1"'],
  ['1 a 0 _ Entity=(e1', 'in:2: unclosed mention of entity "e1"'],
  ['1 a 0 _ Entity=(e1[1/2])', 'in:2: unclosed mention of entity "e1"'],
  ['1 a 0 _ Entity=(e1[2/2])', 'in:2: missing the part before "e1[2/2]"'],
  ['1 a 0 _ Entity=e1)', 'in:2: unmatched closing bracket of entity "e1"'],
  ['1 a 0 _ Entity=e1', 'in:2: Entity: malformed bracket'],
  ['1 a 0 _ Entity=(e1--2)', 'in:2: head of "e1": expected 1 to 1, found "2"'],
  ['1-2 ab _ _ _\n1 a 0 _ _', 'in:3: the sentence ends inside a multiword token'],
  ['1-2 ab _ _ Entity=(e1)', 'in:2: Entity is not allowed on a multiword token'],
  ['1 a 0 _ _\n1.1024 _ _ _ _', 'in:3: more than 1023 empty nodes'],
  ['# global.Entity = etype-head\n1 a 0 _ _', 'in:2: global.Entity has no eid'],
])('reports the line and cause of parse error %#', async (rows, message) => {
  await expect(readContent(expandConlluRows(`# newdoc id = d\n${rows}\n`))).rejects.toThrow(message);
});
