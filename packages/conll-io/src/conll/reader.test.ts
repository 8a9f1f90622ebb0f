import { expect, test } from 'vitest';
import { CONLL, getMentionTexts, readContent, SEMEVAL } from '../../test/helpers.js';

const wrapInDocument = (rows) => `#begin document (d); part 000\n${rows}\n\n#end document\n`;
const getWordTexts = ({ words }) => words.map(({ text }) => text);

test('reads parts, speakers, nested mentions and treebank escapes', async () => {
  const [document] = await readContent(CONLL);
  expect(document.id).toBe('bc/show_part1');
  expect(document.text).toBe('Zoë ( her cat .\nIt');
  expect(document.sentences).toEqual([
    { start: 0, end: 5, speaker: 'Ann_Lee' },
    { start: 5, end: 6 },
  ]);
  expect(getMentionTexts(document)).toEqual([
    ['Zoë', 'her'],
    ['her cat', 'It'],
  ]);
});

test('reads SemEval, whose dropped subjects are words and whose sentence breaks may contain tabs', async () => {
  const [document] = await readContent(SEMEVAL.replace('\n\n', '\n\t\t\t\t\n'));
  expect([document.id, document.source.format, document.text]).toEqual([
    'news_1.xml',
    'semeval',
    'La_Haya calla\n_ Espera',
  ]);
  expect(getMentionTexts(document)).toEqual([['La_Haya', '_']]);
});

test.each([
  ['five columns', 'd 0 0 Ann (1)\nd 0 1 ran -', ['Ann', 'ran']],
  ['no part column', 'd\t0\tAnn\t(1)\nd\t1\tran\t-', ['Ann', 'ran']],
  ['only words', 'Ann (1)\nran -', ['Ann', 'ran']],
  ['no words', 'd (1)\nd -', ['_', '_']],
  ['an empty last cell', 'd\t0\t0\tAnn\t*\t(1)\nd\t0\t1\tran\t*\t', ['Ann', 'ran']],
  ['a space in a word', 'd\t0\t0\t800 000\t(1)\nd\t0\t1\t#\t-', ['800 000', '#']],
  ['spaces and a tab', 'd 0 0 Ann\t(1)\nd 0 1 ran\t-', ['Ann', 'ran']],
  ['a number first', '1\t2010\t2010\t_\t(1)\n2\tran\trun\t_\t_', ['2010', 'ran']],
  ['a multiword token', '1-2\tdu\t_\t_\n1\tde\tde\t(1)\n2\tle\tle\t_', ['de', 'le']],
])('detects the word column in rows with %s', async (_, rows, words) => {
  const [document] = await readContent(wrapInDocument(rows));
  expect(getWordTexts(document)).toEqual(words);
  expect(getMentionTexts(document)).toEqual([[words[0]]]);
});

test('normalizes OntoNotes Arabic cells, but not other words with #', async () => {
  const createRows = (cells) => wrapInDocument(cells.map((cell, index) => `d 0 ${index} ${cell} -`).join('\n'));
  const arabic = [
    'وَ-#wa#w#wa-',
    '-كِتابُ-#kitAb#ktAb#-kitAb+u-',
    '{ِسْم#{isom#Asm#{isom',
    '-#DEFAULT#-#-',
    '-LRB-#DEFAULT#(#(',
  ];
  expect(getWordTexts((await readContent(createRows(arabic)))[0])).toEqual(['و', 'كتاب', 'اسم', '-', '(']);
  expect(getWordTexts((await readContent(createRows(['C#', 'a#b#c#d'])))[0])).toEqual(['C#', 'a#b#c#d']);
});

test('applies opening brackets before closing brackets in a cell, as the Perl scorer does', async () => {
  const [document] = await readContent(wrapInDocument('d 0 0 a (0\nd 0 1 b 0)|(0\nd 0 2 c 0)'));
  expect(getMentionTexts(document)).toEqual([['a b c', 'b']]);
});

test('drops a mention of two entities with a warning', async () => {
  const warnings = [];
  const [document] = await readContent(wrapInDocument('d 0 0 a (1+2)|(3)'), {
    onWarning: (message) => warnings.push(message),
  });
  expect(document.clusters.map(({ id }) => id)).toEqual(['3']);
  expect(warnings).toEqual(['in:2: dropped (1+2), a mention of two entities']);
});

test.each([
  [wrapInDocument('d 0 0 a -\nd 0 1 b (1'), 'in:3: unmatched opening bracket of entity 1'],
  [wrapInDocument('d 0 0 a 1)'), 'in:2: unmatched closing bracket of entity 1'],
  [wrapInDocument('d 0 0 a (x)'), 'in:2: expected "(1", "1)", "(1)" or "-" in the last column'],
  [wrapInDocument('d 0 0 a (12)3'), 'in:2: expected "(1", "1)", "(1)" or "-" in the last column'],
  [wrapInDocument('d 0 0 a (1)2)'), 'in:2: unmatched closing bracket of entity 2'],
  [wrapInDocument('d 0 0 a -\nd 0 1 -'), 'in:3: expected a word in column 4'],
  [wrapInDocument('d 0 0 a \x1b[2J'), 'found " [2J"'],
  [`${wrapInDocument('d 0 0 a -')}d 0 0 b -\n`, 'in:5: expected "#begin document"'],
  [`${wrapInDocument('d 0 0 a -')}#end document\n`, 'in:5: "#end document" without a matching'],
  [`${wrapInDocument('d 0 0 a -')}#begin document (e)\nd 0 0 b -\n`, 'in:5: missing "#end document"'],
  [`#begin document (e)\n${wrapInDocument('d 0 0 a -')}`, 'in:2: expected "#end document" before'],
])('reports the line and cause of parse error %#', async (text, message) => {
  await expect(readContent(text)).rejects.toThrow(message);
});
