import { documentAround, documentFromText, implicitKinds, toWordSpan } from '@coref/core';
import { toUtf16Spans } from '@coref/core/internal';
import type { Cluster, Document, Fields, Mention, Span } from '@coref/core';
import { z } from 'zod';
import { collectOtherFields, isObject } from './json-fields.js';
import { idSchema, indexSchema, numberSchema, parseWithSchema } from './json-schema.js';
import { createParseError, type SourceLocation } from '../source-location.js';
import type { ReadOptions } from '../input/records.js';

/** A mention may be `[start, end]`, or IAHLT's `[start, end, metadata]`. */
function normalizeMention(mention: unknown): unknown {
  if (!Array.isArray(mention)) return mention;
  const [start, end, metadata] = mention;
  return { start, end, ...(isObject(metadata) && Object.keys(metadata).length > 0 && { metadata }) };
}

const mentionSchema = z.preprocess(
  normalizeMention,
  z.looseObject({
    start: indexSchema,
    end: indexSchema,
    text: z.string().optional(),
    confidence: numberSchema.nullish(),
  }),
);

const clusterSchema = z.preprocess(
  (cluster) => (Array.isArray(cluster) ? { mentions: cluster } : cluster),
  z.looseObject({ id: idSchema.optional(), name: z.string().nullish(), mentions: z.array(mentionSchema) }),
);

const lineSchema = z.object({
  id: idSchema.nullish(),
  text: z.string(),
  clusters: z.array(clusterSchema).default([]),
  partlyAnnotated: z.boolean().optional(),
});

const iahltSchema = z.object({
  clusters: z.tuple([z.object({ metadata: z.object({}), mentions: z.array(z.array(z.unknown())) })], z.unknown()),
});
const givenMentionsSchema = z.array(z.looseObject({ start: indexSchema, end: indexSchema }));

export const JSON_KEYS = Object.keys(lineSchema.shape);

function createMention(given: z.output<typeof mentionSchema>, span: Span): Mention {
  // Any other value of `kind` is the file's own field, such as an entity type.
  const kind = implicitKinds.find((candidate) => candidate === given.kind);
  return {
    // The host may be split into several words, as "fer-ho" is.
    ...(kind ? { start: span.start, end: span.start + 1, kind } : span),
    ...(typeof given.confidence === 'number' && { confidence: given.confidence }),
    ...collectOtherFields(given, ['start', 'end', 'text', 'confidence', ...(kind ? ['kind'] : [])]),
  };
}

/** Parses a text whose mentions are character offsets: the `json` format, or IAHLT's. */
export function parseCharacterOffsets(
  value: Fields,
  id: string,
  location: SourceLocation,
  options: ReadOptions,
): Document {
  if (typeof value.error === 'string' && !('clusters' in value)) {
    throw createParseError(location, 0, `expected a result, found an error record: ${value.error}`);
  }
  const { text, clusters } = parseWithSchema(lineSchema, value, location);
  // IAHLT's files are written by Python.
  const { fromText = documentFromText, offsets = iahltSchema.safeParse(value).success ? 'codepoint' : undefined } =
    options;
  const mentions = clusters.flatMap((cluster) => cluster.mentions);
  const ranges = toUtf16Spans(text, mentions, offsets);
  const document = ranges.length > 0 ? documentAround(id, text, ranges) : fromText(id, text);
  let rangeIndex = 0;
  document.clusters = clusters.map((cluster): Cluster => {
    const name = cluster.name ?? (isObject(cluster.metadata) ? cluster.metadata.name : undefined);
    return {
      ...(cluster.id !== undefined && { id: cluster.id }),
      ...(typeof name === 'string' && name && { name }),
      mentions: cluster.mentions.map((mention) => {
        const span = toWordSpan(document, ranges[rangeIndex++]);
        if (span.start < span.end) return createMention(mention, span);
        throw createParseError(location, 0, `mention [${mention.start}, ${mention.end}) covers no word of the text`);
      }),
      ...collectOtherFields(cluster, ['id', 'name', 'mentions']),
    };
  });

  // The resolver's input mentions are preserved, and must use the same offset unit as the output clusters.
  const given = offsets && givenMentionsSchema.safeParse(value.mentions).data;
  if (!given) return document;
  const spans = toUtf16Spans(
    text,
    given.map(({ start, end }) => ({ start, end })),
    offsets,
  );
  return { ...document, fields: { mentions: given.map((mention, index) => ({ ...mention, ...spans[index] })) } };
}
