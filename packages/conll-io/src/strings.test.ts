import { InputError } from '@coref/core';
import { expect, it } from 'vitest';
import { parseDocuments, readCorpus, serializeDocuments } from './index.js';
import { CONLL, CONLLU, E2E, JSON_LINE, readContent, SEMEVAL } from '../test/helpers.js';

it.each(Object.entries({ conll: CONLL, semeval: SEMEVAL, conllu: CONLLU, e2e: E2E, json: JSON_LINE }))(
  'parses a %s string like a file, and serializes it unchanged',
  async (format, text) => {
    const documents = await parseDocuments(text);
    expect(documents).toEqual(await readContent(text));
    expect(await parseDocuments(`\ufeff${text}`)).toEqual(documents);
    expect(await serializeDocuments(documents, format)).toBe(text);
  },
);

it('keeps a lone surrogate, which UTF-8 cannot encode', async () => {
  const [{ text }] = await parseDocuments('{"text": "a \ud83d b"}');
  expect(text).toBe('a \ud83d b');
});

it('reports the file name and line of a parse error, or passes it to onError', async () => {
  const text = `${JSON_LINE}{"text": 1}\n${JSON_LINE}`;
  await expect(parseDocuments(text)).rejects.toMatchObject({ file: '<string>', line: 2 });
  const errors = [];
  const documents = await parseDocuments(text, { fileName: 'a.jsonl', onError: (error) => errors.push(error) });
  expect(documents).toHaveLength(2);
  expect(errors).toMatchObject([{ file: 'a.jsonl', line: 2 }]);
});

it('names the parameter of an invalid argument', async () => {
  await expect(serializeDocuments([], 'csv')).rejects.toThrow(/^format: expected one of json, .*"csv"/);
  await expect(readCorpus(undefined)).rejects.toThrow(/^paths: expected a path/);
  await expect(parseDocuments(Buffer.from(CONLL))).rejects.toThrow(InputError);
});
