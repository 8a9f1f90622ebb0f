import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { loadTokenizer } from './load-tokenizer.js';

it('rebuilds a cached tokenizer in which any range is zeroed', async () => {
  const directory = createTempDirectory();
  const pieces = ['<s>', '</s>', '<unk>', 'ab', 'a', 'b'];
  const definition = {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: { type: 'RobertaProcessing', cls: ['<s>', 0], sep: ['</s>', 1] },
    model: { type: 'Unigram', unk_id: 2, vocab: pieces.map((piece) => [piece, -1]) },
  };
  writeFileSync(join(directory, 'tokenizer.json'), JSON.stringify(definition));
  const cachePath = join(directory, 'tokenizer.pieces');
  await loadTokenizer(directory, cachePath);
  const intact = readFileSync(cachePath);
  const property = fc.asyncProperty(fc.nat(intact.length - 8), async (offset) => {
    writeFileSync(cachePath, Buffer.from(intact).fill(0, offset, offset + 8));
    expect((await loadTokenizer(directory, cachePath)).encode('abba')).toEqual([3, 5, 4]);
    expect(readFileSync(cachePath)).toEqual(intact);
  });
  await fc.assert(property, { seed: 14, numRuns: 50 });
});
