import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDocuments } from '@coref/conll-io';
import { createLruCache } from '@coref/core';
import { Encoder } from '@coref/encoder';
import { evaluate } from '@coref/metrics';
import { loadModel, saveModel } from '@coref/span-model';
import { describe, expect, it, vi } from 'vitest';
import { shareSessions } from '#testing/models/wrap-sessions';
import {
  createTempDirectory,
  tinyArchitecture,
  createTinyCorpus,
  createTinyEncoder,
  createTinyStage,
} from '#testing/tiny';
import { readRecipe, train } from './index.js';
import { planEpochs } from './data/plan-epochs.js';
import { getLearningRateFactor } from './loop/learning-rate-schedule.js';

await shareSessions();

const encoder = createTinyEncoder();
const runStage = (changes, options) =>
  train(createTinyStage(encoder, changes), { out: createTempDirectory(), threads: 1, ...options });
const createTuningSettings = (tuning) => ({ architecture: { ...tinyArchitecture, tuning } });
const trained = await runStage();

describe('learning', () => {
  it.each([{ method: 'layers', layers: 0 }, { method: 'layers', layers: 1 }, { method: 'all' }])(
    'learns the corpus with %o, and stores only the tuned layers',
    async (tuning) => {
      const { model } = await runStage(createTuningSettings(tuning));
      expect((await evaluate(model, createTinyCorpus(10, 2))).conll.f1).toBeGreaterThan(0.9);
      const parts = new Set(
        [...model.weights.keys()].flatMap((name) => name.match(/^(embeddings|encoder\.layer\.\d)/)?.[0] ?? []),
      );
      expect([...parts].sort()).toEqual(
        ['embeddings', 'encoder.layer.0', 'encoder.layer.1'].slice(3 - (tuning.layers ?? 3)),
      );
    },
  );

  it('learns the corpus with LoRA, and keeps the best epoch', async () => {
    const { model, epochs, bestEpoch } = trained;
    const best = Math.max(...epochs.map(({ score }) => score));
    expect(best).toBeGreaterThan(0.9);
    expect(bestEpoch).toBe(epochs.find(({ score }) => score === best).epoch);
    expect((await evaluate(model, createTinyCorpus(6, 1))).conll.f1).toBe(best);
    expect(model.weights.get('encoder.layer.1.output.dense.up').data.some((x) => x !== 0)).toBe(true);
  });

  it.each([
    { method: 'adapters', layers: 2, rank: 4 },
    { method: 'layers', layers: 1 },
  ])('learns the corpus in int8 with %o, and the model runs in int8 and float32', async (tuning) => {
    const { model, folder } = await runStage({ ...createTuningSettings(tuning), int8: true });
    const exact = await loadModel(folder, { int8: false, threads: 1 });
    expect([model.precision, exact.precision]).toEqual(['int8', 'float32']);
    for (const each of [model, exact])
      expect((await evaluate(each, createTinyCorpus(10, 2))).conll.f1).toBeGreaterThan(0.9);
    const name = tuning.rank ? 'encoder.layer.0.attention.self.query.up' : 'encoder.layer.1.output.dense.weight';
    const { model: frozenSettings } = await runStage({
      ...createTuningSettings(tuning),
      epochs: 1,
      learningRate: { encoder: 0 },
    });
    expect(model.weights.get(name).data).not.toEqual(frozenSettings.weights.get(name).data);
  });

  it('learns the corpus in batches, and trains full layers in an int8 model', async () => {
    const onStep = vi.fn();
    const { model } = await runStage(
      { ...createTuningSettings({ method: 'layers', layers: 1 }), int8: true, batchTokens: 80 },
      { onStep },
    );
    expect((await evaluate(model, createTinyCorpus(10, 2))).conll.f1).toBeGreaterThan(0.9);
    // Each epoch has 24 examples of at most 32 tokens.
    expect(onStep.mock.calls.length).toBeLessThanOrEqual(8 * 12);
    expect(onStep.mock.lastCall[0].done).toBe(onStep.mock.lastCall[0].total);
    const name = 'encoder.layer.1.output.dense.weight';
    const { data, shape } = model.weights.get(name);
    const pretrained = model.encoder.checkpoint.readValues(name, shape);
    expect(Math.max(...data.map((value, index) => Math.abs(value - pretrained[index])))).toBeGreaterThan(0.01);
  });

  it('drops the layers of its start above the highest that it reads, and keeps the rest', async () => {
    const tuning = { method: 'adapters', layers: 2, rank: 4 };
    const { model: start } = await runStage({
      architecture: { ...tinyArchitecture, tuning, readLayers: [1, 2] },
      epochs: 1,
    });
    const frozenSettings = { start, epochs: 1, learningRate: { encoder: 0, heads: 0 } };
    const { model } = await runStage({ ...frozenSettings, architecture: { readLayers: [1] } });
    expect([...model.weights].sort()).toEqual(
      [...start.weights].filter(([name]) => !/layer\.1|words\.2/.test(name)).sort(),
    );
    await expect(runStage({ ...frozenSettings, architecture: { readLayers: [2] } })).rejects.toThrow(
      '"words.1.mean" is unexpected',
    );
  });

  it('computes the statistics of a layer that its start did not read', async () => {
    const architecture = { ...tinyArchitecture, tuning: { method: 'layers', layers: 0 }, readLayers: [2] };
    const frozenSettings = { epochs: 1, learningRate: { encoder: 0, heads: 0 } };
    const { model: start } = await runStage({ ...frozenSettings, architecture });
    const { model: cut } = await runStage({ ...frozenSettings, start, architecture: { readLayers: [1] } });
    const { model: fresh } = await runStage({ ...frozenSettings, architecture: { ...architecture, readLayers: [1] } });
    expect(cut.weights.get('words.1.mean').data.some((mean) => mean !== 0)).toBe(true);
    for (const name of ['words.1.mean', 'words.1.scale'])
      expect(cut.weights.get(name).data).toEqual(fresh.weights.get(name).data);
  });

  it('rejects an ensemble as start', async () => {
    await expect(runStage({ start: 'accurate' })).rejects.toThrow('"accurate" is an ensemble');
  });

  it('inherits int8 from its start by default, and caches frozen states by precision', async () => {
    const { model: quantized } = await runStage({ start: trained.model, epochs: 1, int8: true });
    expect((await runStage({ start: quantized, epochs: 1 })).model.precision).toBe('int8');
    expect((await runStage({ start: quantized, epochs: 1, int8: false })).model.precision).toBe('float32');
    const [cache, ids] = [createLruCache(), Int32Array.of(2, 7, 8, 3)];
    expect(await quantized.computeFrozenStates(ids, cache)).not.toEqual(
      await trained.model.computeFrozenStates(ids, cache),
    );
  });

  it('changes the embeddings of the training tokens, and stores no others', async () => {
    const { model } = await runStage({ ...createTuningSettings({ method: 'all' }), epochs: 1 });
    const [usedIds, unusedIds] = ['boat', 'q'].map((word) => Int32Array.from(model.encoder.tokenizer.encode(word)));
    expect(await model.computeFrozenStates(usedIds)).not.toEqual(model.encoder.readEmbeddings(usedIds));
    expect(await model.computeFrozenStates(unusedIds)).toEqual(model.encoder.readEmbeddings(unusedIds));
  });

  it('scores a start model before the first step, and keeps it if no epoch scores better', async () => {
    const { epochs, bestEpoch, model } = await runStage({
      start: trained.model,
      epochs: 5,
      patience: 2,
      learningRate: { heads: 3 },
    });
    expect(epochs.map(({ epoch }) => epoch)).toEqual([0, 1, 2]);
    expect([bestEpoch, epochs[0].score]).toEqual([0, trained.epochs[trained.bestEpoch - 1].score]);
    expect(model.weights).toEqual(trained.model.weights);
  });

  it('can tune more layers than its start, but never drops a weight of it', async () => {
    const startFrom = (tuning) => runStage({ start: trained.model, architecture: { tuning }, epochs: 1 });
    expect((await startFrom({ method: 'adapters', layers: 2, rank: 4 })).epochs[0].score).toBeGreaterThan(0.9);
    await expect(startFrom({ method: 'all' })).rejects.toThrow('is unexpected');
  });

  it('prunes to the top λn, without singletons, when no corpus marks them', async () => {
    const stories = createTinyCorpus(4).map((story) => ({
      ...story,
      clusters: story.clusters.filter(({ mentions }) => mentions.length > 1),
    }));
    const { model } = await runStage({ corpora: [{ name: 'stories', train: stories }], epochs: 1 });
    expect(model.decoding).toMatchObject({ pruning: 'top', spansPerWord: 0.18, singletons: false });
  });
});

