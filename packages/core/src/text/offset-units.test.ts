import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../errors.js';
import { createOffsetConverter } from './offset-units.js';

test.each([
  ['utf16', (text) => text.length],
  ['codepoint', (text) => [...text].length],
  ['utf8', (text) => new TextEncoder().encode(text).length],
])('a %s offset is the length of the text before it', (unit, getLength) => {
  const part = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('é', '\r\n', '語', '\ud83d'));
  const property = fc.property(part, part, (before, after) => {
    const converter = createOffsetConverter(before + after, unit);
    expect(converter.fromUtf16(before.length)).toBe(getLength(before));
    expect(converter.toUtf16(getLength(before))).toBe(before.length);
  });
  fc.assert(property, { seed: 1 });
});

test('rejects offsets that are out of range or inside a character', () => {
  const { fromUtf16, toUtf16 } = createOffsetConverter('é😀', 'utf8');
  expect(() => fromUtf16(2)).toThrow('The utf16 offset 2 is inside a character.');
  expect(() => toUtf16(1)).toThrow('The utf8 offset 1 is inside a character.');
  for (const offset of [-1, 0.5, 7, NaN]) expect(() => toUtf16(offset)).toThrow(/not an integer from 0 to 6/);
  expect(() => createOffsetConverter('', 'bytes')).toThrow(InputError);
});
