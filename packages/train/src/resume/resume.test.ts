/** `continued-run` and `distilled-run` were interrupted in format 1, with the fixture `run` as their start and teacher. */
import { cpSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleModel, loadModel, saveModel } from '@coref/span-model';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { shareSessions } from '#testing/models/wrap-sessions';
import { createTempDirectory } from '#testing/tiny';
import { train, trainOnce } from '../index.js';
import { interruptAfter } from '#testing/models/training';
import { format1Models } from './format-1-models.js';
import { hashShippedModel } from './shipped-models.js';

await shareSessions();

const shipped = vi.hoisted(() => new Map());
vi.mock('@coref/models', () => ({ modelSources: (name) => shipped.get(name) ?? [name] }));

const fixtures = createTempDirectory();
cpSync(new URL('../../fixtures/format-1', import.meta.url), fixtures, { recursive: true });
const [encoder, released] = ['encoder', 'run'].map((name) => join(fixtures, name));
const corpora = [{ name: 'stories', train: join(fixtures, 'stories.conll'), scheme: 'full' }];
const continued = { start: 'base', corpora, epochs: 2 };
const distilled = { ...continued, teacher: ['accurate'] };

/** A later release's model: other weights, and another architecture. */
const replacement = createTempDirectory();
const architecture = { implicitKinds: ['zero'], tuning: { method: 'adapters', layers: 2, rank: 2 } };
await saveModel(
  (await train({ start: released, architecture, corpora, epochs: 1 }, { out: createTempDirectory(), encoder })).model,
  replacement,
);

function shipModels(directory) {
  shipped.clear();
  if (directory) for (const name of ['base', 'accurate']) shipped.set(name, [directory]);
}

beforeEach(async () => {
  shipModels(released);
  const { tuning, readLayers, windowTokens } = (await loadModel(released, { encoder })).manifest.architecture;
  for (const name of shipped.keys())
    format1Models.set(name, { hash: hashShippedModel(name), architecture: { tuning, readLayers, windowTokens } });
});

function copyFixture(name, directory = createTempDirectory()) {
  cpSync(join(fixtures, name), directory, { recursive: true });
  return directory;
}

async function runStage(stage, out, { trainFunction = train, ...options } = {}) {
  const [onStep, onWarning] = [vi.fn(), vi.fn()];
  const result = await trainFunction(stage, { out, encoder, threads: 1, onStep, onWarning, ...options });
  const weights = readFileSync(join(result.folder, 'weights.safetensors'));
  return { ...result, weights, stepCount: onStep.mock.calls.length, warnings: onWarning.mock.calls.join('\n') };
}

const readFiles = (directory) => readdirSync(directory).map((name) => [name, readFileSync(join(directory, name))]);

describe('a format 1 run', () => {
  it.each([
    ['continued-run', continued, { detection: 0.13746, cluster: 0.03434 }],
    ['distilled-run', distilled, { detection: 0.25077, cluster: 0.08024 }],
  ])('%s keeps its fingerprint, and ends with the losses of its own version', async (name, stage, expected) => {
    const { epochs, stepCount, warnings } = await runStage(stage, copyFixture(name));
    expect([stepCount, warnings]).toEqual([4, '']);
    for (const [key, loss] of Object.entries(expected)) expect(epochs[2].loss[key]).toBeCloseTo(loss, 4);
  });

  it.each([
    ['replaced', replacement],
    ['retired', undefined],
  ])('resumes to the same bytes when its start is %s, and warns once', async (_, directory) => {
    const expected = await runStage(continued, copyFixture('continued-run'));
    shipModels(directory);
    const out = copyFixture('continued-run');
    const { weights, stepCount, warnings } = await runStage(continued, out);
    expect([stepCount, weights.equals(expected.weights)]).toEqual([4, true]);
    expect(warnings).toMatch(/cannot be verified.*"base" has changed/s);
    expect(await runStage(continued, out)).toMatchObject({ stepCount: 0, warnings: '' });
    shipModels(replacement);
    await expect(runStage({ ...continued, seed: 1 }, out)).rejects.toThrow('other settings');
  });

  it.each([
    ['architecture', { architecture: { windowTokens: 32 } }],
    ['decoding', { decoding: { antecedents: 3 } }],
    ['number of steps', { corpora: [{ ...corpora[0], repeat: 2 }] }],
    ['dev corpus', { corpora: [{ ...corpora[0], dev: corpora[0].train }] }],
    ['option of a later format', { lowercase: 0.05 }],
  ])('does not match a recipe with another %s', async (_, changes) => {
    shipModels(replacement);
    const out = copyFixture('continued-run');
    const before = readFiles(out);
    await expect(runStage({ ...continued, ...changes }, out, { cache: createTempDirectory() })).rejects.toThrow(
      'other settings',
    );
    expect(readFiles(out)).toEqual(before);
  });

  it('is verified in full while its start is unchanged', async () => {
    await expect(runStage({ ...continued, seed: 1 }, copyFixture('continued-run'))).rejects.toThrow('other settings');
  });

  it('continues from its checkpoint with a replaced teacher, and warns', async () => {
    shipModels(replacement);
    const { stepCount, warnings, model } = await runStage(distilled, copyFixture('distilled-run'));
    expect([stepCount, model.manifest.architecture.implicitKinds]).toEqual([4, []]);
    expect(warnings).toContain('continues with the current "accurate" as its teacher');
  });

  it('is left unchanged if its teacher is retired, and resumes exactly with a directory of that teacher', async () => {
    const expected = await runStage(distilled, copyFixture('distilled-run'));
    shipModels(undefined);
    const out = copyFixture('distilled-run');
    const before = readFiles(out);
    await expect(runStage(distilled, out)).rejects.toThrow('its teacher "accurate" is no longer shipped');
    expect(readFiles(out)).toEqual(before);
    expect((await runStage({ ...distilled, teacher: [released] }, out)).weights.equals(expected.weights)).toBe(true);
  });

  it('is found among the stages of an experiment, the oldest match first', async () => {
    shipModels(replacement);
    const out = createTempDirectory();
    const [older, newer] = ['b', 'a'].map((name) => copyFixture('continued-run', join(out, 'stages', name)));
    utimesSync(join(older, 'training.json'), 1, 1);
    for (const [seed, folder, stepCount] of [
      [0, older, 4],
      [1, newer, 4],
      [0, older, 0],
    ])
      expect(await runStage({ ...continued, seed }, out, { trainFunction: trainOnce })).toMatchObject({
        folder,
        stepCount,
      });
  });

  it('starts again from the current weights if it was killed before it saved any', async () => {
    const out = createTempDirectory();
    const record = JSON.parse(readFileSync(join(fixtures, 'continued-run/training.json'), 'utf8'));
    writeFileSync(join(out, 'training.json'), JSON.stringify({ ...record, steps: 0, epochs: [] }));
    shipModels(replacement);
    const { stepCount, model } = await runStage(continued, out);
    expect([stepCount, model.manifest.architecture.implicitKinds]).toEqual([12, ['zero']]);
  });
});

