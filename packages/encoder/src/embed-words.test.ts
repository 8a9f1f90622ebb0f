import { documentFromWords, InputError } from '@coref/core';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createTinyEncoder } from '#testing/tiny';
import { Encoder } from './index.js';

const HIDDEN_SIZE = 32;
const encoder = await Encoder.load(createTinyEncoder());
const getRow = (data, index) => data.slice(index * HIDDEN_SIZE, (index + 1) * HIDDEN_SIZE);

it('returns the same embeddings for a text, its words and its document', async () => {
  const words = ['Ada', 'saw', 'the', 'boat', '.'];
  const expected = await encoder.embedWords('Ada saw the boat.');
  expect(expected.dims).toEqual([1, 5, HIDDEN_SIZE]);
  expect(expected.words[0].at(-1)).toMatchObject({ text: '.', start: 16, end: 17 });
  for (const input of [words, documentFromWords('', [words])]) {
    expect((await encoder.embedWords([input])).data).toEqual(expected.data);
  }
});

it('embeds each input of a batch independently, and pads with zeros', async () => {
  const inputs = fc.array(fc.array(fc.stringMatching(/^[a-z]{1,9}$/), { maxLength: 30, size: 'max' }), {
    maxLength: 4,
  });
  const property = fc.asyncProperty(inputs, async (batch) => {
    const { data, dims } = await encoder.embedWords(batch);
    expect(dims).toEqual([batch.length, Math.max(0, ...batch.map(({ length }) => length)), HIDDEN_SIZE]);
    const expected = new Float32Array(data.length);
    for (const [index, words] of batch.entries()) {
      expected.set((await encoder.embedWords([words])).data, index * dims[1] * HIDDEN_SIZE);
    }
    expect(data).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

it.each([
  ['first', [2]],
  ['first-last', [2, 4]],
  ['mean', [2, 3, 4]],
])('pooling "%s" averages the tokens %j of the requested layer', async (pooling, tokenIndices) => {
  const [{ ids }] = encoder.splitIntoWindows(documentFromWords('', [['Ada', 'xyz']]));
  const states = await encoder.computeHiddenStates(ids, 1);
  const expected = new Float32Array(HIDDEN_SIZE).map(
    (_, column) => tokenIndices.reduce((sum, index) => sum + getRow(states, index)[column], 0) / tokenIndices.length,
  );
  expect(getRow((await encoder.embedWords([['Ada', 'xyz']], { pooling, layer: 1 })).data, 1)).toEqual(expected);
});

it('approximates float32 with dtype "int8"', async () => {
  const expected = (await encoder.embedWords('Ada saw the boat.')).data;
  const { data } = await encoder.embedWords('Ada saw the boat.', { dtype: 'int8' });
  const maxError = Math.max(...data.map((value, index) => Math.abs(value - expected[index])));
  expect(maxError).toBeGreaterThan(0);
  expect(maxError).toBeLessThan(0.1);
});

it.each([
  [() => encoder.embedWords(7), 'inputs: expected a string or an array, received 7'],
  [() => encoder.embedWords(['a', [1]]), 'inputs[1]: expected a string, an array of strings or a Document'],
  [() => encoder.embedWords([null]), 'inputs[0]: expected'],
  [() => encoder.embedWords('a', { pooling: 'max' }), 'pooling: expected "first", "first-last" or "mean"'],
  [() => encoder.embedWords('a', { layer: 3 }), 'layer: expected an integer from 0 to 2, received 3'],
  [() => encoder.embedWords('a', { dtype: 'float16' }), 'dtype: expected "float32" or "int8" on device "cpu"'],
  [() => encoder.embedWords([Array(6000).fill('a'), ...Array(6000).fill([])]), '[6001, 6000, 32] exceeds 4 GiB'],
  [() => Encoder.load(), 'source: expected a hub repository id or a directory, received undefined'],
  [() => Encoder.load('acme/tiny', { revision: 2 }), 'revision: expected a string, received 2'],
])('rejects invalid arguments, case %#', async (call, message) => {
  const error = await call().catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
