import { InputError, offsetUnits } from '@coref/core';
import { z } from 'zod';
import { rewriteModes } from '../rewrite/types.js';
import type { ResolveOptions } from '../types.js';
import { mentionSchema } from './mention-schema.js';
import { formatValue, parseArgument } from './parse-argument.js';

/** The maximum length of a text, in UTF-16 code units. */
export const MAX_TEXT_LENGTH = 2 ** 24;

const lang = z.string().nullish();
const mentions = z.array(mentionSchema).nullish();
const protectedRanges = z.array(z.object({ start: z.int().nonnegative(), end: z.int().nonnegative() })).nullish();
const word = z.string().regex(/\S/, 'expected a word that is not blank');

export const inputSchemas = {
  text: z.object({ text: z.string(), mentions, protectedRanges, lang }),
  turns: z.object({
    turns: z.array(z.object({ speaker: z.string(), text: z.string(), mentions, protectedRanges })),
    protectedRanges,
    lang,
  }),
  words: z.object({
    words: z.union(
      [z.array(z.array(word)), z.array(word)],
      'expected an array of words or of sentences, with no blank word',
    ),
    mentions,
    protectedRanges,
    lang,
  }),
};

export const optionsSchema = z.strictObject({
  lang: z.string().optional(),
  singletons: z.boolean().optional(),
  implicit: z.boolean().optional(),
  findMentions: z.boolean().optional(),
  threshold: z.number().min(0).max(1).optional(),
  offsets: z.enum(offsetUnits).optional(),
  rewrite: z.boolean().optional(),
  rewriteMode: z.enum(rewriteModes).optional(),
  rewriteThreshold: z.number().min(0).max(1).optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** The fields of an input that the resolver reads, and no others. */
export type ValidatedInput = z.output<(typeof inputSchemas)[keyof typeof inputSchemas]>;

export function validateTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH)
    throw new InputError(
      `text: the length is ${length}, and the limit is ${MAX_TEXT_LENGTH}; split it into several documents`,
    );
}

export function validateInput(input: unknown): ValidatedInput {
  const record = typeof input === 'string' ? { text: input } : input;
  const kind = (['text', 'turns', 'words'] as const).find(
    (key) => typeof record === 'object' && record !== null && key in record,
  );
  if (!kind) {
    throw new InputError(
      `Expected a string, or an object with "text", "words" or "turns"; received ${formatValue(input)}`,
    );
  }
  const checked: ValidatedInput = parseArgument(inputSchemas[kind], record, 'input');
  const pieces =
    'text' in checked
      ? [checked.text]
      : 'turns' in checked
        ? checked.turns.map(({ text }) => text)
        : checked.words.flat();
  validateTextLength(pieces.reduce((sum, piece) => sum + piece.length + 1, -1));
  return checked;
}

export function validateOptions(options: ResolveOptions): ResolveOptions {
  return parseArgument(optionsSchema, options, 'options');
}
