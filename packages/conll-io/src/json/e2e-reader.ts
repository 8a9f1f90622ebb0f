import { documentFromWords, type Document, type Fields } from '@coref/core';
import { z } from 'zod';
import { formatJsonLine } from './json-fields.js';
import { idSchema, indexSchema, parseWithSchema } from './json-schema.js';
import { parseSpeaker } from '../document-metadata.js';
import { createParseError, type SourceLocation } from '../source-location.js';
import type { ReadOptions } from '../input/records.js';
import { normalizeTreebankWords } from '../treebank-escapes.js';

const clustersSchema = z.array(z.array(z.tuple([indexSchema, indexSchema])));

const lineSchema = z.object({
  doc_key: idSchema.optional(),
  sentences: z.array(z.array(z.string().min(1))),
  speakers: z.array(z.array(idSchema.nullable())).optional(),
  clusters: clustersSchema.default([]),
  predicted_clusters: clustersSchema.optional(),
  subtoken_map: z.undefined('its indices count subwords, not words').optional(),
  partlyAnnotated: z.boolean().optional(),
});

export const E2E_KEYS = Object.keys(lineSchema.shape);

/** Parses one line of e2e-coref's jsonlines, whose mention ends are inclusive. */
export function parseE2e(value: Fields, id: string, location: SourceLocation, { predicted }: ReadOptions): Document {
  const line = parseWithSchema(lineSchema, value, location);
  const document = documentFromWords(id, normalizeTreebankWords(line.sentences));
  if (line.predicted_clusters && predicted === undefined)
    location.warn?.(
      `${location.file}: using "clusters" and ignoring "predicted_clusters"; set the option predicted to use them`,
    );
  else if (line.doc_key === undefined && line.clusters.length > 0)
    location.warn?.(
      `${location.file}: a line has neither "doc_key" nor "id"; read as e2e, whose mention ends are inclusive`,
    );
  const speakers = line.speakers?.filter((_, sentence) => line.sentences[sentence]?.length) ?? [];
  for (const [index, names] of speakers.entries()) {
    const speaker = parseSpeaker(names[0] ?? undefined);
    if (speaker) document.sentences[index].speaker = speaker;
  }
  const clusters = ((predicted && line.predicted_clusters) || line.clusters).map((spans) => ({
    mentions: spans.map(([start, last]) => {
      if (start <= last && last < document.words.length) return { start, end: last + 1 };
      throw createParseError(
        location,
        0,
        `mention [${start}, ${last}] is out of range (wordCount=${document.words.length})`,
      );
    }),
  }));
  return { ...document, clusters, source: { format: 'e2e', lines: [formatJsonLine(value).trimEnd()] } };
}
