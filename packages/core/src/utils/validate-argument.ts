import { InputError } from '../errors.js';

const MAX_VALUE_LENGTH = 60;

function formatValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Array.isArray(value))
    return `[${value
      .slice(0, 3)
      .map((item) => (Array.isArray(item) ? '[…]' : formatValue(item)))
      .join(', ')}${value.length > 3 ? ', …' : ''}]`;
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/**
 * @param expected A description of the valid values, for the message.
 * @throws InputError that names the parameter and its value, unless `isValid`.
 */
export function validateArgument(name: string, value: unknown, isValid: boolean, expected: string): void {
  if (!isValid) throw createArgumentError(name, expected, value);
}

/** Creates the error of `validateArgument`, for callers that need `throw` to narrow a type. */
export function createArgumentError(name: string, expected: string, value: unknown): InputError {
  return new InputError(`${name}: expected ${expected}, received ${formatValue(value).slice(0, MAX_VALUE_LENGTH)}`);
}
