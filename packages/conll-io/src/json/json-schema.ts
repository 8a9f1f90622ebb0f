import { LosslessNumber } from 'lossless-json';
import { z } from 'zod';
import { createParseError, type SourceLocation } from '../source-location.js';

export const indexSchema = z.int().nonnegative();

const losslessSchema = z.instanceof(LosslessNumber);

export const numberSchema = z.union([z.number(), losslessSchema.transform(({ value }) => Number(value))]);

export const idSchema = z
  .union([z.string(), z.number(), losslessSchema], 'expected a string or a number')
  .transform(String);

/** Validates one JSON line. The `InputError` names the first invalid field. */
export function parseWithSchema<T>(schema: z.ZodType<T>, value: unknown, location: SourceLocation): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw createParseError(location, 0, `${path.join('.') || 'the line'}: ${message}`);
}
