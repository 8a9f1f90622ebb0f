import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCorpus, writeDocuments } from '@coref/conll-io';
import { openSafetensors, readStored } from '@coref/graph';
import { evaluate, predict } from '@coref/metrics';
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
import { createImplicitCorpus, filterMentions, interruptAfter } from '#testing/models/training';

await shareSessions();

const encoder = createTinyEncoder();
const runStage = (changes, options) =>
  train(createTinyStage(encoder, changes), { out: createTempDirectory(), threads: 1, ...options });
const computeF1 = async (model, documents) => (await evaluate(model, documents)).conll.f1;
const countMentions = async (model, documents, isCounted) =>
  (await predict(model, documents))
    .flatMap(({ clusters }) => clusters.flatMap(({ mentions }) => mentions))
    .filter(isCounted).length;

const architecture = { ...tinyArchitecture, implicitKinds: ['zero', 'attached'] };
const implicitCorpus = { name: 'implicit', train: createImplicitCorpus(16), scheme: 'full' };
const testDocuments = createImplicitCorpus(6, 1);
const isImplicit = ({ kind }) => kind !== undefined;
const overtCorpus = { ...implicitCorpus, train: filterMentions(implicitCorpus.train, ({ kind }) => !kind) };
const { model: overtModel } = await runStage({ corpora: [implicitCorpus], epochs: 3 });
const { model: implicitModel } = await runStage({
  start: overtModel,
  architecture,
  corpora: [implicitCorpus],
  epochs: 5,
});

describe('implicit mentions', () => {
  it('are learned by heads that a stage adds to a start without them', async () => {
    expect(await countMentions(overtModel, testDocuments, isImplicit)).toBe(0);
    expect(await computeF1(overtModel, testDocuments)).toBeLessThan(0.7);
    expect(await computeF1(implicitModel, testDocuments)).toBeGreaterThan(0.95);
  });

  it("are learned from CorefUD's empty nodes", async () => {
    const path = join(createTempDirectory(), 'zeros.conllu');
    await writeDocuments(
      path,
      filterMentions(implicitCorpus.train, ({ kind }) => kind !== 'attached'),
    );
    expect((await readCorpus(path)).some(({ emptyNodes }) => emptyNodes?.length)).toBe(true);
    const { model } = await runStage({ architecture, corpora: [{ ...implicitCorpus, train: path }], epochs: 5 });
    const zerosOnly = filterMentions(testDocuments, ({ kind }) => kind !== 'attached');
    expect(await computeF1(model, zerosOnly)).toBeGreaterThan(0.95);
  });

  it('are retained after a corpus that marks none, whose dev score excludes them', async () => {
    const corpora = [{ ...overtCorpus, dev: filterMentions(testDocuments, ({ kind }) => !kind) }];
    const learningRate = { encoder: 1e-3, heads: 3e-3 };
    expect((await runStage({ start: implicitModel, corpora, epochs: 1 })).epochs[0].score).toBeGreaterThan(0.95);
    const { model } = await runStage({ start: implicitModel, corpora: [overtCorpus], epochs: 3, learningRate });
    const expected = await countMentions(implicitModel, testDocuments, isImplicit);
    expect(await countMentions(model, testDocuments, isImplicit)).toBeGreaterThan(0.9 * expected);
    const name = 'implicit.zero.score.bias';
    expect(model.weights.get(name).data).toEqual(implicitModel.weights.get(name).data);
  });

  it('are unlearned if that corpus lists them in supervises', async () => {
    const corpora = [{ ...overtCorpus, supervises: ['overt', 'zero', 'links'] }];
    const { model } = await runStage({ start: implicitModel, corpora, epochs: 3 });
    expect(await countMentions(model, testDocuments, ({ kind }) => kind === 'zero')).toBe(0);
  });
});

