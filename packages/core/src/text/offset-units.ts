import { InputError } from '../errors.js';
import { validateArgument } from '../utils/validate-argument.js';

/** The unit of string offsets: UTF-16 in JavaScript and Java, code points in Python, UTF-8 bytes in Rust and Go. */
export type OffsetUnit = 'utf16' | 'codepoint' | 'utf8';

export interface OffsetConverter {
  fromUtf16(offset: number): number;
  toUtf16(offset: number): number;
}

/** A lone surrogate takes three bytes, as does the replacement character that encoders write for it. */
const WIDTHS: Record<OffsetUnit, (codePoint: number) => number> = {
  utf16: (codePoint) => (codePoint > 0xffff ? 2 : 1),
  codepoint: () => 1,
  utf8: (codePoint) => (codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint <= 0xffff ? 3 : 4),
};

export const offsetUnits = Object.keys(WIDTHS) as readonly OffsetUnit[];

/**
 * Creates converters between UTF-16 offsets in `text` and offsets in `unit`. After one pass, each call takes constant time.
 * @throws InputError for an unknown `unit`. The converters throw it for an offset out of range or inside a character.
 */
export function createOffsetConverter(text: string, unit: OffsetUnit): OffsetConverter {
  validateArgument('unit', unit, offsetUnits.includes(unit), `one of ${offsetUnits.join(', ')}`);
  return { fromUtf16: createConversion(text, 'utf16', unit), toUtf16: createConversion(text, unit, 'utf16') };
}

function createConversion(text: string, from: OffsetUnit, to: OffsetUnit): (offset: number) => number {
  let table: Int32Array | undefined;
  return (offset) => {
    table ??= buildOffsetTable(text, from, to);
    if (table[offset] >= 0) return table[offset];
    const problem = offset in table ? 'is inside a character' : `is not an integer from 0 to ${table.length - 1}`;
    throw new InputError(`The ${from} offset ${offset} ${problem}.`);
  };
}

/** Builds a table from each offset in `from` to the offset in `to`, or to -1 inside a character. */
function buildOffsetTable(text: string, from: OffsetUnit, to: OffsetUnit): Int32Array {
  const table = new Int32Array(1 + (from === 'utf8' ? 3 * text.length : text.length)).fill(-1, 1);
  let [source, target] = [0, 0];
  for (const character of text) {
    const codePoint = character.codePointAt(0) ?? 0;
    source += WIDTHS[from](codePoint);
    target += WIDTHS[to](codePoint);
    table[source] = target;
  }
  return table.subarray(0, source + 1);
}
