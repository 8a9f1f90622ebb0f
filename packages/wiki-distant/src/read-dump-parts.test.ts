import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import type { Document } from '@coref/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createExport, createPage } from '../test/create-export.js';
import { IncompleteDumpError, readWikipedia, type WikiOptions } from './index.js';

const PAGES = [
  createPage('UK', '#REDIRECT [[Britain]]', '<ns>0</ns><redirect title="Britain" />'),
  createPage('Ada', '[[UK]] is [[Britain]], or [[Albion]].'),
  createPage('Tour', '#Visit [[Paris]] and then the rest of [[UK|the country]] by train.'),
  createPage('Albion', '#REDIRECT [[UK]]', '<ns>0</ns><redirect title="UK" />'),
  createPage('Old tour', '#Visit [[Paris]]', ''),
];

async function readParts(parts: (string | Buffer)[], documents: Document[] = []): Promise<Document[]> {
  const streams = parts.map((part) => Readable.from([Buffer.from(part)]));
  for await (const document of readWikipedia(streams, { threads: 1, minLinks: 0 })) documents.push(document);
  return documents;
}

it('does not parse a numbered list as a redirect', async () => {
  expect((await readParts([createExport(PAGES)])).map(({ id }) => id)).toEqual(['Ada', 'Tour', 'Old tour']);
});

it('yields the same documents for any partition into parts', async () => {
  const expected = await readParts([createExport(PAGES)]);
  expect(expected[0].clusters.map(({ name }) => name)).toEqual(['Britain']);
  const property = fc.asyncProperty(fc.subarray([0, 1, 2, 3, 4]), async (boundaries) => {
    const parts = [0, ...boundaries].map((start, index) => createExport(PAGES.slice(start, boundaries[index])));
    expect(await readParts(parts.map((part, index) => (index % 2 ? gzipSync(part) : part)))).toEqual(expected);
  });
  await fc.assert(property, { seed: 14, numRuns: 15 });
});

it('reads the parts after a corrupt one', async () => {
  const documents: Document[] = [];
  const parts = ['1:2:Index', createExport(PAGES.slice(0, 3)).slice(0, -40), createExport(PAGES.slice(3))];
  const result = readParts(parts, documents);
  await expect(result).rejects.toThrow(IncompleteDumpError);
  await expect(result).rejects.toThrow(/not a MediaWiki XML export.*truncated/);
  expect(documents.map(({ id }) => id)).toEqual(['Ada', 'Old tour']);
});

it.each([
  [createExport(PAGES), 'article "Ada" is also in part 1'],
  [
    createExport(PAGES.slice(2)).replace('"en"', '"nl"'),
    'expected a part of the "en" wiki, found one of the "nl" wiki',
  ],
])('rejects a part of another dump', async (secondPart, message) => {
  await expect(readParts([createExport(PAGES.slice(0, 2)), secondPart])).rejects.toThrow(message);
});

it.each<[WikiOptions, string]>([
  [{ shard: { index: 0, count: 2 } }, 'shard.index: expected an integer from 1 to 2, received 0'],
  [{ shard: { index: 3, count: 2 } }, 'shard.index'],
  [{ shard: { index: 1, count: 1.5 } }, 'shard.count'],
  [{ threads: 0 }, 'threads'],
  [{ minLinks: NaN }, 'minLinks'],
])('rejects the options %j', (options, message) => {
  expect(() => readWikipedia('dump.xml', options)).toThrow(message);
});
