/** The record that JSON Lines, `resolveBatch` and the server share: an input with its own options, and its result. */
import type { Fields } from '@coref/core';
import { z } from 'zod';
import { parseArgument } from '../input/parse-argument.js';
import { MAX_TEXT_LENGTH, optionsSchema } from '../input/validate-input.js';
import type { Resolution, ResolveOptions } from '../types.js';

/** The options that JSON can express. */
export type RecordOptions = Omit<ResolveOptions, 'signal'>;

export const recordOptionsSchema = optionsSchema.omit({ signal: true });

const recordSchema = z.object({ options: recordOptionsSchema });

function isPlainObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Returns the entries of `source` whose keys are keys of `schema`, in the schema's order. */
export function pickOptions<Options>(source: Options, schema: z.ZodObject): Options {
  const entries = Object.keys(schema.shape).map((key) => [key, source[key as keyof Options]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * Returns `defaults`, overridden by the record's `options` object. A null option counts as absent, and an `options`
 * field that is not an object is the caller's own data.
 * @throws InputError if an option is unknown or invalid.
 */
export function mergeRecordOptions(record: unknown, defaults: RecordOptions): RecordOptions {
  const options = (record as Fields | null | undefined)?.options;
  if (!isPlainObject(options)) return defaults;
  const entries = Object.entries(options).filter(([, value]) => value !== null && value !== undefined);
  return { ...defaults, ...parseArgument(recordSchema, { options: Object.fromEntries(entries) }, 'record').options };
}

/** Returns the fields of an input that its output record copies. */
export function getInputFields(input: unknown): Fields {
  if (typeof input === 'string') return { text: input };
  return typeof input === 'object' && !Array.isArray(input) ? { ...input } : {};
}

/**
 * Merges an input's `fields` with its result or error message, with `id` and `text` first. An error record includes the
 * input for a retry, except for a text over the length limit.
 */
export function createOutputRecord(fields: Fields, result: Resolution | { error: string }): Fields {
  const isTooLong = typeof fields.text === 'string' && fields.text.length > MAX_TEXT_LENGTH;
  // An earlier run's results would be mistaken for this run's.
  const cleared = {
    clusters: undefined,
    rewritten: undefined,
    error: undefined,
    ...(isTooLong && { text: undefined }),
  };
  const record = { id: undefined, text: undefined, ...fields, ...cleared, ...result };
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));
}
