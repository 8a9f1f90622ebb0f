import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '@coref/core';
import { afterEach, expect, it, vi } from 'vitest';
import { openOnnx } from '#testing/models/open-onnx';
import { createNoisyModel } from '#testing/models/noisy-model';
import { createTempDirectory, createTinyCorpus } from '#testing/tiny';
import { bundleModel, createModel, exportOnnx, loadModel, saveModel } from '../index.js';
import { fetchModel } from '../internal.js';

const [document] = createTinyCorpus(1);
const computeWordVectors = (model) => model.embedWindow(model.encoder.splitIntoWindows(document)[0]);
const getRelativeError = (actual, expected) =>
  Math.hypot(...actual.map((x, i) => x - expected[i])) / Math.hypot(...expected);

async function createBundle(model, options) {
  const directory = createTempDirectory();
  return { directory, ...(await bundleModel(model, directory, options)) };
}

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['LoRA', { readLayers: [1, 2] }, 2],
  ['a tuned layer, of which one is read', { tuning: { method: 'layers', layers: 1 }, readLayers: [1] }, 1],
  ['full fine-tuning', { tuning: { method: 'all' }, implicitKinds: ['zero'] }, 2],
])(
  'a bundle of a model with %s computes the same vectors, offline and after it is moved',
  async (_, changes, layerCount) => {
    const model = await createNoisyModel(changes);
    const expected = await computeWordVectors(model);
    const bundle = await createBundle(model);
    const [moved, graphCache] = [createTempDirectory(), createTempDirectory()];
    cpSync(bundle.directory, moved, { recursive: true });
    for (const path of [bundle.directory, model.encoder.directory]) rmSync(path, { recursive: true });
    vi.stubEnv('HF_HOME', createTempDirectory());
    vi.stubEnv('HF_HUB_OFFLINE', '1');

    for (const int8 of [undefined, false]) {
      const loaded = await loadModel(moved, { int8, graphCache, threads: 1 });
      expect([bundle.layerCount, loaded.encoder.config.numHiddenLayers]).toEqual([layerCount, layerCount]);
      expect(getRelativeError(await computeWordVectors(loaded), expected)).toBeLessThan(0.04);
      expect((await decode(loaded, document)).length).toBeGreaterThan(0);
    }
    expect(readdirSync(graphCache)).toEqual([]);
    expect((await fetchModel(moved)).encoderDirectory).toBe(moved);
    expect(readFileSync(join(moved, 'model.json'), 'utf8')).not.toContain(bundle.directory);
  },
);

it('keeps tuned tokens before frequent ones, with their embeddings', async () => {
  const model = await createNoisyModel({ tuning: { method: 'all' } });
  const documents = [{ words: ['boat', 'lamp', 'lamp'].map((text) => ({ text })) }];
  const { tokenCount: minimumSize } = await createBundle(model, { tokens: [] });
  const characterCount = 2 * 83 + 1;
  const bundle = await createBundle(model, { vocabularySize: minimumSize + characterCount + 2, documents });
  const loaded = await loadModel(bundle.directory);
  const { encode } = loaded.encoder.tokenizer;
  expect(['the', 'lamp', 'boat'].map((word) => encode(word).length)).toEqual([1, 1, 4]);
  const [actual, expected] = [loaded, model].map((each) => each.readEmbeddings(each.encoder.tokenizer.encode('the')));
  expect(getRelativeError(actual, expected)).toBeLessThan(0.01);
  expect(bundle.droppedTunedTokenCount).toBe(0);
  expect((await createBundle(model, { tokens: ['lamp'] })).droppedTunedTokenCount).toBe(1);
});

it('bundles a bundle without changing its results', async () => {
  const first = await loadModel((await createBundle(await createNoisyModel())).directory);
  const second = await loadModel((await createBundle(first)).directory);
  expect(await decode(second, document)).toEqual(await decode(first, document));
});

it.each([{ method: 'all' }, { method: 'layers', layers: 1 }, { method: 'adapters', layers: 1, rank: 2 }])(
  'a model with tuning %j starts from a bundle, and once saved does not need it',
  async (tuning) => {
    const { directory } = await createBundle(await createNoisyModel());
    const start = await loadModel(directory);
    const architecture = { ...start.manifest.architecture, tuning };
    const model = await createModel(start.encoder, {
      ...start.manifest,
      architecture,
      inherit: start.weights,
      seed: 0,
      sample: [],
    });
    const expected = await computeWordVectors(start);
    const outputDirectory = createTempDirectory();
    await saveModel(model, outputDirectory);
    rmSync(directory, { recursive: true });
    await saveModel(model, outputDirectory);
    for (let run = 0, graphCache = createTempDirectory(); run < 2; run++) {
      const saved = await loadModel(outputDirectory, { graphCache });
      expect(getRelativeError(await computeWordVectors(saved), expected)).toBeLessThan(0.01);
    }
  },
);

it('exports a bundle to ONNX', async () => {
  const model = await loadModel((await createBundle(await createNoisyModel())).directory, { int8: false });
  const directory = createTempDirectory();
  await exportOnnx(model, directory);
  const { ids, first, last } = model.encoder.splitIntoWindows(document)[0];
  const { words } = await (await openOnnx(join(directory, 'words.onnx'))).run({ ids, first, last });
  expect(getRelativeError(words, await computeWordVectors(model))).toBeLessThan(1e-5);
});

it('never overwrites files, and writes nothing if an option is invalid', async () => {
  const [model, directory] = [await createNoisyModel(), createTempDirectory()];
  await expect(bundleModel(model, directory, { vocabularySize: 10 })).rejects.toThrow(/vocabularySize: .* received 10/);
  await expect(bundleModel(model, directory, { tokens: ['zebra'] })).rejects.toThrow('"zebra" is not in');
  await expect(bundleModel(model, directory, { tokens: [], vocabularySize: 200 })).rejects.toThrow(
    'mutually exclusive',
  );
  expect(readdirSync(directory)).toEqual([]);

  writeFileSync(join(directory, 'config.json'), 'mine');
  await expect(bundleModel(model, directory)).rejects.toThrow('not empty');
  const bundled = await loadModel((await createBundle(model)).directory);
  await expect(saveModel(bundled, directory)).rejects.toThrow('would overwrite');
  expect([readdirSync(directory), readFileSync(join(directory, 'config.json'), 'utf8')]).toEqual([
    ['config.json'],
    'mine',
  ]);
});

it('rejects a truncated encoder on load, and a modified one on fetch or copy', async () => {
  const { directory } = await createBundle(await createNoisyModel());
  const path = join(directory, 'model.safetensors');
  writeFileSync(path, readFileSync(path).fill(0, 20_000, 20_100));
  const message = "does not match the model's manifest";
  await expect(fetchModel(directory)).rejects.toThrow(message);
  await expect(saveModel(await loadModel(directory), createTempDirectory())).rejects.toThrow(message);
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  await expect(loadModel(directory)).rejects.toThrow('not a valid safetensors file');
});