describe.each([
  ['train', train],
  ['trainOnce', trainOnce],
])('a new run of %s', (_, trainFunction) => {
  it.each([
    ['replaced', replacement],
    ['retired', undefined],
  ])('resumes to the same bytes when its start and teacher are %s', async (_, directory) => {
    shipped.set('accurate', [released, replacement]);
    const expected = await runStage(distilled, createTempDirectory(), { trainFunction });
    const out = createTempDirectory();
    const interruption = { trainFunction, checkpointSeconds: 0, onStep: interruptAfter(3) };
    await expect(runStage(distilled, out, interruption)).rejects.toThrow('interrupted');

    shipModels(directory);
    const { weights, stepCount, warnings, folder } = await runStage(distilled, out, { trainFunction });
    expect([stepCount, weights.equals(expected.weights)]).toEqual([9, true]);
    expect(warnings).toMatch(/"accurate" has changed.* keeps the earlier weights/);
    expect(warnings).not.toContain('cannot be verified');
    expect(readdirSync(folder).sort()).toEqual(['model.json', 'training.json', 'weights.safetensors']);
    expect(await runStage(distilled, out, { trainFunction })).toMatchObject({ folder, stepCount: 0, warnings: '' });
  });
});

it('warns once about a replaced model that is both start and teacher', async () => {
  const [stage, out] = [{ ...continued, teacher: ['base'] }, createTempDirectory()];
  await expect(runStage(stage, out, { checkpointSeconds: 0, onStep: interruptAfter(3) })).rejects.toThrow(
    'interrupted',
  );
  shipModels(replacement);
  expect((await runStage(stage, out)).warnings.match(/"base" has changed/g)).toHaveLength(1);
});

it('a run resumes after the files of its self-contained start and teacher are deleted', async () => {
  const bundle = createTempDirectory();
  await bundleModel(await loadModel(released, { encoder }), bundle);
  shipModels(bundle);
  const stage = { ...distilled, wordVectorLoss: 1 };
  const expected = await runStage(stage, createTempDirectory());
  const out = createTempDirectory();
  await expect(runStage(stage, out, { checkpointSeconds: 0, onStep: interruptAfter(3) })).rejects.toThrow(
    'interrupted',
  );

  rmSync(bundle, { recursive: true });
  shipModels(replacement);
  const { weights, stepCount } = await runStage(stage, out);
  expect([stepCount, weights.equals(expected.weights)]).toEqual([9, true]);
});

it('a new run with a shipped start is rejected if its own teacher has changed', async () => {
  const out = createTempDirectory();
  await runStage({ ...continued, epochs: 1, teacher: [released] }, out);
  await expect(runStage({ ...continued, epochs: 1, teacher: [replacement] }, out)).rejects.toThrow('other settings');
});