describe('a run directory', () => {
  const readWeightsFile = (out) => readFileSync(join(out, 'weights.safetensors'));

  it.each([
    [{ method: 'adapters', layers: 1, rank: 4 }, undefined],
    [{ method: 'all' }, undefined],
    [{ method: 'adapters', layers: 1, rank: 4 }, 150],
  ])('resumes %o with batchTokens %s to the same bytes', async (tuning, batchTokens) => {
    const changes = {
      ...createTuningSettings(tuning),
      batchTokens,
      epochs: 2,
      corpora: [{ name: 'long', train: createTinyCorpus(3, 0, 70) }],
      stepWindows: 2,
    };
    const [uninterrupted, interrupted, reseeded] = [
      createTempDirectory(),
      createTempDirectory(),
      createTempDirectory(),
    ];
    const { epochs } = await runStage(changes, { out: uninterrupted });
    await runStage({ ...changes, seed: 1 }, { out: reseeded });
    for (const [stopAfter, checkpointSeconds] of [
      [2, 99],
      [4, 0],
      [9, 99],
      [2, 0],
    ]) {
      let steps = 0;
      const onStep = () => expect(++steps, 'stopped').toBeLessThan(stopAfter);
      await expect(runStage(changes, { out: interrupted, checkpointSeconds, onStep })).rejects.toThrow('stopped');
    }
    expect((await runStage(changes, { out: interrupted })).epochs).toEqual(epochs);
    expect(readWeightsFile(interrupted).equals(readWeightsFile(uninterrupted))).toBe(true);
    expect(readWeightsFile(reseeded).equals(readWeightsFile(uninterrupted))).toBe(false);
    expect(readdirSync(interrupted).sort()).toEqual(['model.json', 'training.json', 'weights.safetensors']);
  });

  it.each(['start', 'teacher'])('resumes when its %s has a new name', async (role) => {
    const [uninterrupted, interrupted, renamed] = [createTempDirectory(), createTempDirectory(), createTempDirectory()];
    const startFrom = (model) => ({ epochs: 1, [role]: role === 'start' ? model : [model] });
    await saveModel(trained.model, renamed);
    const [all, rest] = [vi.fn(), vi.fn()];
    await runStage(startFrom(trained.folder), { out: uninterrupted, onStep: all });
    const onStep = () => expect.unreachable('stopped');
    await expect(
      runStage(startFrom(trained.folder), { out: interrupted, checkpointSeconds: 0, onStep }),
    ).rejects.toThrow('stopped');
    await runStage(startFrom(renamed), { out: interrupted, onStep: rest });
    expect(rest).toHaveBeenCalledTimes(all.mock.calls.length - 1);
    expect(readWeightsFile(interrupted).equals(readWeightsFile(uninterrupted))).toBe(true);
  });

  it('skips a finished run, and rejects other settings and a foreign model', async () => {
    const [out, foreign] = [createTempDirectory(), createTempDirectory()];
    await runStage({ epochs: 1 }, { out });
    const onStep = vi.fn();
    expect((await runStage({ epochs: 1 }, { out, onStep })).bestEpoch).toBe(1);
    expect(onStep).not.toHaveBeenCalled();
    await expect(runStage({ epochs: 2 }, { out })).rejects.toThrow('other settings');
    await saveModel(trained.model, foreign);
    await expect(runStage({}, { out: foreign })).rejects.toThrow('would overwrite');
    expect(existsSync(join(foreign, 'training.json'))).toBe(false);
  });

  it('runs the frozen layers once for each window', async () => {
    const embeddings = vi.spyOn(Encoder.prototype, 'readEmbeddings');
    await runStage({ epochs: 3, corpora: [{ name: 'few', train: createTinyCorpus(5), dev: createTinyCorpus(2, 1) }] });
    expect(embeddings).toHaveBeenCalledTimes(7);
    embeddings.mockRestore();
  });
});

