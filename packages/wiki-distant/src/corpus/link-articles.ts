import type { WordSpan } from '@coref/core';
import { splitText } from '@coref/core/internal';
import type { Anchor } from '../wikitext/types.js';
import { enrichAnchors } from './enrich.js';
import { packDocument, packSpans, deserializeArticles, type Article, type PackedDocument } from './serialization.js';
import { followRedirects, type RedirectTable } from './redirects.js';
import { createEmptySummary, type WikiSummary } from './summary.js';

export interface LinkJob {
  articles: Uint8Array;
  redirects: RedirectTable;
  lang?: string;
  minLinks: number;
  enriched: boolean;
  onlyMentionWords: boolean;
}

/** The second pass: anchors that resolve to the same article form a cluster (Lai and Ji, section 2.3). */
export function linkArticles({ articles, redirects, lang, minLinks, enriched, onlyMentionWords }: LinkJob): {
  documents: PackedDocument[];
  summary: WikiSummary;
} {
  const documents: PackedDocument[] = [];
  const summary = createEmptySummary();
  const resolveTitle = (title: string): string => followRedirects(redirects, title);
  for (const article of deserializeArticles(articles)) {
    const { anchors, mentions } = findMentions(article, resolveTitle, { lang, enriched });
    const linkCount = countLinks(mentions);
    if (linkCount < minLinks) {
      summary.dropped.fewLinks++;
      continue;
    }
    documents.push(createPackedDocument(article, mentions, { lang, onlyMentionWords }));
    summary.kept++;
    summary.mentions += mentions.length;
    summary.links += linkCount;
    summary.anchorLinks += enriched ? countLinks(anchors) : linkCount;
  }
  return { documents, summary };
}

/** Returns the anchors with resolved titles, and the mentions. `enriched` adds bold names and exact string matches. */
export function findMentions(
  article: Article,
  resolveTitle: (title: string) => string,
  { lang, enriched }: Pick<LinkJob, 'lang' | 'enriched'>,
): { anchors: Anchor[]; mentions: Anchor[] } {
  const resolveAnchors = (anchors: Anchor[]): Anchor[] =>
    anchors.map(({ start, end, title }) => ({ start, end, title: resolveTitle(title) })).filter(({ title }) => title);
  const anchors = resolveAnchors(article.anchors);
  return {
    anchors,
    mentions: enriched ? resolveAnchors(enrichAnchors(article, article.title, resolveTitle, lang)) : anchors,
  };
}

/** Tokenizes an article and clusters `mentions` by title. */
export function createPackedDocument(
  article: Article,
  mentions: Anchor[],
  { lang, onlyMentionWords }: Pick<LinkJob, 'lang' | 'onlyMentionWords'>,
): PackedDocument {
  const tokenization = onlyMentionWords
    ? toMentionWords(mentions)
    : splitText(article.text, { lang, phrases: mentions });
  return packDocument(article, tokenization, groupAnchorsByTitle(mentions, tokenization.offsets));
}

function countLinks(anchors: readonly Anchor[]): number {
  return anchors.length - new Set(anchors.map(({ title }) => title)).size;
}

function toMentionWords(anchors: readonly Anchor[]): ReturnType<typeof splitText> {
  return { offsets: packSpans(anchors), sentences: anchors.length > 0 ? [{ start: 0, end: anchors.length }] : [] };
}

/** Converts anchors to word spans, grouped by title. `offsets` has each word's start and end. */
function groupAnchorsByTitle(anchors: readonly Anchor[], offsets: Uint32Array): Map<string, WordSpan[]> {
  const clusters = new Map<string, WordSpan[]>();
  let end = 0;
  for (const anchor of anchors) {
    let start = end;
    while (offsets[2 * start] < anchor.start) start++;
    for (end = start; 2 * end < offsets.length && offsets[2 * end + 1] <= anchor.end;) end++;
    const cluster = clusters.get(anchor.title);
    if (cluster) cluster.push({ start, end });
    else clusters.set(anchor.title, [{ start, end }]);
  }
  return clusters;
}
