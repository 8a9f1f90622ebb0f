import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { spanText } from '@coref/core';
import { describe, expect, it } from 'vitest';
import { createExport, HEADER, createNumberedPages, createPage } from '../test/create-export.js';
import { IncompleteDumpError, parseWikitext, readWikipedia } from './index.js';

function createByteStream(content, chunkSize) {
  const bytes = Buffer.from(content);
  return Readable.from(
    Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, i) =>
      bytes.subarray(i * chunkSize, (i + 1) * chunkSize),
    ),
  );
}

async function collectCorpus(corpus) {
  const documents = [];
  try {
    for await (const document of corpus) documents.push(document);
    return { documents, summary: corpus.summary };
  } catch (error) {
    return { documents, summary: corpus.summary, error };
  }
}

const readDump = (content, { chunkSize = 65536, ...options } = {}) =>
  collectCorpus(readWikipedia(createByteStream(content, chunkSize), { threads: 1, ...options }));
const getMentionTexts = (document) =>
  Object.fromEntries(
    document.clusters.map(({ name, mentions }) => [name, mentions.map((span) => spanText(document, span))]),
  );

describe('a small wiki', () => {
  const xml = createExport([
    createPage('UK', '#REDIRECT [[Britain]]', '<ns>0</ns><redirect title="Britain" />'),
    createPage(
      '007',
      "[[UK|His country]] is the [[united_Kingdom#Name|UK]]. [[Panic! At the Disco]] isn't [[Help me]].",
    ),
    createPage('Talk:007', '[[A]] [[A]]', '<ns>1</ns>'),
    createPage('Anexo:Old', '[[A]] [[A]]', ''),
    createPage("Lone's: One", '== H ==\n[[A]] and [[B]].\n\nMore.', ''),
    createPage('Empty', '{{stub}}'),
    createPage('Britain', '#DOORVERWIJZING: [[united Kingdom#Top]]', ''),
    createPage('Help me', '#redirect[[Help:Me]]', '<redirect />'),
  ]);

  it('assigns each article to one shard, and resolves redirects across shards', async () => {
    const shards = await Promise.all(
      [1, 2, 3, 4, 5].map((index) => readDump(xml, { minLinks: 0, shard: { index, count: 5 } })),
    );
    const sortById = (documents) => documents.toSorted((a, b) => a.id.localeCompare(b.id));
    const { documents } = await readDump(xml, { minLinks: 0 });
    expect(sortById(shards.flatMap((shard) => shard.documents))).toEqual(sortById(documents));
    expect(shards.every((shard) => shard.documents.length < documents.length)).toBe(true);
  });

  it('clusters anchors through redirects before and after the article', async () => {
    const { documents, summary, error } = await readDump(xml);
    expect(error).toBeUndefined();
    expect(documents).toMatchObject([{ id: '007', partlyAnnotated: true, sentences: [{ end: 6 }, { start: 6 }] }]);
    expect(getMentionTexts(documents[0])).toEqual({
      'United Kingdom': ['His country', 'UK'],
      'Panic! At the Disco': ['Panic! At the Disco'],
    });
    expect(summary).toEqual({
      ...{ pages: 8, kept: 1, droppedSentences: 0, mentions: 3, links: 1, anchorLinks: 1 },
      dropped: { redirect: 3, otherNamespace: 2, noProse: 1, fewLinks: 1, unreadable: 0, otherShard: 0 },
    });
  });

  it('yields the same mentions with onlyMentionWords', async () => {
    const [[full], [mentionsOnly]] = [
      (await readDump(xml)).documents,
      (await readDump(xml, { onlyMentionWords: true })).documents,
    ];
    expect([mentionsOnly.text, getMentionTexts(mentionsOnly), mentionsOnly.words.length]).toEqual([
      full.text,
      getMentionTexts(full),
      3,
    ]);
  });

  it('stops with the reason of an aborted signal', async () => {
    const controller = new AbortController();
    const reason = new Error('cancelled');
    const corpus = readWikipedia(createByteStream(xml, 65536), { minLinks: 0, threads: 1, signal: controller.signal });
    const iterator = corpus[Symbol.asyncIterator]();
    expect((await iterator.next()).value.id).toBe('007');
    controller.abort(reason);
    await expect(iterator.next()).rejects.toBe(reason);
    expect(await readDump(xml, { signal: controller.signal })).toMatchObject({ documents: [], error: reason });
  });

  it('filters by minLinks', async () => {
    expect((await readDump(xml, { minLinks: 0 })).documents.map(({ id }) => id)).toEqual(['007', "Lone's: One"]);
    expect((await readDump(xml, { minLinks: 2 })).documents).toEqual([]);
  });

  it.each([
    ['a byte order mark, a declaration and CRLF', `\ufeff<?xml version="1.0"?>\n${xml}`.replaceAll('\n', '\r\n')],
    ['CR', xml.replaceAll('\n', '\r')],
    ['numeric entities', xml.replaceAll('&apos;', '&#039;')],
    ['CDATA', xml.replace(/== H.*More./s, (text) => `<![CDATA[${text.replace('and', '<b>and</b>')}]]>`)],
    ['earlier revisions', xml.replaceAll('<revision>', '<revision><text>Old.</text></revision><revision>')],
    ['two gzip members', Buffer.concat([gzipSync(xml.slice(0, 500)), gzipSync(xml.slice(500))])],
  ])('reads the same with %s, a byte at a time', async (_, variant) => {
    expect(await readDump(variant, { chunkSize: 1, minLinks: 0 })).toEqual(await readDump(xml, { minLinks: 0 }));
  });
});

