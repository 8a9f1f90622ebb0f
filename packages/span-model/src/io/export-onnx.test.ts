import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '@coref/core';
import { expect, it, vi } from 'vitest';
import { openOnnx } from '#testing/models/open-onnx';
import { createNoisyModel } from '#testing/models/noisy-model';
import { createTempDirectory, createTinyCorpus } from '#testing/tiny';
import { exportOnnx, SpanModel } from '../index.js';

const [document] = createTinyCorpus(1, 0, 20);

it.each([
  ['LoRA', {}],
  ['a frozen encoder', { tuning: { method: 'layers', layers: 0 } }],
  ['tuned layers, refinement and genres', { tuning: { method: 'layers', layers: 2 }, refine: true, genres: ['story'] }],
  ['implicit mentions', { implicitKinds: ['zero', 'attached'] }],
  ['full fine-tuning', { tuning: { method: 'all' }, pairTerms: ['mentions'] }],
])('an export with %s reproduces every score after it is moved and the encoder is deleted', async (_, changes) => {
  const model = await createNoisyModel(changes);
  const [first, directory] = [createTempDirectory(), join(createTempDirectory(), 'moved')];
  await exportOnnx(model, first);
  const [run, computeFrozenStates] = ['runStage', 'computeFrozenStates'].map((method) => vi.spyOn(model, method));
  await decode(model, document);
  await model.release();
  rmSync(model.encoder.reference.source, { recursive: true });
  renameSync(first, directory);

  const windows = computeFrozenStates.mock.calls.map(([ids]) => ids);
  expect(windows.length).toBeGreaterThan(1);
  for (const [i, [stage, feeds]] of run.mock.calls.entries()) {
    const program = await openOnnx(join(directory, `${stage}.onnx`), { threads: 1 });
    const given = stage === 'words' ? { ids: windows.shift(), first: feeds.first, last: feeds.last } : feeds;
    const [actual] = Object.values(await program.run(given));
    const expected = await run.mock.results[i].value;
    expect(actual.length).toBe(expected.length);
    expect(Math.max(...actual.map((x, j) => Math.abs(x - expected[j])))).toBeLessThan(1e-4);
    await program.release();
  }
  const stages = new Set(run.mock.calls.map(([stage]) => stage));
  expect(stages).toEqual(new Set(Object.keys(model.graphs.stages)));
  for (const stage of stages)
    expect(readFileSync(join(directory, `${stage}.onnx`)).includes('com.microsoft')).toBe(false);
  expect(readdirSync(directory)).toEqual(
    expect.arrayContaining(['vocab.txt', 'tokenizer_config.json', 'settings.json']),
  );
});

it('exports an int8 model to the same files as the float32 one', async () => {
  const float32Model = await createNoisyModel();
  const readExport = async (model) => {
    const directory = createTempDirectory();
    await exportOnnx(model, directory);
    return ['words.onnx', 'words.onnx.data'].map((name) => readFileSync(join(directory, name), 'base64'));
  };
  const quantized = new SpanModel({ ...float32Model.manifest, int8: true }, float32Model.weights, float32Model.encoder);
  expect(await readExport(quantized)).toEqual(await readExport(float32Model));
});

it('rejects a non-empty directory without changing it', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'words.onnx'), 'mine');
  await expect(exportOnnx(await createNoisyModel(), directory)).rejects.toThrow(
    `${directory}: the output directory is not empty`,
  );
  expect(readFileSync(join(directory, 'words.onnx'), 'utf8')).toBe('mine');
});

it('removes its partial output after a failure', async () => {
  const [model, directory] = [await createNoisyModel(), createTempDirectory()];
  model.manifest.decoding = { ...model.manifest.decoding, toJSON: () => expect.unreachable('at the last file') };
  await expect(exportOnnx(model, directory)).rejects.toThrow('at the last file');
  expect(readdirSync(directory)).toEqual([]);
});