describe('distillation', () => {
  const corpora = [{ name: 'text', train: filterMentions(createImplicitCorpus(16, 2), () => false), scheme: 'full' }];
  const student = {
    encoder: createTinyEncoder({ seed: 5, width: 16 }),
    architecture: { ...architecture, tuning: { method: 'all' }, windowTokens: 16 },
    teacher: [implicitModel],
    corpora,
    wordVectorLoss: 1,
  };

  it('teaches implicit mentions to a narrower encoder, and saves no projection of its word vectors', async () => {
    const { model } = await runStage({ ...student, epochs: 6 });
    expect(await computeF1(model, testDocuments)).toBeGreaterThan(0.9);
    expect([...model.weights.keys()].filter((name) => name.startsWith('training.'))).toEqual([]);
  });

  it("fits a linear map of the student's word vectors to the teacher's", async () => {
    const out = createTempDirectory();
    const stage = {
      ...student,
      architecture: { ...student.architecture, windowTokens: 64 },
      epochs: 4,
      precision: 'float32',
    };
    const onEpoch = interruptAfter(4);
    await expect(runStage(stage, { out, onEpoch })).rejects.toThrow('interrupted');
    const { tensors } = await openSafetensors(join(out, 'checkpoint.safetensors'));
    const [weight, bias] = ['weight', 'bias'].map((name) =>
      readStored(tensors.get(`value/training.wordProjection.${name}`)),
    );
    expect(weight.shape).toEqual([32, 16]);

    const { model } = await runStage(stage, { out });
    const [actual, expected] = await Promise.all(
      [model, implicitModel].map((each) => each.embedWindow(each.encoder.splitIntoWindows(testDocuments[0])[0])),
    );
    const errors = expected.map((target, index) => {
      const [word, row] = [Math.floor(index / 32), index % 32];
      let predicted = bias.data[row];
      for (let column = 0; column < 16; column++)
        predicted += weight.data[row * 16 + column] * actual[word * 16 + column];
      return predicted - target;
    });
    expect(Math.hypot(...errors) ** 2).toBeLessThan(0.5 * Math.hypot(...expected) ** 2);
  });

  it('does not update the implicit scorers if the teacher has none', async () => {
    const { model } = await runStage({ start: implicitModel, teacher: [overtModel], corpora, epochs: 1 });
    for (const kind of architecture.implicitKinds) {
      const name = `implicit.${kind}.score.bias`;
      expect(model.weights.get(name).data).toEqual(implicitModel.weights.get(name).data);
    }
  });

  it.each([
    ['wordVectorLoss requires a teacher that is one model, but it has 2 members', [implicitModel, overtModel]],
    ['wordVectorLoss requires a teacher', undefined],
  ])('rejects a recipe: %s', async (message, teacher) => {
    await expect(runStage({ ...student, teacher })).rejects.toThrow(message);
  });
});

describe('a corpus that marks only people', () => {
  const isThing = ({ start, end }) => end - start === 2;
  const people = { name: 'people', train: filterMentions(createTinyCorpus(24, 3), (mention) => !isThing(mention)) };
  const full = { name: 'full', train: createTinyCorpus(6), scheme: 'full' };
  const stories = createTinyCorpus(8, 4);

  it('with selection does not contradict a smaller full corpus, as it does when declared full', async () => {
    const thingCount = stories
      .flatMap(({ clusters }) => clusters.flatMap(({ mentions }) => mentions))
      .filter(isThing).length;
    const { model: selected } = await runStage({
      corpora: [full, { ...people, scheme: 'partial' }],
      partialAnnotation: 'selection',
    });
    const { model: naive } = await runStage({ corpora: [full, { ...people, scheme: 'full' }] });
    expect(await computeF1(selected, stories)).toBeGreaterThan(0.9);
    expect(await countMentions(naive, stories, isThing)).toBeLessThan(thingCount / 2);
    expect([...selected.weights.keys()].sort()).toEqual([...naive.weights.keys()].sort());
  });

  it('with selection gives negative examples for its own vocabulary, which masking does not', async () => {
    const verbs = { slept: 'x', left: 'y', saw: 'z', took: 'w', sold: 'v' };
    const replaceVerbs = (document) => ({
      ...document,
      words: document.words.map((word) => ({ ...word, text: verbs[word.text] ?? word.text })),
    });
    const corpora = [full, { ...people, train: people.train.map(replaceVerbs), scheme: 'partial' }];
    const computePrecision = async (partialAnnotation) => {
      const { model } = await runStage({ corpora, partialAnnotation, epochs: 5 });
      return (await evaluate(model, stories.map(replaceVerbs))).mentions.precision;
    };
    expect(await computePrecision('selection')).toBeGreaterThan(0.99);
    expect(await computePrecision('mask')).toBeLessThan(0.9);
  });
});

it('resumes a run with every option to the same bytes', async () => {
  const changes = {
    architecture,
    corpora: [
      { ...implicitCorpus, share: 1 },
      { name: 'stories', train: createTinyCorpus(8), scheme: 'partial', share: 2, genderSwap: 0.5 },
    ],
    partialAnnotation: 'selection',
    sampling: { words: 150 },
    lowercase: 0.2,
    epochs: 2,
  };
  const [uninterrupted, resumed] = [createTempDirectory(), createTempDirectory()];
  const { epochs } = await runStage(changes, { out: uninterrupted });
  for (const stepCount of [3, 8]) {
    const options = { out: resumed, checkpointSeconds: 0, onStep: interruptAfter(stepCount) };
    await expect(runStage(changes, options)).rejects.toThrow('interrupted');
  }
  await expect(runStage({ ...changes, lowercase: 0.1 }, { out: resumed })).rejects.toThrow('other settings');
  expect((await runStage(changes, { out: resumed })).epochs).toEqual(epochs);
  const [expected, actual] = [uninterrupted, resumed].map((out) => readFileSync(join(out, 'weights.safetensors')));
  expect(actual.equals(expected)).toBe(true);
});

it('the multilingual recipe is valid, and reads no test data', async () => {
  vi.stubEnv('COREF_DATA', createTempDirectory());
  const { corpora } = await readRecipe(
    fileURLToPath(new URL('../../../tools/recipes/multilingual.json', import.meta.url)),
  );
  expect(corpora).toHaveLength(28);
  for (const { name, train: files, dev = [], genderSwap } of corpora) {
    expect([...files, ...dev].every((file) => /\.(train|dev)\.jsonl\.gz$/.test(file))).toBe(true);
    expect(genderSwap !== undefined).toBe(name.startsWith('en-'));
  }
});