it('splits a word where an anchor ends within it', async () => {
  const { documents } = await readDump(createExport([createPage('T', '[[東]]京と[[東]]北、anti-[[X]]-ray')]));
  expect(getMentionTexts(documents[0])).toEqual({ 東: ['東', '東'], X: ['X'] });
});

it('enriches with lead names and unambiguous later repeats', async () => {
  const wikitext = `'''Ada King''' or '''Ada''' left York for [[York]] and [[Paris]], a [[city]], in an [[1840 election|election]].

  Ada King saw York, New York, Yorkshire, York Minster and the city after the election. '''Bold''' [[Paris (myth)|Paris]] met Ada in Paris.`;
  const { documents, summary } = await readDump(
    createExport([createPage('Ada Lovelace', wikitext.replace('  Ada', 'Ada'))]),
    {
      enrich: true,
    },
  );
  expect(getMentionTexts(documents[0])).toEqual({
    'Ada Lovelace': ['Ada King', 'Ada', 'Ada King', 'Ada'],
    York: ['York', 'York'],
    Paris: ['Paris'],
    City: ['city', 'city'],
    '1840 election': ['election'],
    'Paris (myth)': ['Paris'],
  });
  expect(summary).toMatchObject({ links: 5, anchorLinks: 0 });
});

it.each([false, true])('parseWikitext equals readWikipedia on one page (enrich: %s)', async (enrich) => {
  const wikitext = "'''Ada''' left [[york]] on {{date|4|5|1840}}.\r\n\r\n[[File:a.png]]Ada missed [[York|the city]].";
  const { documents } = await readDump(createExport([createPage('Ada', wikitext)]), { enrich });
  const document = parseWikitext(wikitext, { title: 'Ada', lang: 'en', enrich });
  expect(document).toEqual(documents[0]);
  expect(getMentionTexts(document).York).toEqual(['york', 'the city']);
});

it('names the parameter of an invalid argument', () => {
  expect(parseWikitext('')).toMatchObject({ text: '', words: [], clusters: [] });
  expect(() => parseWikitext(7)).toThrow('wikitext: expected a string, received 7');
  expect(() => parseWikitext('a', { title: ' ' })).toThrow('title: expected a page title');
  expect(() => readWikipedia(Buffer.from('<mediawiki>'))).toThrow('dump: expected a path');
});

describe('a dump of many batches', () => {
  const pages = createNumberedPages(2000);
  const xml = createExport(pages);
  const bzip2 = readFileSync(new URL('../test/fixtures/numbered.xml.bz2', import.meta.url));
  const ids = pages.map((_, i) => `Page ${i}`);

  it('yields the same documents from multistream bzip2, on any number of threads', async () => {
    const plain = await readDump(xml);
    expect(plain.documents.map(({ id }) => id)).toEqual(ids);
    expect(await readDump(bzip2, { chunkSize: 5 })).toEqual(plain);
    expect(await readDump(bzip2, { threads: 3 })).toEqual(plain);
  });

  it('terminates its workers when the iteration ends early', async () => {
    const iterator = readWikipedia(createByteStream(createExport(createNumberedPages(8000)), 65536), { threads: 2 })[
      Symbol.asyncIterator
    ]();
    expect((await iterator.next()).value.id).toBe('Page 0');
    expect(await iterator.return()).toEqual({ done: true, value: undefined });
  });

  const corrupted = Buffer.from(bzip2).fill(7, bzip2.length - 200, bzip2.length - 190);
  it.each([
    ['plain', xml.slice(0, -100), 'truncated', 1999],
    ['plain, between pages', xml.replace('</mediawiki>', ''), 'truncated', 2000],
    ['gzip', gzipSync(xml).subarray(0, -500), 'truncated', 1700],
    ['gzip, with a wrong checksum', Buffer.concat([gzipSync(xml).subarray(0, -8), Buffer.alloc(8)]), 'corrupt', 900],
    ['bzip2', bzip2.subarray(0, -100), 'truncated', 1500],
    ['bzip2, with a corrupt block', corrupted, 'corrupt', 1500],
  ])('keeps the complete articles of a truncated or corrupt dump: %s', async (_, content, cause, minCount) => {
    const { documents, error } = await readDump(content);
    expect(error).toBeInstanceOf(IncompleteDumpError);
    expect(error.message).toContain(cause);
    expect(documents.length).toBeGreaterThanOrEqual(minCount);
    expect(documents.map(({ id }) => id)).toEqual(ids.slice(0, documents.length));
  });
});

