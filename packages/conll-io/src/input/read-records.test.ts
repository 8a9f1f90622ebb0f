import { join } from 'node:path';
import { documentFromText, type Document } from '@coref/core';
import { describe, expect, test } from 'vitest';
import { readCorpus, readStream } from '../index.js';
import {
  CONLL,
  CONLLU,
  E2E,
  createTemporaryDirectory,
  getMentionTexts,
  readContent,
  serializeWithLosses,
} from '../../test/helpers.js';

async function readWithErrors(
  content: string | Buffer,
  chunkSize?: number,
): Promise<{ texts: string[]; errors: string[] }> {
  const errors: string[] = [];
  const documents = await readContent(content, { onError: ({ message }) => errors.push(message) }, chunkSize);
  return { texts: documents.map(({ text }) => text), errors };
}

test('a line of 100 MB is rejected without being parsed or quoted, and the next is read', async () => {
  async function* generateChunks(): AsyncGenerator<Buffer> {
    yield Buffer.from('{"text":"');
    const chunk = Buffer.alloc(1e6, 'a');
    for (let count = 0; count < 100; count++) yield chunk;
    yield Buffer.from('"}\n{"text":"next"}\n');
  }
  const results: string[] = [];
  const options = { onError: ({ message }: Error) => results.push(message) };
  for await (const { text } of readStream(generateChunks(), 'in', options)) results.push(text);
  expect(results).toEqual(['in:1: the record is longer than the limit of 64 MiB; split it into parts', 'next']);
});

test.each([
  ['ZIP or an Office file', 'PK\x03\x04\x14\0\0\0'],
  ['an Office file', '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'],
  ['bzip2', 'BZh91AY&SY'],
  ['HTML', '<!DOCTYPE html><p>Ann left.'],
  ['UIMA XMI', '<?xml version="1.0"?>\n<xmi:XMI xmlns:xmi="x">'],
])('rejects %s and names the format', async (name, content) => {
  await expect(readContent(Buffer.from(content, 'latin1'), { fromText: documentFromText })).rejects.toThrow(
    `the input is ${name}`,
  );
});

test('default ids are distinct across files, and repeated given ids are reported', async () => {
  const directory = createTemporaryDirectory({
    'a.jsonl': '{"text":"a"}\n{"id":"x","text":"a"}',
    'b.jsonl': '{"text":"b"}\n{"id":"x","text":"b"}',
  });
  const warnings: string[] = [];
  const paths = ['a.jsonl', 'b.jsonl'].map((name) => join(directory, name));
  const documents = await readCorpus(paths, { onWarning: (message) => warnings.push(message) });
  expect(documents.map(({ id }) => id)).toEqual(['a.jsonl:1', 'x', 'b.jsonl:1', 'x']);
  expect(warnings).toEqual([`${paths[1]}: duplicate document id "x"`]);
});

describe('JSON', () => {
  test.each([
    '[{"text":"é"},{"text":"b"}]',
    '[\r\n  {\r\n    "text": "é"\r\n  },\r\n  "b"\r\n]\r\n',
    '{\n  "text": "é"\n}\n{\n  "text": "b"\n}\n',
  ])('reads %j in chunks of any size', async (content) => {
    for (const chunkSize of [1, 1000])
      expect(await readWithErrors(content, chunkSize)).toEqual({ texts: ['é', 'b'], errors: [] });
  });

  test('a syntax error in an array keeps the earlier elements', async () => {
    const result = await readWithErrors('[{"text":"a"},\n{"text" "b"}]');
    expect(result).toEqual({ texts: ['a'], errors: [expect.stringMatching(/^in:2: .*after the first 1 records/)] });
  });

  test.each(['%s\n', '[%s]'])('fields at every level are preserved with all their digits from %j', async (template) => {
    const line =
      '{"id":12345678901234567890,"text":"Ann","n":1e400,"clusters":[{"id":0,"name":"Ann","entity":"Q1","mentions":' +
      '[{"start":0,"end":3,"text":"Ann","type":"PER","confidence":1}]}]}';
    const documents = await readContent(template.replace('%s', line));
    expect(await serializeWithLosses(documents, 'json')).toEqual({ text: `${line}\n`, losses: [] });
    expect((await serializeWithLosses(documents, 'tokenized')).losses).toEqual([
      'fields dropped: clusters.entity, clusters.mentions.type',
    ]);
  });

  test("reads IAHLT's mention triples, which count code points", async () => {
    const clusters = [
      {
        metadata: { name: 'writer' },
        mentions: [
          [2, 6, {}],
          [12, 13, {}],
        ],
      },
    ];
    const [document] = await readContent(
      JSON.stringify({ text: '😀 سلمى كتاب\u200bه', metadata: { doc_id: 'd7' }, clusters }),
    );
    expect([document.id, document.clusters[0].name, getMentionTexts(document)]).toEqual([
      'd7',
      'writer',
      [['سلمى', 'ه']],
    ]);
  });

  test("UTF-8 offsets are converted, also in the resolver's input mentions", async () => {
    const line = '{"text":"Zoë saw Ann","mentions":[{"start":9,"end":12}],"clusters":[[[0,4]],[[9,12]]]}';
    await expect(readContent(line)).rejects.toThrow('--offsets utf8');
    const [document] = await readContent(line, { offsets: 'utf8' });
    expect([getMentionTexts(document), document.fields]).toEqual([
      [['Zoë'], ['Ann']],
      { mentions: [{ start: 8, end: 11 }] },
    ]);
  });

  test('an error record is not read as a document without mentions', async () => {
    await expect(readContent('{"id":1,"text":"a","error":"failed"}')).rejects.toThrow('error record');
  });
});

