import { documentFromWords, implicitKinds, type Document, type Fields, type MentionSpan } from '@coref/core';
import { z } from 'zod';
import { formatOfPath } from '../formats.js';
import { idSchema, indexSchema, parseWithSchema } from './json-schema.js';
import { parseSpeaker } from '../document-metadata.js';
import { createParseError, type SourceLocation } from '../source-location.js';

const E2E_HINT = 'e2e-coref\'s jsonlines, whose ends are inclusive, needs "doc_key" instead of "id"';

const mentionSchema = z.tuple([
  indexSchema,
  z.union([indexSchema, z.enum(implicitKinds)], 'expected an end index, "zero" or "attached"'),
]);

const lineSchema = z.object({
  id: idSchema.optional(),
  sentences: z.array(z.array(z.string().min(1))),
  speakers: z.array(z.string(`expected one string or null per sentence; ${E2E_HINT}`).nullable()).nullish(),
  clusters: z.array(z.array(mentionSchema)).default([]),
  ignored: z.array(mentionSchema).default([]),
  predicted_clusters: z.undefined(E2E_HINT).optional(),
  subtoken_map: z.undefined('its indices count subwords, not words').optional(),
  partlyAnnotated: z.boolean().optional(),
});

export const TOKENIZED_KEYS = Object.keys(lineSchema.shape);

/** Parses one line of the `tokenized` format, whose mentions are `[start, end)` or `[word, kind]`. */
export function parseTokenized(value: Fields, id: string, location: SourceLocation): Document {
  const { sentences, speakers, clusters, ignored } = parseWithSchema(lineSchema, value, location);
  if ('id' in value && clusters.length > 0 && formatOfPath(location.file ?? '') === 'e2e') {
    throw createParseError(
      location,
      0,
      `"id" means exclusive ends, but the file's extension means e2e; rename it to .jsonl; ${E2E_HINT}`,
    );
  }
  if (speakers?.length && speakers.length !== sentences.length) {
    throw createParseError(
      location,
      0,
      `speakers: expected ${sentences.length}, one per sentence, found ${speakers.length}`,
    );
  }
  const document = documentFromWords(id, sentences);
  for (const [index, name] of speakers?.filter((_, sentence) => sentences[sentence].length > 0).entries() ?? []) {
    const speaker = parseSpeaker(name ?? undefined);
    if (speaker) document.sentences[index].speaker = speaker;
  }

  const wordCount = document.words.length;
  const parseMention = ([start, second]: z.infer<typeof mentionSchema>): MentionSpan => {
    const span = typeof second === 'number' ? { start, end: second } : { start, end: start + 1, kind: second };
    if (span.start < span.end && span.end <= wordCount) return span;
    const reason = start === second ? `is empty; ${E2E_HINT}` : `is out of range (wordCount=${wordCount})`;
    throw createParseError(location, 0, `the mention ${JSON.stringify([start, second])} ${reason}`);
  };
  return {
    ...document,
    clusters: clusters.map((mentions) => ({ mentions: mentions.map(parseMention) })),
    ...(ignored.length > 0 && { ignored: ignored.map(parseMention) }),
  };
}