describe('the plan', () => {
  const createCorpus = (name, count, changes) => ({
    name,
    repeat: 1,
    scheme: 'full',
    train: Array.from({ length: count }, (_, i) => `${name}${i}`),
    ...changes,
  });
  const planExamples = (corpora, windows = 1) =>
    planEpochs(corpora, () => [...Array(windows).keys()], { epochs: 4, seed: 0, stepWindows: 3 });

  it('applies repeat, and a fraction covers every document across epochs', () => {
    const epochs = planExamples([createCorpus('a', 10, { repeat: 0.5 }), createCorpus('b', 3, { repeat: 2 })]);
    const listIds = (name, steps) => steps.map(({ document }) => document).filter((id) => id[0] === name);
    expect(epochs.map((steps) => [listIds('a', steps).length, listIds('b', steps).length])).toEqual(
      Array(4).fill([5, 6]),
    );
    expect(new Set(listIds('a', epochs.slice(0, 2).flat())).size).toBe(10);
  });

  it('splits a long document into examples that cover it, differently in each epoch', () => {
    const cuts = planExamples([createCorpus('a', 1)], 10).map((steps) =>
      steps.map(({ windows }) => windows).sort((a, b) => a[0] - b[0]),
    );
    for (const runs of cuts)
      expect([runs.flat(), runs.every(({ length }) => length <= 3)]).toEqual([[...Array(10).keys()], true]);
    expect(new Set(cuts.map((runs) => runs[0].length)).size).toBeGreaterThan(1);
  });

  it("masks a partial corpus's unmarked spans only if another corpus is full", () => {
    const partial = createCorpus('p', 1, { scheme: 'partial' });
    expect(planExamples([partial])[0][0].marksOnly).toBe(false);
    expect(
      planExamples([partial, createCorpus('f', 1)])[0]
        .filter(({ marksOnly }) => marksOnly)
        .map(({ document }) => document),
    ).toEqual(['p0']);
  });

  it('warms up and then decays', () => {
    expect([0, 1, 2, 6, 9].map((step) => getLearningRateFactor(step, 10, 0.2))).toEqual([0.5, 1, 1, 0.5, 0.125]);
  });
});

