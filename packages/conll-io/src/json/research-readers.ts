import { documentFromWords, type Document, type Fields } from '@coref/core';
import { z } from 'zod';
import { idSchema, indexSchema, parseWithSchema } from './json-schema.js';
import { createParseError, type SourceLocation } from '../source-location.js';
import { parseTokenized } from './tokenized-reader.js';
import { normalizeTreebankWords } from '../treebank-escapes.js';

const precoSchema = z.object({
  sentences: z.array(z.array(z.string())),
  mention_clusters: z.array(z.array(z.tuple([indexSchema, indexSchema, indexSchema]))),
});

export const PRECO_KEYS = ['id', ...Object.keys(precoSchema.shape)];

/** Parses a line of PreCo, whose mentions are `[sentence, start, end)`. A blank word separates paragraphs. */
export function parsePreco(value: Fields, id: string, location: SourceLocation): Document {
  const { sentences, mention_clusters } = parseWithSchema(precoSchema, value, location);
  let wordCount = 0;
  // For each sentence, the number of non-blank words of the document before each of its word boundaries.
  const boundaries = sentences.map((words) => [wordCount, ...words.map((word) => (wordCount += word.trim() ? 1 : 0))]);
  const clusters = mention_clusters.map((mentions) => ({
    mentions: mentions.map(([sentence, first, last]) => {
      const [start, end] = [boundaries[sentence]?.[first], boundaries[sentence]?.[last]];
      if (start < end) return { start, end };
      throw createParseError(
        location,
        0,
        `mention_clusters: [${sentence}, ${first}, ${last}] is out of range or empty`,
      );
    }),
  }));
  const words = sentences.map((sentence) => sentence.filter((word) => word.trim()));
  return { ...documentFromWords(id, normalizeTreebankWords(words)), clusters };
}

const wlCorefSchema = z.object({
  cased_words: z.array(z.string().min(1)),
  sent_id: z.array(indexSchema),
  speaker: z.array(idSchema.nullable()).optional(),
  clusters: z.unknown().optional(),
  span_clusters: z.unknown().optional(),
});

export const WL_COREF_KEYS = ['id', 'document_id', ...Object.keys(wlCorefSchema.shape)];

/** Parses a line of wl-coref, which lists a sentence number and a speaker for each word. */
export function parseWlCoref(value: Fields, id: string, location: SourceLocation): Document {
  const line = parseWithSchema(wlCorefSchema, value, location);
  const { cased_words: words, sent_id: sentenceIds } = line;
  if (sentenceIds.length !== words.length) {
    throw createParseError(location, 0, `sent_id: expected ${words.length}, one per word, found ${sentenceIds.length}`);
  }
  const starts = [...words.keys()].filter((index) => sentenceIds[index] !== sentenceIds[index - 1]);
  const tokenized = {
    sentences: normalizeTreebankWords(starts.map((start, index) => words.slice(start, starts[index + 1]))),
    speakers: starts.map((start) => line.speaker?.[start] ?? null),
    clusters: line.span_clusters ?? line.clusters,
  };
  return parseTokenized(tokenized, id, location);
}
