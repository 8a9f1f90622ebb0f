import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { documentFromText } from '@coref/core';
import { describe, expect, test } from 'vitest';
import { countCorpus, readCorpus, readDocuments, readStream } from '../index.js';
import {
  CONLL,
  CONLLU,
  E2E,
  createTemporaryDirectory,
  JSON_LINE,
  readContent,
  SEMEVAL,
  serializeWithLosses,
} from '../../test/helpers.js';

const FILE_VARIANTS = {
  'a byte order mark': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  'no last newline': (text) => text.trimEnd(),
  'blank lines at the end': (text) => `${text}\n\n`,
  gzip: (text) => gzipSync(text),
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

describe.each(Object.entries({ conll: CONLL, semeval: SEMEVAL, conllu: CONLLU, e2e: E2E, json: JSON_LINE }))(
  '%s',
  (format, text) => {
    const omitSource = (documents) => documents.map((document) => ({ ...document, source: undefined }));

    test.each(Object.entries(FILE_VARIANTS))(
      'with %s, in chunks of any size, equals the original',
      async (_, createVariant) => {
        for (const chunkSize of [1, 7, 1 << 16]) {
          const documents = await readContent(createVariant(text), {}, chunkSize);
          expect(omitSource(documents)).toEqual(omitSource(await readContent(text)));
          expect((await serializeWithLosses(documents, format)).text).toBe(text);
        }
      },
    );

    test('with a tab at the end of each line has the same content', async () => {
      expect(omitSource(await readContent(text.replaceAll('\n', '\t\n')))).toEqual(omitSource(await readContent(text)));
    });
  },
);

test('yields a document before the stream ends', async () => {
  async function* generateStalledStream() {
    yield Buffer.from(E2E);
    await new Promise(() => {});
  }
  expect((await readStream(generateStalledStream(), 'in').next()).value.id).toBe('nw_0');
});

test.each(['# Title\r\n\r\nAnn left.\r\nShe ran.', '{ not json }', '1\tAnn\n', ''])(
  'the plain text %j is unchanged',
  async (text) => {
    const documents = await readContent(text, { fromText: documentFromText }, 5);
    expect(documents).toEqual([documentFromText('in', text)]);
  },
);

test.each([
  ['Ann left.', 'in:1: unrecognized corpus format'],
  ['', 'the file is empty'],
  ['[\n{"text": "a"},\n', 'in:3: the JSON is truncated'],
  [Buffer.from(CONLL, 'latin1'), 'in:3: invalid UTF-8'],
  [Buffer.from(E2E, 'utf16le'), 'in:1: invalid UTF-8'],
  [gzipSync(CONLL).subarray(0, -20), 'in: the gzip data is corrupt or truncated'],
])('rejects unreadable input %#', async (content, message) => {
  await expect(readContent(content)).rejects.toThrow(message);
});

test('rejects an empty file with a corpus extension', async () => {
  await expect(readCorpus(join(createTemporaryDirectory({ 'a.conllu': '\n' }), 'a.conllu'))).rejects.toThrow(
    'the file is empty',
  );
});

test('does not read a malformed corpus as plain text', async () => {
  const file = join(createTemporaryDirectory({ 'a.conll': 'd 0 0 Ann -\n' }), 'a.conll');
  await expect(readCorpus(file, { fromText: documentFromText })).rejects.toThrow(
    `${file}:1: expected "#begin document"`,
  );
});

test('reads a directory in name order and warns about skipped files', async () => {
  const directory = createTemporaryDirectory({
    'b/x.v4_gold_conll': CONLL,
    'b/y.txt': SEMEVAL,
    'a.jsonl.gz': gzipSync('{"text":"a"}'),
    'LICENSE.txt': 'Free.',
    'notes.pdf': '\0',
    '.DS_Store': '\0',
  });
  const warnings = [];
  const readIds = async (options) =>
    (await readCorpus(directory, { ...options, onWarning: (m) => warnings.push(m) })).map(({ id }) => id);
  expect(await readIds()).toEqual(['a.jsonl.gz:1', 'bc/show_part1', 'news_1.xml']);
  expect(warnings).toEqual([`${directory}: skipped files that are not corpora: LICENSE.txt, notes.pdf`]);
  expect((await readIds({ fromText: documentFromText }))[0]).toBe('LICENSE.txt');
  await expect(readCorpus(createTemporaryDirectory({}))).rejects.toThrow('has no corpus files');
  await expect(readCorpus(join(directory, 'gone'))).rejects.toThrow('gone: no such file or directory');
});

test.skipIf(!process.env.COREF_DATA).each([
  ['es-ancora/test.conll.gz', 168, 53041, 15147, 9996, 7779],
  ['nl-openboek/test.conll.gz', 2, 20023, 4490, 1808, 1377],
  ['en-gum/dev.conllu.gz', 30, 28119, 7897, 3940, 2838],
  ['en-litbank/dev.conll.gz', 10, 20438, 3053, 776, 563],
  ['es-ancora-corefud/dev.conllu.gz', 131, 45888, 7161, 2043, 71],
  ['ru-rucor/dev.conllu.gz', 18, 21139, 2297, 438, 5],
  ['fr-democrat/dev.conll.gz', 52, 28279, 7032, 4373, 3619],
  ['fr-democrat/dev.jsonlines.gz', 52, 28279, 7032, 4373, 3619],
])('counts %s', async (file, documents, words, mentions, clusters, singletons) => {
  const zero = file.startsWith('es-ancora-corefud') ? 780 : 0;
  const counts = await countCorpus(readDocuments(join(process.env.COREF_DATA, 'corpora', file)));
  expect(counts).toEqual({ documents, words, mentions, clusters, singletons, zero, attached: 0 });
});
