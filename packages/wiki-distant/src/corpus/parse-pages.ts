import { Random } from '@coref/core';
import { splitIntoPages, type PageBatch } from '../dump/batches.js';
import { readPage } from '../dump/page.js';
import { extractProse } from '../wikitext/extract-prose.js';
import { serializeArticles, type Article } from './serialization.js';
import { createEmptySummary, type WikiSummary } from './summary.js';

/** One of `count` shards, with a 1-based `index`. The hash of an article's title determines its shard. */
export interface Shard {
  index: number;
  count: number;
}

export interface ParsedPages {
  /** The articles, serialized for the spool. */
  articles: Uint8Array;
  redirects: [title: string, target: string][];
  /** The titles of all articles in the batch, including those of other shards. */
  titles: string[];
  lang?: string;
  summary: WikiSummary;
  /** The error of the first unreadable page. */
  errorReason?: string;
}

/** The first pass: parses a batch of pages into articles and redirects, without resolving links. */
export function parsePages({ site, xml, shard }: PageBatch & { shard?: Shard }): ParsedPages {
  const articles: Article[] = [];
  const redirects: ParsedPages['redirects'] = [];
  const titles: string[] = [];
  const summary = createEmptySummary();
  let errorReason: string | undefined;
  for (const bytes of splitIntoPages(xml)) {
    summary.pages++;
    const page = readPage(bytes, site);
    if (page.kind === 'article') {
      titles.push(page.title);
      if (shard && new Random('shard', page.title).nextInteger(shard.count) + 1 !== shard.index) {
        summary.dropped.otherShard++;
        continue;
      }
      const prose = extractProse(page.wikitext, site);
      summary.droppedSentences += prose.droppedSentences;
      if (prose.text) articles.push({ title: page.title, ...prose });
      else summary.dropped.noProse++;
      continue;
    }
    summary.dropped[page.kind]++;
    if (page.kind === 'redirect') redirects.push([page.title, page.target]);
    if (page.kind === 'unreadable') errorReason ??= page.reason;
  }
  return { articles: serializeArticles(articles), redirects, titles, lang: site.lang, summary, errorReason };
}