describe('tables', () => {
  test.each([
    'id,text\n1,"a, ""b""\nc"\n2,d\n',
    'id,text,\n1,"a, ""b""\nc",\n2,d,\n',
    'ID;Text\r\n1;"a, ""b""\nc"\r\n;\r\n\r\n2;d',
    'text\tid\n"a, ""b""\nc"\t1\nd\t2\t\n',
  ])('reads %j', async (content) => {
    const documents = await readContent(content, {}, 3);
    expect(documents.filter(({ fields }) => fields)).toEqual([]);
    expect(documents.map(({ id, text }) => [id, text])).toEqual([
      ['1', 'a, "b"\nc'],
      ['2', 'd'],
    ]);
  });

  test('finds the header below a title, and names a missing column', async () => {
    const path = join(createTemporaryDirectory({ 'a.csv': 'Export\n\nbody,n\nAnn left.,3\n' }), 'a.csv');
    const documents = await readCorpus(path, { textColumn: 'body', onWarning: () => {} });
    expect(documents).toMatchObject([{ id: '1', text: 'Ann left.', fields: { n: '3' } }]);
    await expect(readCorpus(path)).rejects.toThrow('no column is named "text"');
  });

  test.each([
    ['1\t"Go," she said.\n2\tb\n', ['"Go," she said.', 'b'], []],
    ['1\t"a\n2\tb "c" d\n3\te\n', ['e'], [/^in:2: an unescaped quote joins 2 lines/]],
    ['1\ta\n2\t"b\n3\tc\n', ['a'], [/^in:3: unclosed quote/]],
  ])('unescaped quotes never merge rows silently: %j', async (rows, texts, errors) => {
    expect(await readWithErrors(`id\ttext\n${rows}`)).toEqual({
      texts,
      errors: errors.map((pattern) => expect.stringMatching(pattern)),
    });
  });
});

describe('released corpora', () => {
  const formatSemeval = (cells: string[]): string =>
    `#begin document d\n${cells.map((cell, index) => `${index + 1}\tw${index}\t${cell}\n`).join('')}\n#end document\n`;

  test('SemEval-2010 Dutch has extraneous characters in its last column', async () => {
    const [document] = await readContent(formatSemeval(['-(12)', '(3', 'LET()', '-3)', '+', '(12)(3)']));
    expect(getMentionTexts(document)).toEqual([
      ['w0', 'w5'],
      ['w1 w2 w3', 'w5'],
    ]);
  });

  test('a bare id outside a mention is an error', async () => {
    await expect(readContent(formatSemeval(['(1)', '1']))).rejects.toThrow('in:3: expected "(1", "1)"');
  });

  test("OntoNotes Arabic's backtick is not part of the word", async () => {
    const [document] = await readContent('#begin document (d); part 000\nd 0 0 ه`ذا#h`*A#h*A#h`*A -\n#end document\n');
    expect(document.text).toBe('هذا');
  });

  test('reads the chains of WebAnno TSV 3, with sub-tokens', async () => {
    const rows = [
      '1-1 0-3 Her _ *->1-1|*->2-1 *[1]|*[2]',
      '1-2 4-7 a\\_b _ *->2-1 *[2]',
      '',
      '2-1 8-13 verla _ _ _',
      '2-1.1 11-13 la _ coref->1-2 *[1]',
    ];
    const header =
      '#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Note|\n#T_CH=x.CoreferenceLink|referenceRelation|referenceType\n\n';
    const [document] = await readContent(header + rows.join('\n').replaceAll(' ', '\t'));
    expect([document.text, document.sentences.length, getMentionTexts(document)]).toEqual([
      'Her a_b\nverla',
      2,
      [['Her', 'la'], ['Her a_b']],
    ]);
  });
});

describe.each([
  ['conll', CONLL],
  ['conllu', CONLLU],
  ['e2e', E2E],
] as const)('%s', (format, content) => {
  test.each<[string, (document: Document) => Document]>([
    [
      'speaker',
      (document) => ({
        ...document,
        sentences: document.sentences.map((sentence) => ({ ...sentence, speaker: 'Bo' })),
      }),
    ],
    ['partlyAnnotated', (document) => ({ ...document, partlyAnnotated: true })],
  ])('writes an edited %s', async (_, edit) => {
    const edited = edit((await readContent(content))[0]);
    const [reread] = await readContent((await serializeWithLosses([edited], format)).text);
    expect([reread.sentences, reread.partlyAnnotated]).toEqual([edited.sentences, edited.partlyAnnotated]);
  });
});
