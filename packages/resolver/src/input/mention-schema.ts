import type { Fields } from '@coref/core';
import { z } from 'zod';

/** An integer that `lossless-json` parsed, which a JavaScript number would round. */
function isLosslessNumber(value: unknown): value is { value: string } {
  return typeof value === 'object' && value !== null && 'isLosslessNumber' in value;
}

function stringifyLargeInteger(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  return isLosslessNumber(value) ? value.value : value;
}

/** Copies the fields as JSON, which is how they reach the worker. A function or a circular structure is omitted. */
function toJsonFields(fields: Fields): Fields {
  const entries = Object.entries(fields).flatMap(([key, value]) => {
    try {
      return [[key, JSON.parse(JSON.stringify(value, (_, item) => stringifyLargeInteger(item)))]];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(entries) as Fields;
}

const offsetSchema = z.int().nonnegative();
const entitySchema = z.union([z.string(), z.number()], 'expected a string or a number');

/** An `InputMention` with the caller's other fields. Its output is valid input. */
export const mentionSchema = z
  .looseObject({
    start: offsetSchema,
    end: offsetSchema,
    entity: z.preprocess(stringifyLargeInteger, entitySchema.nullish()).optional(),
  })
  .transform(({ start, end, entity, ...fields }) => ({ ...toJsonFields(fields), start, end, entity }));

export type ValidatedMention = z.output<typeof mentionSchema> & Fields;