it.each([
  [Buffer.from(createPage('Bad', 'café'), 'latin1'), 'the page "Bad" is not UTF-8'],
  [Buffer.from(createPage('Bad', 'text').replace('</page>', '')), 'the page "Bad" is not well-formed XML'],
])('drops only the unreadable page', async (invalidPage, message) => {
  const [before, after] = createNumberedPages(2);
  const parts = [Buffer.from(HEADER + before), invalidPage, Buffer.from(`${after}</mediawiki>`)];
  const { documents, summary, error } = await readDump(Buffer.concat(parts));
  expect([documents.length, summary.dropped.unreadable]).toEqual([2, 1]);
  expect(error.message).toContain(message);
});

it.each([
  ['empty input', '', 'not a MediaWiki XML export'],
  ['HTML', '<html>404</html>', 'not a MediaWiki XML export'],
  ['UTF-16', Buffer.from(`\ufeff${createExport([])}`, 'utf16le'), 'UTF-16'],
  ['the start of a bzip2 block', 'BZh91AY&SYabcdefgh', 'truncated'],
  ['an oversized page', `${HEADER}<page>${'x'.repeat(34 << 20)}`, 'larger than 32 MiB'],
])('rejects %s', async (_, content, message) => {
  const { error } = await readDump(content);
  expect([error.name, error.message]).toEqual(['InputError', expect.stringContaining(message)]);
});

const dataDirectory = process.env.COREF_DATA;
describe.skipIf(!dataDirectory)('real dumps', () => {
  const MARKUP = /\{\{|\}\}|\[\[|\]\]|\||''|<\/?[a-z][^>]*>|&#?\w+;|[(（]\s*[,;]?\s*[)）]|==|__[A-Z]|\d+px/;
  it.for([
    ['arwiki-one-article.xml.bz2', 3],
    ['enwiki-head.xml.bz2', 106],
    ['enwiki-tables.xml.bz2', 5],
    ['enwiktionary-multistream.xml.bz2', 274],
    ['eswiki-2010-head.xml.gz', 9],
    ['eswiki-assembled.xml.gz', 54],
    ['itwiki-head.xml.gz', 608],
    ['jawiki-cut-short.xml.bz2', 204],
    ['nlwiki-2014-sample.xml.gz', 19],
  ])('%s', async ([file, articles], { annotate }) => {
    const { documents, summary, error } = await collectCorpus(
      readWikipedia(`${dataDirectory}/wiki/${file}`, { minLinks: 0, enrich: true, threads: 1 }),
    );
    expect(error?.name).toBe(file.includes('cut-short') ? 'IncompleteDumpError' : undefined);
    expect(documents.length + summary.dropped.noProse).toBe(articles);
    const sentences = documents.flatMap((document) => document.sentences.map((span) => spanText(document, span)));
    const markupCount = sentences.filter((sentence) => MARKUP.test(sentence)).length;
    await annotate(
      `${markupCount} of ${sentences.length} sentences contain markup; ${summary.droppedSentences} dropped; ${summary.anchorLinks} links, ${summary.links} enriched`,
    );
    expect(markupCount / sentences.length).toBeLessThan(0.001);
    for (const { clusters, sentences } of documents) {
      const isWithinSentence = ({ start, end }) =>
        start < end && sentences.some((s) => s.start <= start && end <= s.end);
      expect(clusters.flatMap(({ mentions }) => mentions).every(isWithinSentence)).toBe(true);
    }
  });
});
