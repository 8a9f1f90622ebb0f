import { mkdirSync } from 'node:fs';
import { decode } from '@coref/core';
import { Encoder } from '@coref/encoder';
import { afterEach, expect, it, vi } from 'vitest';
import { createNoisyModel } from '#testing/models/noisy-model';
import { createTempDirectory, createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { bundleModel, createModel, loadModel, loadModels } from './index.js';

const shipped = vi.hoisted(() => new Map());
vi.mock('@coref/models', async (original) => ({
  ...(await original()),
  modelSources: (name) => shipped.get(name) ?? [name],
}));

const model = await createNoisyModel();
const [document] = createTinyCorpus(1);
const workingDirectory = process.cwd();
afterEach(() => process.chdir(workingDirectory));

async function saveCopy(original, directory = createTempDirectory()) {
  await original.save(directory);
  return directory;
}

it("predicts the decoder's clusters for a document or its text, with each mention's text and offsets", async () => {
  const clusters = await model.predict(document.text);
  expect(clusters).toMatchObject(await decode(model, document));
  expect(await model.predict(document)).toEqual(clusters);
  const mentions = clusters.flatMap((cluster) => cluster.mentions);
  expect(mentions.length).toBeGreaterThan(3);
  for (const { text, offsets } of mentions) expect(document.text.slice(offsets.start, offsets.end)).toBe(text);
  expect(await model.predict('')).toEqual([]);
  expect(await model.predict(document, { spansPerWord: 0 })).toEqual([]);
});

it('creates, saves, reloads and disposes a model with every default', async () => {
  const created = await createModel(await Encoder.load(createTinyEncoder(), { threads: 1 }));
  const loaded = await loadModel(await saveCopy(created), { threads: 1 });
  const expected = await created.predict(document, { pruning: 'top' });
  expect(await loaded.predict(document, { pruning: 'top' })).toEqual(expected);
  const releaseEncoder = vi.spyOn(loaded.encoder, 'release');
  await loaded[Symbol.asyncDispose]();
  expect(releaseEncoder).toHaveBeenCalledOnce();
});

it('loads a shipped name, unless a model is saved at that relative path', async () => {
  shipped.set('tiny', [await saveCopy(model)]);
  process.chdir(createTempDirectory());
  mkdirSync('tiny');
  expect((await loadModel('tiny')).manifest).toEqual(model.manifest);
  await saveCopy(await createNoisyModel({ spanSize: 8 }), 'tiny');
  expect((await loadModel('tiny')).manifest.architecture.spanSize).toBe(8);
});

it("loads a shipped ensemble's members with loadModels only", async () => {
  shipped.set('pair', [await saveCopy(model), await saveCopy(model)]);
  const [first, second] = await loadModels(['pair']);
  expect(second.encoder).toBe(first.encoder);
  await expect(loadModel('pair')).rejects.toThrow('"pair" is an ensemble; call loadModels(["pair"])');
});

it.each([
  ['source: expected a shipped name, a directory or a hub repository, received 7', () => loadModel(7)],
  ['sources: expected an array of strings, received "fast"', () => loadModels('fast')],
  ['int8: expected a boolean, received "no"', () => loadModel('fast', { int8: 'no' })],
  ['input: expected a string or a Document, received ["She", "left"]', () => model.predict(['She', 'left'])],
  ['directory: expected a path, received undefined', () => model.save()],
  ['directory: expected a path, received undefined', () => bundleModel(model)],
  ['dtype: expected "float32", "float16" or "int8", received "fp16"', () => model.save(createTempDirectory(), 'fp16')],
  ['encoder: expected the result of Encoder.load, received "bert"', () => createModel('bert')],
  ['architecture.maxSpanWidth: ', () => createModel(model.encoder, { architecture: { maxSpanWidth: 0 } })],
  ['(received "all")', () => createModel(model.encoder, { decoding: { pruning: 'all' } })],
])('rejects an invalid argument with an InputError: %s', async (message, call) => {
  await expect(call()).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(message) });
});
