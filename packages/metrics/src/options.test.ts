import { documentFromWords, type Scorer } from '@coref/core';
import { expect, test } from 'vitest';
import { evaluate, score, type ScoreOptions } from './index.js';

const document = documentFromWords('a', [['Ann']]);

test.each([
  ['reference', 'CoNLL'],
  ['zeros', 'Linear'],
  ['singletons', 'false'],
])('rejects %s: %j', (name, value) => {
  expect(() => score([document], [document], { [name]: value } as ScoreOptions)).toThrow(
    new RegExp(`^${name}: expected one of .*, received "${value}"$`),
  );
});

test('evaluate rejects repeated ids before it uses the scorer', async () => {
  await expect(evaluate({} as Scorer, [document, document])).rejects.toThrow('the key has 2 documents with the id "a"');
});
