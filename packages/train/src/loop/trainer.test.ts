import { Random } from '@coref/core';
import { countExampleWords } from '@coref/span-model/internal';
import { describe, expect, it, vi } from 'vitest';
import { createNoisyModel } from '#testing/models/noisy-model';
import { createTinyCorpus } from '#testing/tiny';
import { createImplicitCorpus } from '#testing/models/training';
import { addTunedEmbeddings } from './initialize-model.js';
import { createTeacher } from './teacher.js';
import { Trainer } from './trainer.js';

const baseSettings = {
  seed: 0,
  learningRate: { encoder: 1e-3, heads: 1e-3 },
  weightDecay: 0.01,
  clipNorm: 1e9,
  dropout: { encoder: 0, heads: 0 },
  detection: 'all',
  keepGold: true,
  trainSpansPerWord: 0.6,
};
const documents = [...[9, 1, 4].flatMap((length) => createTinyCorpus(1, length, length)), ...createImplicitCorpus(1)];

async function createSetup(architecture = {}) {
  const model = await createNoisyModel({ implicitKinds: ['zero', 'attached'], ...architecture });
  const examples = documents.map((document, index) => ({
    document,
    // The first example starts within its document.
    windows: model.encoder.splitIntoWindows(document, 16).slice(index === 0 ? 1 : 0),
    selectorIndex: index < 2 ? index : undefined,
  }));
  return { model: addTunedEmbeddings(examples, model), examples };
}

async function takeSteps(trainer, batches) {
  const steps = batches.map((examples, index) => ({ examples, index, learningRateFactor: 1 }));
  const losses = [];
  for await (const results of trainer.runSteps(steps)) losses.push(...results.map((result) => result.losses));
  return losses;
}

/** Takes one step from the initial state, after which Adam's first moment is a tenth of the gradient. */
async function computeGradient(trainer, examples) {
  const initial = new Map([...trainer.state.getEntries()].map(([key, { data }]) => [key, data.slice()]));
  const [losses] = await takeSteps(trainer, [examples]);
  const entries = [...trainer.state.getEntries()];
  const moments = entries.filter(([key]) => key.startsWith('mean/')).sort(([a], [b]) => (a < b ? -1 : 1));
  const gradient = moments.flatMap(([, { data }]) => Array.from(data, (mean) => 10 * mean));
  for (const [key, { data }] of entries) data.set(initial.get(key));
  return { ...losses, gradient };
}

function computeRelativeError(actual, expected) {
  const computeNorm = (values) => Math.sqrt(values.reduce((total, value) => total + value * value, 0));
  return computeNorm(actual.map((value, index) => value - expected[index])) / computeNorm(expected);
}

describe.each([
  ['LoRA and selection weights', {}, { selectorCount: 2 }],
  [
    'tuned embeddings, refinement and no gold pruning',
    { tuning: { method: 'all' }, refine: true, pairTerms: ['coarse', 'mentions'] },
    { keepGold: false },
  ],
  ['a teacher', { tuning: { method: 'layers', layers: 1 } }, { wordRegression: { size: 32, weight: 1 } }],
])('a batch with %s', (_, architecture, changes) => {
  it("has the word-weighted mean of its examples' losses and gradients, in mixed precision too", async () => {
    const { model, examples } = await createSetup(architecture);
    const teacher =
      changes.wordRegression && createTeacher([await createNoisyModel({ spanSize: 16 })], { wordVectorLoss: 1 });
    const [single, batched, mixed] = [{}, { isBatched: true }, { isBatched: true, isMixedPrecision: true }].map(
      (batching) => new Trainer(model, { ...baseSettings, ...changes, ...batching }, { teacher }),
    );
    const lossDivisor = examples.reduce((count, example) => count + countExampleWords(example), 0);
    const parts = [];
    for (const example of examples) parts.push(await computeGradient(single, [{ ...example, lossDivisor }]));
    const sumParts = (getValue) => parts.reduce((total, part) => total + getValue(part), 0);
    const expected = parts[0].gradient.map((_, index) => sumParts(({ gradient }) => gradient[index]));

    for (const [trainer, tolerance] of [
      [batched, 1e-4],
      [mixed, 0.03],
    ]) {
      const { gradient, ...losses } = await computeGradient(trainer, examples);
      for (const [name, loss] of Object.entries(losses))
        expect(Math.abs(loss / sumParts((part) => part[name]) - 1)).toBeLessThan(tolerance);
      expect(computeRelativeError(gradient, expected)).toBeLessThan(tolerance);
    }
    for (const trainer of [single, batched, mixed]) await trainer.release();
  });
});

it('gives the same bytes for any stepsPerRun, with tuned embeddings and dropout', async () => {
  const { model, examples } = await createSetup({ tuning: { method: 'all' } });
  const random = new Random(0);
  const batches = Array.from({ length: 5 }, () => random.toShuffled(examples).slice(0, 2));
  const settings = { ...baseSettings, isBatched: true, dropout: { encoder: 0.1, heads: 0.1 } };
  const results = [];
  for (const stepsPerRun of [1, 3]) {
    const trainer = new Trainer(model, settings, { stepsPerRun });
    results.push([await takeSteps(trainer, batches), trainer.state.getEntries()]);
    await trainer.release();
  }
  expect(results[1]).toEqual(results[0]);
});

it('skips a step whose gradient overflows and halves the loss scale, but rejects a loss that is not finite', async () => {
  const { model, examples } = await createSetup();
  const trainer = new Trainer(model, { ...baseSettings, isBatched: true, isMixedPrecision: true });
  const readWeights = () => structuredClone(trainer.getModel().weights);
  const initialWeights = readWeights();
  trainer.state.getEntries().get('lossScale').data[0] = 2 ** 40;
  await takeSteps(trainer, [examples]);
  expect([trainer.state.lossScale, readWeights()]).toEqual([2 ** 39, initialWeights]);

  trainer.state.getEntries().get('lossScale').data[0] = 2;
  await takeSteps(trainer, [examples]);
  expect(trainer.state.lossScale).toBeCloseTo(2 * 2 ** (1 / 500), 5);
  expect(readWeights()).not.toEqual(initialWeights);

  trainer.state.getEntries().get('value/mentions.score.bias').data[0] = NaN;
  await expect(takeSteps(trainer, [examples])).rejects.toThrow('Training diverged at step 1');
  await trainer.release();
});

it('prepares the next batch before it reports the current one', async () => {
  const { model, examples } = await createSetup();
  const computeFrozenStates = vi.spyOn(model, 'computeFrozenStates');
  const trainer = new Trainer(model, { ...baseSettings, isBatched: true });
  const steps = examples.map((example, index) => ({ examples: [example], index, learningRateFactor: 1 }));
  await trainer.runSteps(steps).next();
  const firstWindows = examples.slice(0, 2).flatMap(({ windows }) => windows);
  expect(computeFrozenStates.mock.calls.map(([ids]) => ids)).toEqual(firstWindows.map(({ ids }) => ids));
  await trainer.release();
});
