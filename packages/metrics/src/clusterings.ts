/** Converts the accepted input types to `Document`s. */
import { documentAround, documentFromWords, InputError, toWordSpan } from '@coref/core';
import type { CharSpan, Document, ImplicitKind, Span } from '@coref/core';
import { createArgumentError } from '@coref/core/internal';

/** A mention that is compared by value: an id, a `[start, end]` pair or a span, in any unit that both sides share. */
export type PlainMention = string | readonly number[] | (Span & { kind?: ImplicitKind });

/** One document's clusters. */
export type PlainClusters = readonly (readonly PlainMention[])[];

/** A text with mentions at UTF-16 offsets, such as a result of `@coref/resolver`. */
export interface TextClusters {
  /** Default: the id of the key document at the same index, or in the key the 1-based index. */
  id?: string | number;
  text: string;
  clusters: readonly {
    name?: string;
    mentions: readonly (CharSpan & { text?: string; kind?: ImplicitKind; confidence?: number })[];
  }[];
}

/** The clusters of one document. Plain clusters can be compared only with plain clusters, and are paired by index. */
export type Clustering = Document | TextClusters | PlainClusters;

/** @throws InputError naming the first invalid element */
export function toDocuments(key: readonly Clustering[], response: readonly Clustering[]): [Document[], Document[]] {
  for (const [name, side] of Object.entries({ key, response })) {
    if (!Array.isArray(side)) throw createArgumentError(name, 'an array of documents', side);
  }
  if (!key.some(Array.isArray) && !response.some(Array.isArray)) {
    const keyDocuments = key.map((each, index) => toDocument(each, `key[${index}]`, String(index + 1)));
    const getDefaultId = (index: number) => keyDocuments[index]?.id ?? String(index + 1);
    return [keyDocuments, response.map((each, index) => toDocument(each, `response[${index}]`, getDefaultId(index)))];
  }
  const [keyIds, responseIds] = Object.entries({ key, response }).map(([name, side]) =>
    side.map((clusters, index) =>
      toMentionIds(clusters, `${name}[${index}]`, ' (for one document, use scoreClusters)'),
    ),
  );
  if (key.length !== response.length) {
    throw createArgumentError(
      'response.length',
      `${key.length}, since plain clusters are paired by index`,
      response.length,
    );
  }
  const pairs = keyIds.map((ids, index) => createPlainDocuments(String(index + 1), [ids, responseIds[index]]));
  return [pairs.map(([document]) => document), pairs.map(([, document]) => document)];
}

function toDocument(clustering: Clustering, parameter: string, defaultId: string): Document {
  const { id = defaultId, text, clusters, words, sentences } = (clustering ?? {}) as TextClusters & Partial<Document>;
  if (!Array.isArray(clusters) || !clusters.every((cluster) => Array.isArray(cluster?.mentions))) {
    throw createArgumentError(`${parameter}.clusters`, 'an array of { mentions }', clusters);
  }
  // A resolver result for pre-split input also has `words`, but they are strings or arrays of strings.
  const hasWordOffsets = Array.isArray(words) && words.every((word) => typeof word?.start === 'number');
  if (hasWordOffsets && Array.isArray(sentences)) return clustering as Document;
  if (typeof text !== 'string') throw createArgumentError(`${parameter}.text`, 'a string', text);

  const textClusters = (clustering as TextClusters).clusters;
  const spans = textClusters.flatMap(({ mentions }) => mentions);
  for (const span of spans) checkCharSpan(span, text, parameter);
  const document = documentAround(String(id), text, spans);
  document.clusters = textClusters.map(({ name, mentions }) => ({
    name,
    mentions: mentions.map(({ kind, confidence, ...span }) => {
      const { start, end } = toWordSpan(document, span);
      return { start, end: kind ? start + 1 : end, kind, confidence };
    }),
  }));
  return document;
}

function checkCharSpan(span: CharSpan & { text?: string }, text: string, parameter: string): void {
  if (!isSpan(span) || span.start < 0 || span.end <= span.start || span.end > text.length) {
    throw createArgumentError(parameter, `mentions with 0 <= start < end <= ${text.length}`, [span?.start, span?.end]);
  }
  if (span.text === undefined || span.text === text.slice(span.start, span.end)) return;
  throw new InputError(
    `${parameter}: mention ${JSON.stringify(span.text)} differs from text.slice(${span.start}, ${span.end}); ` +
      'expected UTF-16 offsets',
  );
}

function isSpan(value: unknown): value is Span & { kind?: ImplicitKind } {
  return Number.isInteger((value as Span)?.start) && Number.isInteger((value as Span).end);
}

/** Validates plain clusters, and serializes each mention so that `[0, 2]` equals `{ start: 0, end: 2 }`. */
export function toMentionIds(clusters: unknown, parameter: string, hint = ''): string[][] {
  if (!Array.isArray(clusters)) throw createArgumentError(parameter, 'plain clusters, an array of arrays', clusters);
  return clusters.map((mentions: unknown, clusterIndex) => {
    const clusterName = `${parameter}[${clusterIndex}]`;
    if (!Array.isArray(mentions)) throw createArgumentError(clusterName, `an array of mentions${hint}`, mentions);
    return mentions.map((mention: unknown, index) => {
      if (typeof mention === 'string') return JSON.stringify(mention);
      if (Array.isArray(mention) && mention.length > 0 && mention.every(Number.isInteger))
        return JSON.stringify(mention);
      if (isSpan(mention)) return JSON.stringify([mention.start, mention.end]) + (mention.kind ?? '');
      throw createArgumentError(`${clusterName}[${index}]`, `a string, [start, end] or { start, end }${hint}`, mention);
    });
  });
}

/** Creates one document per side, in which each distinct mention id is one word. */
function createPlainDocuments(id: string, sides: string[][][]): Document[] {
  const words = [...new Set(sides.flat(2))];
  const wordIndices = new Map(words.map((word, index) => [word, index]));
  const document = documentFromWords(id, [words]);
  const toMention = (word: string) => {
    const start = wordIndices.get(word) as number;
    return { start, end: start + 1 };
  };
  return sides.map((clusters) => ({
    ...document,
    clusters: clusters.map((ids) => ({ mentions: ids.map(toMention) })),
  }));
}
