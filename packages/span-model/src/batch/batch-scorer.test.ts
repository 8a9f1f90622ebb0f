import { decode, documentFromWords, Random } from '@coref/core';
import { Encoder } from '@coref/encoder';
// eslint-disable-next-line @nx/enforce-module-boundaries -- The tests share batches between an ensemble's members.
import { average } from '@coref/ensemble';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { emulateCuda } from '#testing/models/emulate-cuda';
import { recordRuns } from '#testing/models/wrap-sessions';
import { createTempDirectory, tinyArchitecture, createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { bundleModel } from '../io/bundle-model.js';
import { createModel } from '../create-model.js';
import { architectureSchema } from '../io/manifest.js';
import { loadModel } from '../io/load-model.js';
import { SpanModel } from '../span-model.js';
import { TUNED_IDS, TUNED_ROWS } from '../weights.js';

if (!process.env.COREF_CUDA) await emulateCuda();
const runs = await recordRuns();
const encoderDirectory = createTinyEncoder();
const [cpuEncoder, cudaEncoder] = await Promise.all(
  ['cpu', 'cuda'].map((device) => Encoder.load(encoderDirectory, { device, threads: 1 })),
);
const decoding = { pruning: 'positive', spansPerWord: 0.5, antecedents: 3, link: 'entity', singletons: true };
const documents = [1, 2, 5, 30, 12].flatMap((sentenceCount) => createTinyCorpus(2, sentenceCount, sentenceCount));

/** A model with random weights, which keeps about half of its budget of spans and makes links. */
async function createRandomModel(changes = {}, seed = 0) {
  const architecture = architectureSchema.parse({ ...tinyArchitecture, ...changes });
  const { manifest, weights } = await createModel(cpuEncoder, { architecture, decoding, seed, sample: [] });
  const random = new Random(seed);
  const createValues = (shape, getValue) => ({
    shape,
    data: new Float32Array(shape.reduce((a, b) => a * b)).map(getValue),
  });
  const changed = new Map(weights);
  for (const [name, { shape }] of weights) {
    if (name.endsWith('.up'))
      changed.set(
        name,
        createValues(shape, () => random.nextNormal() / 10),
      );
    if (name.endsWith('score.bias'))
      changed.set(
        name,
        createValues(shape, () => (name.startsWith('pairs') ? 0 : -0.4)),
      );
  }
  if (architecture.tuning.method === 'all') {
    changed.set(
      TUNED_IDS,
      createValues([2], (_, i) => 5 + 6 * i),
    );
    changed.set(
      TUNED_ROWS,
      createValues([2, 32], () => random.nextNormal()),
    );
  }
  return new SpanModel({ ...manifest, int8: false }, changed, cpuEncoder);
}

const moveToCuda = ({ manifest, weights }, options, int8 = false) =>
  new SpanModel({ ...manifest, int8 }, weights, cudaEncoder, options);

const decodeTogether = (scorer, inputs, getOptions = () => ({})) =>
  Promise.all(inputs.map((document, i) => decode(scorer, document, getOptions(document, i))));

/** Expects the same spans and links, and confidences that agree to `digitCount` decimals. */
function expectSameClusters(actual, expected, digitCount = 4) {
  const allowRounding = (key, value) => (/onfidence/.test(key) ? expect.closeTo(value, digitCount) : value);
  expect(actual).toEqual(JSON.parse(JSON.stringify(expected), allowRounding));
}

describe('on CUDA in float32', () => {
  it.each([
    ['LoRA and implicit mentions', { implicitKinds: ['zero', 'attached'] }],
    ['tuned embeddings', { tuning: { method: 'all' }, readLayers: [1, 2], boundaryRank: 0 }],
    [
      'mention terms',
      { tuning: { method: 'layers', layers: 0 }, pairTerms: ['mentions'], spanSize: null, genres: ['story-2'] },
    ],
  ])('a batch takes two runs and has the clusters of the one-document path, with %s', async (_, changes) => {
    const model = await createRandomModel(changes);
    const expected = await decodeTogether(model, documents, () => ({ blockWords: 20 }));
    expect(expected.flat().flatMap(({ mentions }) => mentions.slice(1)).length).toBeGreaterThan(10);
    const batched = moveToCuda(model);
    runs.length = 0;
    expectSameClusters(await decodeTogether(batched, documents, () => ({ blockWords: 20 })), expected);
    expect(runs).toHaveLength(2);
  });

  it('each document of a batch keeps its own decode options, with any batch size', async () => {
    const model = await createRandomModel({ implicitKinds: ['zero', 'attached'] });
    const batchedModels = [1, 150, 16_384].map((batchTokens) => moveToCuda(model, { batchTokens }));
    const settings = fc.record(
      {
        documentIndex: fc.nat(documents.length - 1),
        givenClusterCount: fc.nat(2),
        findMentions: fc.boolean(),
        pruning: fc.constantFrom('top', 'positive'),
        spansPerWord: fc.constantFrom(0, 0.2, 1, 9),
        antecedents: fc.integer({ min: 1, max: 6 }),
        maxSpanWidth: fc.integer({ min: 1, max: 4 }),
        implicitKinds: fc.subarray(['zero', 'attached']),
        blockWords: fc.constantFrom(3, 30, 400),
        memory: fc.record({ recent: fc.nat(8), perEntity: fc.constant(2), older: fc.nat(8) }),
      },
      { requiredKeys: ['documentIndex'] },
    );
    const property = fc.asyncProperty(
      fc.array(settings, { minLength: 1, maxLength: 4 }),
      fc.nat(2),
      async (batch, modelIndex) => {
        const inputs = batch.map(({ documentIndex }) => documents[documentIndex]);
        const getOptions = ({ clusters }, i) => ({
          ...batch[i],
          mentions:
            (batch[i].givenClusterCount &&
              clusters.slice(0, batch[i].givenClusterCount).flatMap(({ mentions }) => mentions)) ||
            undefined,
        });
        const expected = await decodeTogether(model, inputs, getOptions);
        expectSameClusters(await decodeTogether(batchedModels[modelIndex], inputs, getOptions), expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('a document of several segments links across them', async () => {
    const model = await createRandomModel();
    const [book] = createTinyCorpus(1, 0, 1600);
    const options = { spansPerWord: 0.1 };
    const expected = await decode(model, book, options);
    runs.length = 0;
    expectSameClusters(await decode(moveToCuda(model), book, options), expected);
    expect(runs.filter(({ inputNames }) => inputNames.includes('ids'))).toHaveLength(2);
  });

  it('an average of models on one encoder takes two runs', async () => {
    const members = [
      await createRandomModel({}, 1),
      await createRandomModel({ tuning: { method: 'layers', layers: 2 }, spanSize: 16 }, 2),
    ];
    const expected = await decodeTogether(average(members), documents);
    const batchedMembers = members.map((member) => moveToCuda(member));
    runs.length = 0;
    expectSameClusters(await decodeTogether(average(batchedMembers), documents), expected);
    expect(runs).toHaveLength(2);
    expect(average(batchedMembers).batch).toBe(average(batchedMembers).batch);
  });

  it.each([
    ['members with different span widths', [{}, { maxSpanWidth: 3 }], {}],
    ['span refinement', [{ refine: true }], {}],
    ['all antecedents', [{}], { antecedents: null }],
    ['a wider maxSpanWidth', [{}], { maxSpanWidth: 5 }],
    ['a given mention wider than maxSpanWidth', [{}], { mentions: [{ start: 0, end: 6 }], findMentions: true }],
  ])('the one-document path handles %s', async (_, architectures, options) => {
    const members = await Promise.all(architectures.map((changes) => createRandomModel(changes)));
    const expected = await decode(average(members), documents[4], options);
    expectSameClusters(
      await decode(average(members.map((member) => moveToCuda(member))), documents[4], options),
      expected,
    );
  });

  it('a batch may have no word or no mention', async () => {
    const batched = moveToCuda(await createRandomModel());
    const inputs = [documentFromWords('empty', []), documents[0]];
    expect(await decodeTogether(batched, inputs, () => ({ spansPerWord: 0 }))).toEqual([[], []]);
  });

  it.each([0, 1.5, '8'])('batchTokens %j is an error', async (batchTokens) => {
    const model = await createRandomModel();
    expect(() => moveToCuda(model, { batchTokens })).toThrow(/^batchTokens: expected a positive integer, received /);
  });
});

describe('a bundle', async () => {
  const directory = createTempDirectory();
  await bundleModel(await createRandomModel({ implicitKinds: ['zero'] }), directory);
  const texts = [1, 2, 3].flatMap((sentenceCount) => createTinyCorpus(20, sentenceCount, sentenceCount));

  it('on the CPU gives a short text the same bytes alone and in a batch', async () => {
    const model = await loadModel(directory, { device: 'cpu', threads: 1 });
    const expected = [];
    for (const text of texts) expected.push(await decode(model, text));
    runs.length = 0;
    expect(await decodeTogether(model, texts)).toEqual(expected);
    expect(runs.length).toBeLessThan(texts.length / 2);
  });

  it('gives the same bytes with useWorker', async () => {
    const models = await Promise.all(
      [false, true].map((useWorker) => loadModel(directory, { device: 'cpu', threads: 1, useWorker })),
    );
    expect(await decodeTogether(models[1], texts)).toEqual(await decodeTogether(models[0], texts));
    await models[1].release();
  });

  it.each(['cpu', 'cuda'])('on %s has mention scores close to those in float32', async (device) => {
    const options = { pruning: 'top', spansPerWord: 9, maxSpanWidth: 1, threshold: 1 };
    const [batched, exact] = await Promise.all([
      loadModel(directory, { device, threads: 1 }),
      loadModel(directory, { device: 'cpu', threads: 1, int8: false }),
    ]);
    const getProbabilities = async (model) =>
      (await decodeTogether(model, texts.slice(0, 30), () => options)).map(([{ mentions }]) => mentions[0].confidence);
    const expected = await getProbabilities(exact);
    expect(await getProbabilities(batched)).toEqual(expected.map((value) => expect.closeTo(value, 1.7)));
  });
});
