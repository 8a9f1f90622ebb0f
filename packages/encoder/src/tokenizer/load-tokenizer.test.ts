import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ModelError } from '@coref/core';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { downloadSnapshot } from '../hub/index.js';
import { tokenizerFiles } from './definition.js';
import { loadTokenizer } from './load-tokenizer.js';

const readFixture = (name) => JSON.parse(readFileSync(new URL(`../../fixtures/${name}.json`, import.meta.url), 'utf8'));
const tiny = readFixture('tiny-tokenizers');
const tempDirectory = mkdtempSync(join(tmpdir(), 'coref-tokenizer-'));
afterAll(() => rmSync(tempDirectory, { recursive: true }));

function loadFromFiles(files, cachePath) {
  const directory = mkdtempSync(join(tempDirectory, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(directory, name), content.constructor === Object ? JSON.stringify(content) : content);
  }
  return loadTokenizer(directory, cachePath);
}

function expectIds(tokenizer, { words, ids }) {
  expect(words.map((word) => [word, tokenizer.encode(word)])).toEqual(words.map((word, index) => [word, ids[index]]));
}

describe.each(Object.entries(tiny.tokenizers))('a tiny %s tokenizer', (_, { definition, frame, ids }) => {
  const loading = loadFromFiles({ 'tokenizer.json': definition });

  test("gives the Rust library's ids", async () => {
    const tokenizer = await loading;
    expect([tokenizer.clsTokenId, tokenizer.sepTokenId]).toEqual(frame);
    expectIds(tokenizer, { words: tiny.words, ids });
  });

  test('encodes any word to at least one id, and never to CLS or SEP', async () => {
    const { encode } = await loading;
    const part = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('<s>', '</s>', '[CLS]', '[SEP]', '\ud800'));
    const property = fc.property(fc.array(part), (parts) => {
      const ids = encode(parts.join(''));
      expect(ids.length).toBeGreaterThan(0);
      expect(ids.filter((id) => !Number.isInteger(id) || frame.includes(id))).toEqual([]);
    });
    fc.assert(property, { seed: 1 });
  });

  test('encodes a 150,000-character word without a stack overflow', async () => {
    const { encode } = await loading;
    expect(encode(','.repeat(150_000)).length).toBeGreaterThanOrEqual(150_000);
  });
});

test('a SentencePiece tokenizer loads from its cache file, and a truncated cache file is replaced', async () => {
  const { definition, ids } = Object.values(tiny.tokenizers).find((each) => Array.isArray(each.definition.model.vocab));
  const cachePath = join(tempDirectory, 'copies', 'tiny.pieces');
  await loadFromFiles({ 'tokenizer.json': definition }, cachePath);
  expectIds(await loadFromFiles({}, cachePath), { words: tiny.words, ids });
  writeFileSync(cachePath, readFileSync(cachePath).subarray(0, -9));
  expectIds(await loadFromFiles({ 'tokenizer.json': definition }, cachePath), { words: tiny.words, ids });
  expectIds(await loadFromFiles({}, cachePath), { words: tiny.words, ids });
});

describe('vocab.txt', () => {
  const getVocabularyLines = (name) =>
    Object.entries(tiny.tokenizers[name].definition.model.vocab)
      .sort((a, b) => a[1] - b[1])
      .map(([piece]) => piece);
  const cased = { do_lower_case: false };

  test.each([
    ['cased', 'line feeds', cased, (lines) => `${lines.join('\n')}\n`],
    ['cased', 'a byte-order mark and CRLF', cased, (lines) => `\ufeff${lines.join('\r\n')}`],
    ['cased', 'a token given as an object', { ...cased, unk_token: { content: '[UNK]' } }, (lines) => lines.join('\n')],
    ['uncased', 'default settings', {}, (lines) => lines.join('\n')],
  ])('%s, with %s, equals tokenizer.json', async (name, _, settings, save) => {
    const tokenizer = await loadFromFiles({
      'vocab.txt': save(getVocabularyLines(name)),
      'tokenizer_config.json': settings,
    });
    expect([tokenizer.clsTokenId, tokenizer.sepTokenId]).toEqual(tiny.tokenizers[name].frame);
    expectIds(tokenizer, { words: tiny.words, ids: tiny.tokenizers[name].ids });
  });
});

const { definition } = tiny.tokenizers.cased;
test.each([
  [{}, /neither tokenizer.json nor vocab.txt/],
  [{ 'vocab.txt': '[UNK]\n[CLS]\n[SEP]' }, /with tokenizer_config.json/],
  [
    { 'vocab.txt': '[UNK]\n[SEP]', 'tokenizer_config.json': {} },
    /vocab.txt: cls_token "\[CLS\]" is not in the vocabulary/,
  ],
  [{ 'vocab.txt': Buffer.from('é', 'latin1'), 'tokenizer_config.json': {} }, /vocab.txt: .*utf-8/],
  [{ 'vocab.txt': '', 'tokenizer_config.json': { word_tokenizer_type: 'mecab' } }, /mecab/],
  [{ 'vocab.txt': '', 'tokenizer_config.json': 'null' }, /tokenizer_config.json: expected a JSON object/],
  [{ 'tokenizer.json': '{"model":' }, /Cannot read .*tokenizer.json/],
  [{ 'tokenizer.json': {} }, /model.vocab is missing/],
  [
    { 'tokenizer.json': { ...definition, model: { vocab: {}, merges: [] } } },
    /expected "ByteLevel" for a BPE model; received BertPreTokenizer/,
  ],
  [{ 'tokenizer.json': { ...definition, post_processor: null } }, /expected one CLS and one SEP token/],
])('rejects invalid tokenizer files, case %#', async (files, message) => {
  const error = await loadFromFiles(files).catch((error) => error);
  expect(error).toBeInstanceOf(ModelError);
  expect(error.message).toMatch(message);
});

describe.runIf(process.env.COREF_DATA)('real checkpoints', () => {
  test.each(['xlm-roberta-base', 'bert-base-multilingual-cased', 'roberta-base', 'distilbert-base-uncased'])(
    "%s gives the Rust library's ids",
    async (name) => {
      const { model, first, last, samples, oddWords } = readFixture(name);
      const tokenizer = await loadTokenizer((await downloadSnapshot(model, tokenizerFiles)).directory);
      expect(tokenizer).toMatchObject({ clsTokenId: first, sepTokenId: last });
      for (const sample of [...samples, oddWords]) expectIds(tokenizer, sample);
    },
  );
});