describe('a recipe', () => {
  function writeRecipeFile(recipe) {
    const path = join(createTempDirectory(), 'recipe.json');
    writeFileSync(path, JSON.stringify(recipe));
    return path;
  }
  const corpora = [{ name: 'stories', train: 'stories.conll' }];

  it('resolves relative paths and environment variables', async () => {
    const path = writeRecipeFile(createTinyStage('${TINY_ENCODER}', { corpora, epochs: 1 }));
    await writeDocuments(join(path, '../stories.conll'), createTinyCorpus(3));
    await expect(readRecipe(path)).rejects.toThrow('TINY_ENCODER is not set');
    vi.stubEnv('TINY_ENCODER', encoder);
    expect((await train(await readRecipe(path), { out: createTempDirectory() })).epochs).toHaveLength(1);
  });

  it.each([
    ['epoch', { epoch: 3 }],
    ['head', { learningRate: { head: 1 } }],
    ['rnak', { architecture: { tuning: { method: 'adapters', layers: 1, rnak: 2 } } }],
    ['test', { corpora: [{ ...corpora[0], test: 'x' }] }],
  ])('with the unknown key "%s" is rejected by name', async (key, change) => {
    await expect(readRecipe(writeRecipeFile({ corpora, ...change }))).rejects.toThrow(`Unrecognized key: "${key}"`);
    await expect(runStage(change)).rejects.toThrow(`"${key}"`);
  });

  it('is rejected if a corpus marks nothing', async () => {
    const unmarked = createTinyCorpus(2).map((story) => ({ ...story, clusters: [] }));
    await expect(runStage({ corpora: [{ name: 'raw', train: unmarked }] })).rejects.toThrow(
      '"raw" have no marked mentions',
    );
  });
});
