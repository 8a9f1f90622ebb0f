import { deserialize, serialize } from 'node:v8';
import { type Cluster, type Document, type Span } from '@coref/core';
import { createWords, type splitText } from '@coref/core/internal';
import { decodeUtf8 } from '../dump/xml.js';
import type { Prose } from '../wikitext/types.js';

// Cloning small objects to a thread or to disk is slower than creating them, so spans are packed in typed arrays.

export interface Article extends Omit<Prose, 'droppedSentences'> {
  title: string;
}

export interface PackedDocument {
  id: string;
  text: string;
  words: Uint32Array;
  sentences: Uint32Array;
  /** The cluster names, separated by line feeds. */
  names: string;
  /** For each cluster, the range of its mentions. */
  clusters: Uint32Array;
  mentions: Uint32Array;
}

type PackedArticle = [title: string, text: Buffer, titles: string, anchors: Uint32Array, leadNames: Uint32Array];

export function packSpans(spans: readonly Span[]): Uint32Array {
  const bounds = new Uint32Array(2 * spans.length);
  for (let i = 0; i < spans.length; i++) {
    bounds[2 * i] = spans[i].start;
    bounds[2 * i + 1] = spans[i].end;
  }
  return bounds;
}

function unpackSpans<T>(bounds: Uint32Array, createItem: (start: number, end: number, index: number) => T): T[] {
  const items = new Array<T>(bounds.length / 2);
  for (let i = 0; i < items.length; i++) items[i] = createItem(bounds[2 * i], bounds[2 * i + 1], i);
  return items;
}

const createSpan = (start: number, end: number): Span => ({ start, end });

export function serializeArticles(articles: readonly Article[]): Uint8Array {
  return serialize(
    articles.map(({ title, text, anchors, leadNames }): PackedArticle => {
      const titles = anchors.map((anchor) => anchor.title).join('\n');
      return [title, Buffer.from(text), titles, packSpans(anchors), packSpans(leadNames)];
    }),
  );
}

export function deserializeArticles(bytes: Uint8Array): Article[] {
  return (deserialize(bytes) as PackedArticle[]).map(([title, text, lines, bounds, leadNames]) => {
    const titles = lines.split('\n');
    const anchors = unpackSpans(bounds, (start, end, i) => ({ start, end, title: titles[i] }));
    return { title, text: decodeUtf8(text), anchors, leadNames: unpackSpans(leadNames, createSpan) };
  });
}

export function packDocument(
  { title, text }: Article,
  { offsets, sentences }: ReturnType<typeof splitText>,
  clusters: ReadonlyMap<string, Span[]>,
): PackedDocument {
  const mentions: Span[] = [];
  const ranges = [...clusters.values()].map((cluster) => {
    for (const mention of cluster) mentions.push(mention);
    return createSpan(mentions.length - cluster.length, mentions.length);
  });
  const names = [...clusters.keys()].join('\n');
  const spans = { sentences: packSpans(sentences), clusters: packSpans(ranges), mentions: packSpans(mentions) };
  return { id: title, text, words: offsets, names, ...spans };
}

export function unpackDocument({ id, text, ...packed }: PackedDocument): Document {
  const names = packed.names.split('\n');
  const mentions = unpackSpans(packed.mentions, createSpan);
  return {
    id,
    text,
    words: createWords(text, packed.words),
    sentences: unpackSpans(packed.sentences, createSpan),
    clusters: unpackSpans(packed.clusters, (start, end, i): Cluster => ({
      name: names[i],
      mentions: mentions.slice(start, end),
    })),
    partlyAnnotated: true,
  };
}
