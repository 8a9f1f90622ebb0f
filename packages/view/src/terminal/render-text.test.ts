import { stripVTControlCharacters } from 'node:util';
import { InputError } from '@coref/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDocument } from '../../test/create-document.js';
import { renderText, terminalSafe } from '../index.js';

const renderFirstLine = (...args) => renderText(createDocument(...args)).split('\n')[0];

test('brackets nested mentions and lists the entities', () => {
  const document = createDocument('Ada sold her boat. It was her pride.', '0-1 2-3 7-8', '2-4 5-6');
  document.clusters[1].name = 'the boat';
  expect(renderText(document)).toBe(
    '[Ada]₁ sold [[her]₁ boat]₂. [It]₂ was [her]₁ pride.\n\n' +
      '1  Ada (3 mentions): Ada | her ×2\n' +
      '2  the boat (2 mentions): her boat | It\n',
  );
});

test('numbers both ends of mentions that cross', () => {
  expect(renderFirstLine('aa bb cc dd', '0-2', '1-3', '0-4')).toBe('[[₁aa [₂bb]₁ cc]₂ dd]₃');
});

test('shows a zero mention before the next word', () => {
  expect(renderFirstLine('Inés llegó. Vio todo.', '0-1 3-3', '3-5')).toBe('[Inés]₁ llegó. [∅]₁[Vio todo]₂.');
});

test('colours words by their innermost entity, and resets the colour on each line', () => {
  const document = createDocument('her old\nboat', '0-1', '0-3');
  const coloured = renderText(document, { colour: true });
  expect(coloured).toContain('\x1b[36mher\x1b[39m');
  expect(coloured).toContain('\x1b[35m old\x1b[39m\n\x1b[35mboat\x1b[39m');
  expect(stripVTControlCharacters(coloured)).toBe(renderText(document));
});

test('prints a placeholder if there are no entities', () => {
  expect(renderText(createDocument(''))).toBe('No entities.\n');
  expect(renderText(createDocument('Rain.\r\n'))).toBe('Rain.\n\nNo entities.\n');
});

test('rejects an out-of-range mention', () => {
  expect(() => renderText(createDocument('Rain', '0-2'))).toThrow(InputError);
});

test('escapes control characters', () => {
  expect(terminalSafe('a\x1b[2J\x9b\x07\u202eb\r\nc\rd\t👩‍🚀')).toBe('a␛[2J\ufffd␇b\nc\nd\t👩‍🚀');
  const unit = fc.oneof(fc.constantFrom('a', ' ', '\u202e', '\u2066'), fc.nat(0x9f).map(String.fromCharCode));
  const property = fc.property(fc.string({ unit }), (noise) => {
    const document = createDocument(`Ada ${noise} left`);
    document.clusters = [{ name: noise, mentions: [{ start: 0, end: document.words.length }] }];
    expect(renderText(document)).not.toMatch(/[^\P{Cc}\n\t]|[\u202e\u2066]/u);
  });
  fc.assert(property, { seed: 1 });
});
