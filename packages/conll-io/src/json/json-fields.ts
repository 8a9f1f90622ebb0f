import type { Fields } from '@coref/core';
import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';

const LONG_NUMBER = /[:,[]\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE])/;

/** Returns a `LosslessNumber` where a JavaScript number would change the digits, as it would a tweet's id. */
export function parseNumber(digits: string): number | LosslessNumber {
  const value = Number(digits);
  return String(value) === digits || isSafeNumber(digits) ? value : new LosslessNumber(digits);
}

/** `JSON.parse` with `parseNumber`. The native parser is several times faster, and is used when it is lossless. */
export function parseJson(text: string): unknown {
  return LONG_NUMBER.test(text) ? parse(text, null, parseNumber) : JSON.parse(text);
}

/**
 * Serializes a record as one line of JSON Lines, including the line feed.
 * @param record Its numbers keep all the digits that they were read with.
 */
export function formatJsonLine(record: Fields): string {
  const line = JSON.stringify(record);
  return `${line.includes('"isLosslessNumber":true') ? stringify(record) : line}\n`;
}

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);
}

/** The id as a string if `value` is a string or a number. */
export function toId(value: unknown): string | undefined {
  const isId = typeof value === 'string' || typeof value === 'number' || value instanceof LosslessNumber;
  return isId ? String(value) : undefined;
}

/** Returns `{ fields }` with the entries of `object` whose keys are not in `keys`, or `{}` if there are none. */
export function collectOtherFields(object: Fields, keys: readonly string[]): { fields?: Fields } {
  const entries = Object.entries(object).filter(([key]) => !keys.includes(key));
  return entries.length > 0 ? { fields: Object.fromEntries(entries) } : {};
}
