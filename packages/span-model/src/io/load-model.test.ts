import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '@coref/core';
import { Encoder } from '@coref/encoder';
import { expect, it } from 'vitest';
import { createTempDirectory, tinyArchitecture, createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { createModel, loadModel, loadModels, saveModel, SpanModel } from '../index.js';
import { architectureSchema } from '../internal.js';

const sample = createTinyCorpus(2);
const decoding = { pruning: 'top', spansPerWord: 0.4, antecedents: 3, link: 'entity', singletons: true };
const createTinyModel = async (directory) =>
  createModel(await Encoder.load(directory), {
    architecture: architectureSchema.parse(tinyArchitecture),
    decoding,
    seed: 0,
    sample,
  });
const model = await createTinyModel(createTinyEncoder());

async function saveToTemporaryDirectory({ manifest = model.manifest, weights = model.weights } = {}, precision) {
  const directory = createTempDirectory();
  await saveModel({ manifest, weights }, directory, precision);
  return directory;
}

it('loads a saved model unchanged, and models with one encoder share it', async () => {
  const [first, half] = await loadModels([
    await saveToTemporaryDirectory(),
    await saveToTemporaryDirectory(model, 'float16'),
  ]);
  expect(first.weights).toEqual(model.weights);
  expect(await decode(first, sample[0])).toEqual(await decode(model, sample[0]));
  expect(half.encoder).toBe(first.encoder);
  for (const [name, { data }] of half.weights)
    data.forEach((x, i) => expect(x).toBeCloseTo(model.weights.get(name).data[i], 2));
});

it.each(['float16', 'int8'])(
  'in %s, a model has the same output from its stored weights as from the decoded ones',
  async (precision) => {
    const directory = await saveToTemporaryDirectory(model, precision);
    const [undecoded, decoded] = await loadModels([directory, directory]);
    for (const [name, { data }] of decoded.weights) {
      const exact = model.weights.get(name).data;
      const step = Math.max(...exact.map(Math.abs)) / 127;
      expect(Math.max(...data.map((x, i) => Math.abs(x - exact[i])))).toBeLessThanOrEqual(0.51 * step);
    }
    const rebuilt = new SpanModel(decoded.manifest, decoded.weights, decoded.encoder);
    expect(await decode(undecoded, sample[0])).toEqual(await decode(rebuilt, sample[0]));
    const getFileSize = (path) => statSync(join(path, 'weights.safetensors')).size;
    expect(getFileSize(directory)).toBeLessThan(0.7 * getFileSize(await saveToTemporaryDirectory()));
  },
);

it.each(['float16', 'int8'])('rejects a matrix in %s that is not finite', async (precision) => {
  const name = 'spans.projection.weight';
  const { data, shape } = model.weights.get(name);
  for (const bad of [NaN, Infinity]) {
    const weights = new Map(model.weights).set(name, { data: data.with(40, bad), shape });
    await expect(loadModel(await saveToTemporaryDirectory({ weights }, precision))).rejects.toThrow(
      `"${name}" is not finite`,
    );
  }
});

it.each([
  ['"pairs.score.bias" is missing', (weights) => weights.delete('pairs.score.bias')],
  ['"stray" is unexpected', (weights) => weights.set('stray', { data: new Float32Array(1), shape: [1] })],
  [
    'has shape [2], expected [1]',
    (weights) => weights.set('pairs.score.bias', { data: new Float32Array(2), shape: [2] }),
  ],
  ['is not finite', (weights) => weights.set('pairs.score.bias', { data: Float32Array.of(NaN), shape: [1] })],
])('rejects invalid weights: %s', async (message, corruptWeights) => {
  const weights = new Map(model.weights);
  corruptWeights(weights);
  await expect(loadModel(await saveToTemporaryDirectory({ weights }))).rejects.toThrow(message);
});

it.each([
  ['needs a newer version', { format: 3 }],
  ['architecture.standardize', { architecture: { ...model.manifest.architecture, standardize: undefined } }],
  ['"colour"', { colour: 'red' }],
])('rejects an invalid manifest: %s', async (message, change) => {
  await expect(
    loadModel(await saveToTemporaryDirectory({ manifest: { ...model.manifest, ...change } })),
  ).rejects.toThrow(message);
});

it('reads a manifest that an editor saved with a byte order mark and CRLF', async () => {
  const path = join(await saveToTemporaryDirectory(), 'model.json');
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  expect((await loadModel(join(path, '..'))).manifest).toEqual(model.manifest);
});

it('loads a moved encoder from the encoder option, and rejects a different one', async () => {
  const [before, after] = [createTinyEncoder(), createTempDirectory()];
  const directory = await saveToTemporaryDirectory(await createTinyModel(before));
  cpSync(before, after, { recursive: true });
  rmSync(before, { recursive: true });
  await expect(loadModel(directory)).rejects.toThrow(before);
  expect(await decode(await loadModel(directory, { encoder: after }), sample[0])).toEqual(
    await decode(model, sample[0]),
  );
  await expect(loadModel(directory, { encoder: createTinyEncoder({ seed: 1 }) })).rejects.toThrow(
    "does not match the model's manifest",
  );
});
