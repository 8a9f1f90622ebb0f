import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readCorpus } from '@coref/conll-io';
import { spanText } from '@coref/core';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { run } from '../program.js';

const example = readFileSync(new URL('../../../../docs/examples/wiki.xml', import.meta.url), 'utf8');
let directory;
let stderr;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'coref-wiki-'));
  stderr = '';
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => Boolean((stderr += text)));
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(directory, { recursive: true });
});

function runWiki(xml, out, ...args) {
  writeFileSync(join(directory, 'dump.xml'), xml);
  return run(['wiki', join(directory, 'dump.xml'), '--out', join(directory, out), '--threads', '1', ...args]);
}

it('writes offsets that slice to the anchors, and a summary', async () => {
  expect(await runWiki(example, 'out.jsonl', '--format', 'json')).toBe(0);
  const { id, text, clusters, partlyAnnotated } = JSON.parse(readFileSync(join(directory, 'out.jsonl'), 'utf8'));
  expect([id, partlyAnnotated, clusters[1].name]).toEqual(['Ada Lovelace', true, 'Charles Babbage']);
  expect(clusters[1].mentions.map(({ start, end }) => text.slice(start, end))).toEqual([
    'Charles Babbage',
    'her friend',
  ]);
  expect(stderr).toMatch(/2 pages read\s+1 articles kept\s+1 dropped: redirects/);
  expect(readdirSync(directory).sort()).toEqual(['dump.xml', 'out.jsonl']);
});

it.each(['conll', 'semeval', 'conllu', 'e2e', 'json'])(
  'writes %s that reads back as partly annotated',
  async (format) => {
    expect(await runWiki(example, 'out', '--format', format, '--enrich')).toBe(0);
    const [document] = await readCorpus(join(directory, 'out'));
    expect(document.partlyAnnotated).toBe(true);
    expect(document.clusters[0].mentions.map((span) => spanText(document, span))).toEqual([
      'Ada Lovelace',
      'Ada Lovelace',
    ]);
    expect(stderr).toContain('2 coreference links, 1 more than the anchors alone give');
  },
);

it('writes splits', async () => {
  const repeatPage = (page) => Array.from({ length: 20 }, (_, i) => page.replace('<title>', `<title>${i} `)).join('');
  expect(await runWiki(example.replace(/<page>.*?<\/page>/s, repeatPage), 'w.conll.gz', '--dev', '5')).toBe(0);
  const splits = await Promise.all(
    ['train', 'dev', 'test'].map((split) => readCorpus(join(directory, `w.${split}.conll.gz`))),
  );
  expect(splits.map(({ length }) => length)).toEqual([13, 5, 2]);
});

it('keeps the articles of a dump that is truncated, reports it and exits 1', async () => {
  expect(await runWiki(example.slice(0, -60), 'out.conll', '--min-links', '0')).toBe(1);
  expect(await readCorpus(join(directory, 'out.conll'))).toHaveLength(1);
  expect(stderr).toContain('dump.xml: the dump is truncated');
});

it('keeps an existing output if the input is not a dump', async () => {
  writeFileSync(join(directory, 'out.conll'), 'older');
  expect(await runWiki('Just text.', 'out.conll')).toBe(1);
  expect(stderr).toContain('not a MediaWiki XML export');
  expect(readFileSync(join(directory, 'out.conll'), 'utf8')).toBe('older');
});

it.each([
  ['out', '--min-links', '-1'],
  ['out', '--threads', '0'],
  ['out', '--split', '--out=-'],
  ['dump.xml', '--format', 'json'],
])('refuses the usage --out %s %s %s', async (...args) => {
  expect(await runWiki(example, ...args)).toBe(2);
});

it.each([
  [[], ['old.jsonl'], 'old.partial.jsonl'],
  [['--split'], ['old.test.jsonl'], 'old.train.partial.jsonl'],
])('keeps an older output when the dump is truncated, with %j', async (args, olderNames, partialName) => {
  for (const name of olderNames) writeFileSync(join(directory, name), 'older');
  const dump = example.slice(0, -60);
  expect(await runWiki(dump, 'old.jsonl', '--min-links', '0', ...args)).toBe(1);
  expect(readdirSync(directory).filter((name) => /^old(?!.*partial)/.test(name))).toEqual(olderNames);
  expect(readFileSync(join(directory, olderNames[0]), 'utf8')).toBe('older');
  expect(stderr).toContain(join(directory, partialName));
  expect((await readCorpus(join(directory, partialName))).length).toBeGreaterThan(0);
});

it('follows a redirect in another part', async () => {
  const [articles, redirects] = [0, 1].map((keptIndex) => {
    let index = 0;
    return example.replace(/<page>.*?<\/page>/gs, (page) => (index++ === keptIndex ? page : ''));
  });
  writeFileSync(join(directory, 'part-2.xml'), redirects);
  expect(await runWiki(example, 'whole.jsonl')).toBe(0);
  expect(await runWiki(articles, 'parts.jsonl', join(directory, 'part-2.xml'))).toBe(0);
  expect(readFileSync(join(directory, 'parts.jsonl'), 'utf8')).toBe(
    readFileSync(join(directory, 'whole.jsonl'), 'utf8'),
  );
});

it('refuses a split that would overwrite a part, before it writes any', async () => {
  writeFileSync(join(directory, 'out.test.jsonl'), example);
  expect(await runWiki(example, 'out.jsonl', '--split', join(directory, 'out.test.jsonl'))).toBe(2);
  expect(readdirSync(directory).sort()).toEqual(['dump.xml', 'out.test.jsonl']);
});
