import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { documentFromWords } from '@coref/core';
import { encodeSafetensors, openSafetensors, readStored } from '@coref/graph';
import { describe, expect, it } from 'vitest';
import { createTempDirectory, createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { Encoder, saveBundledEncoder } from './index.js';

const CHECKPOINTS = ['xlm-roberta-base', 'bert-base-multilingual-cased', 'roberta-base', 'distilbert-base-uncased'];

describe.skipIf(!process.env.COREF_DATA).each(CHECKPOINTS)('%s', (name) => {
  it(
    'has the ids of the Rust tokenizer and hidden states within 1e-3 of transformers',
    { timeout: 600_000 },
    async () => {
      const fixture = JSON.parse(readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), 'utf8'));
      const encoder = await Encoder.load(fixture.model);
      for (const { words, ids, hidden } of fixture.samples) {
        const [window] = encoder.splitIntoWindows(documentFromWords('', [words]));
        expect([...window.ids]).toEqual([fixture.first, ...ids.flat(), fixture.last]);
        const states = await encoder.computeHiddenStates(window.ids);
        const errors = hidden.flatMap((row, token) =>
          row.map((value, i) => Math.abs(value - states[token * 768 + fixture.columns[i]])),
        );
        expect(Math.max(...errors)).toBeLessThan(1e-3);
      }
      await encoder.release();
    },
  );
});

describe('a directory with TensorFlow weight names and vocab.txt', () => {
  it('gives a vector for each word of a document of many windows', async () => {
    const encoder = await Encoder.load(createTinyEncoder());
    const [document] = createTinyCorpus(1, 0, 60);
    expect(encoder.splitIntoWindows(document).length).toBeGreaterThan(3);
    const vectors = await encoder.wordVectors(document);
    const last = encoder.splitIntoWindows(document).at(-1);
    expect(vectors).toHaveLength(document.words.length * 32);
    expect(vectors.slice(last.start * 32)).toEqual((await encoder.computeHiddenStates(last.ids)).slice(32, -32));
  });

  it.each([
    [{ hidden_size: 48 }, 'config.json implies'],
    [{ num_hidden_layers: 3 }, 'no floating-point weight "encoder.layer.2'],
    [{ model_type: 'gpt2' }, 'model_type'],
  ])('is rejected with the config %o', async (change, message) => {
    const path = join(createTinyEncoder(), 'config.json');
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
    await expect(
      Encoder.load(join(path, '..')).then((encoder) => encoder.wordVectors(createTinyCorpus(1)[0])),
    ).rejects.toThrow(message);
  });
});

/** Converts the tiny BERT checkpoint to DistilBERT's config keys and weight names. */
async function createTinyDistilBert() {
  const directory = createTinyEncoder();
  const [configPath, weightsPath] = ['config.json', 'model.safetensors'].map((name) => join(directory, name));
  const { vocab_size, max_position_embeddings } = JSON.parse(readFileSync(configPath, 'utf8'));
  const sizes = { dim: 32, hidden_dim: 64, n_heads: 2, n_layers: 2, vocab_size, max_position_embeddings };
  writeFileSync(configPath, JSON.stringify({ model_type: 'distilbert', ...sizes }));
  const convertName = (name) =>
    name
      .replace('bert.', 'distilbert.')
      .replace('.encoder.', '.transformer.')
      .replace(/self\.(.)\w+/, '$1_lin')
      .replace('attention.output.dense', 'attention.out_lin')
      .replace('attention.output.LayerNorm', 'sa_layer_norm')
      .replace('intermediate.dense', 'ffn.lin1')
      .replace('output.dense', 'ffn.lin2')
      .replace('output.LayerNorm', 'output_layer_norm');
  const tensors = [...(await openSafetensors(weightsPath)).tensors].filter(([name]) => !name.includes('token_type'));
  writeFileSync(
    weightsPath,
    encodeSafetensors(new Map(tensors.map(([name, tensor]) => [convertName(name), readStored(tensor)]))),
  );
  return directory;
}

it('saves the first layer of a DistilBERT encoder as a bundle', async () => {
  const encoder = await Encoder.load(await createTinyDistilBert());
  const { reference } = await saveBundledEncoder(encoder, createTempDirectory(), {
    layerCount: 1,
    vocabulary: {},
    getWeight: encoder.checkpoint.getTensor,
    readEmbeddings: (ids) => encoder.readEmbeddings(ids),
  });
  const bundled = await Encoder.load(reference);
  expect(bundled.config.numHiddenLayers).toBe(1);
  const expected = await encoder.embedWords('Ada saw the boat.', { layer: 1 });
  const { data } = await bundled.embedWords('Ada saw the boat.');
  expect(Math.max(...data.map((value, index) => Math.abs(value - expected.data[index])))).toBeLessThan(0.1);
});
