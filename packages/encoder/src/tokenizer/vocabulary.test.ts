import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { compactDefinition, expandDefinition } from './definition.js';
import { loadTokenizer } from './load-tokenizer.js';
import { selectTokenIds, trimDefinition } from './vocabulary.js';

const { tokenizers, words } = JSON.parse(
  readFileSync(new URL('../../fixtures/tiny-tokenizers.json', import.meta.url), 'utf8'),
);

function loadDefinition(definition) {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'tokenizer.json'), JSON.stringify(definition));
  return loadTokenizer(directory);
}

it.each(Object.entries(tokenizers))(
  'a trimmed %s tokenizer splits as before wherever its pieces are kept',
  async (_, { definition }) => {
    const original = await loadDefinition(definition);
    const vocabularySize = (await selectTokenIds(definition, original, {})).length - 3;
    const property = fc.asyncProperty(fc.subarray(words, { maxLength: 1 }), async (frequentWords) => {
      const documents = [{ words: frequentWords.map((text) => ({ text })) }];
      const tokenIds = await selectTokenIds(definition, original, { vocabularySize, documents });
      const trimmed = await loadDefinition(compactDefinition(trimDefinition(definition, tokenIds)));
      expect(tokenIds).toHaveLength(vocabularySize);
      expect([tokenIds[trimmed.clsTokenId], tokenIds[trimmed.sepTokenId]]).toEqual([
        original.clsTokenId,
        original.sepTokenId,
      ]);
      for (const word of words) {
        const [expected, actual] = [original.encode(word), trimmed.encode(word).map((id) => tokenIds[id])];
        if (frequentWords.includes(word) || expected.every((id) => tokenIds.includes(id)))
          expect(actual).toEqual(expected);
        else expect(actual).not.toContain(undefined);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  },
);

it.each(Object.entries(tokenizers))('a compact %s definition expands to the original', (_, { definition }) => {
  expect(expandDefinition(JSON.parse(JSON.stringify(compactDefinition(definition))))).toEqual(definition);
});

it('segments a dropped SentencePiece piece by the remaining ones, with their scores', async () => {
  const { definition } = Object.values(tokenizers).find((each) => Array.isArray(each.definition.model.vocab));
  const specialPieces = definition.model.vocab.slice(0, 3);
  const pieces = [
    ['▁abc', -1],
    ['▁', -2],
    ['a', -3],
    ['b', -3],
    ['c', -3],
    ['▁ab', -9],
    ['bc', -2],
  ];
  const full = {
    ...definition,
    added_tokens: definition.added_tokens.filter(({ id }) => id < 3),
    model: { ...definition.model, vocab: [...specialPieces, ...pieces] },
  };
  const tokens = pieces.slice(1).map(([text]) => text);
  const trimmed = trimDefinition(full, await selectTokenIds(full, await loadDefinition(full), { tokens }));
  expect(trimmed.model.vocab.slice(3)).toEqual(pieces.slice(1));
  const ids = (await loadDefinition(trimmed)).encode('abc');
  expect(ids.map((id) => trimmed.model.vocab[id][0])).toEqual(['▁', 'a', 'bc']);
});

it('keeps every byte and the merge inputs of a listed byte-level BPE token', async () => {
  const { definition } = tokenizers['byte-level BPE'];
  const original = await loadDefinition(definition);
  const [longestToken] = Object.keys(definition.model.vocab)
    .filter((token) => /^Ġ[a-z]+$/.test(token))
    .sort((a, b) => b.length - a.length);
  const tokenIds = await selectTokenIds(definition, original, { tokens: [longestToken] });
  const trimmed = await loadDefinition(trimDefinition(definition, tokenIds));
  expect(trimmed.encode(longestToken.slice(1)).map((id) => tokenIds[id])).toEqual([
    definition.model.vocab[longestToken],
  ]);
  expect(trimmed.encode('𓀀')).toHaveLength(5);
});
