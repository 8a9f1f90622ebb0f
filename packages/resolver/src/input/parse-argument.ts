import { inspect } from 'node:util';
import { InputError } from '@coref/core';
import type { z } from 'zod';

/** Formats a value for an error message, on one short line. */
export function formatValue(value: unknown): string {
  return inspect(value, { depth: 0, maxArrayLength: 3, maxStringLength: 40, breakLength: Infinity }).slice(0, 120);
}

/** Returns the part of zod's message that does not describe the received value. */
function describeExpectation({ message }: z.core.$ZodIssue): string {
  return message.replace(/^(Invalid \w+|Too \w+): /, '').replace(/, received \w+$/, '');
}

/**
 * Parses an argument that may come from JavaScript or JSON.
 * @param name The parameter's name, for an error about the argument as a whole.
 * @throws InputError that names the first invalid property and its value.
 */
export function parseArgument<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  name: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const path = issue.path.join('.') || name;
  if (issue.code !== 'unrecognized_keys') {
    throw new InputError(`${path}: ${describeExpectation(issue)}, received ${formatValue(issue.input)}`);
  }
  const knownKeys = issue.path.length === 0 && 'shape' in schema ? Object.keys(schema.shape as object) : [];
  const expected = knownKeys.length > 0 ? `; expected one of ${knownKeys.join(', ')}` : '';
  throw new InputError(`${path}: unknown key ${JSON.stringify(issue.keys[0])}${expected}`);
}

/** @throws InputError unless `value` is an iterable or an async iterable. A string is not accepted. */
export function validateIterable(value: unknown, name: string): void {
  if (typeof value === 'object' && value && (Symbol.iterator in value || Symbol.asyncIterator in value)) return;
  throw new InputError(`${name}: expected an array, an iterable or a stream of inputs, received ${formatValue(value)}`);
}
