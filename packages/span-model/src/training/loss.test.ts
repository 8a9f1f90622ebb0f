import { compareSpans, documentFromWords, createLruCache, getSpanKey } from '@coref/core';
import { ANY, compile, constant, input } from '@coref/graph';
import { describe, expect, it, vi } from 'vitest';
import { createNoisyModel } from '#testing/models/noisy-model';
import { getCellSpan, getSlotCount, stepFeeds, stepLoss } from '../index.js';
import { declareOnce } from '../internal.js';
import { buildDistillationLoss, createTeacherFeeds, toDistillationExample } from './index.js';

const model = await createNoisyModel({ implicitKinds: ['zero', 'attached'] });
const { architecture } = model.manifest;
const WORD_COUNT = 8;
const document = {
  ...documentFromWords('story', [
    ['Ada', 'took', 'the', 'boat', '.'],
    ['sold', 'lamp', '.'],
  ]),
  clusters: [
    {
      mentions: [
        { start: 0, end: 1 },
        { start: 5, end: 6, kind: 'zero' },
        { start: 6, end: 7, kind: 'attached' },
      ],
    },
    { mentions: [{ start: 2, end: 4 }] },
  ],
};
const windows = model.encoder.splitIntoWindows(document);
const markedKeys = document.clusters.flatMap(({ mentions }) => mentions.map(getSpanKey));
const slotCount = getSlotCount(architecture);
const toSpan = (cell) => getCellSpan(architecture, Math.floor(cell / slotCount), cell % slotCount);
const candidates = Array.from({ length: WORD_COUNT * slotCount }, (_, cell) => toSpan(cell)).filter(
  ({ start, end }) => end <= (start < 5 ? 5 : WORD_COUNT),
);
const logits = await model.open(document, createLruCache()).mentionScores(candidates);
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
const sumValues = (values) => values.reduce((total, value) => total + value, 0);

/** Runs a loss once, with `trainingWeights` for the weights that the model does not have. */
async function runLoss(lossFunction, example, { settings, trainingWeights = {}, teacher } = {}) {
  const declare = declareOnce(({ name, shape }) =>
    constant(trainingWeights[name] ?? model.weights.get(name).data, shape),
  );
  const allSettings = { dropout: { encoder: 0, heads: 0 }, detection: 'all', keepGold: true, ...settings };
  const manifest = { ...model.manifest, decoding: { ...model.manifest.decoding, antecedents: null } };
  const outputs = lossFunction(manifest, model.encoder, declare, input('states', 'float', [ANY, 32]), allSettings);
  const feeds = stepFeeds(teacher ? toDistillationExample(example, teacher) : example, architecture, 1, true);
  const student = { ...architecture, entities: feeds.entities, spansPerWord: 1 };
  const program = await compile(outputs, { fuse: false, threads: 1 });
  return program.run({
    ...feeds,
    ...(teacher && (await createTeacherFeeds(teacher, example, student, createLruCache()))),
    states: await model.computeFrozenStates(windows[0].ids),
  });
}

/** The cross-entropy per word of the marks, from inference's logits. */
function computeDetectionLoss(isSupervised, getSelectionProbability = () => 1) {
  const losses = candidates.map((span, index) => {
    const probability = sigmoid(logits[index]) * getSelectionProbability(span);
    return isSupervised(span) ? -Math.log(markedKeys.includes(getSpanKey(span)) ? probability : 1 - probability) : 0;
  });
  return sumValues(losses) / WORD_COUNT;
}

describe('the detection loss', () => {
  it.each([
    ['every kind that the document marks', {}, () => true],
    ['overt spans alone', { supervises: ['overt', 'links'] }, ({ kind }) => !kind],
    ['attached pronouns alone', { supervises: ['attached'] }, ({ kind }) => kind === 'attached'],
    [
      'implicit cells and marked spans',
      { marksOnly: true },
      (span) => span.kind || markedKeys.includes(getSpanKey(span)),
    ],
  ])('covers %s', async (_, changes, isSupervised) => {
    const { detection } = await runLoss(stepLoss, { document, windows, ...changes });
    expect(detection[0]).toBeCloseTo(computeDetectionLoss(isSupervised), 4);
  });

  it('leaves out ignored cells, marked or not', async () => {
    const ignored = [document.clusters[1].mentions[0], { start: 1, end: 2, kind: 'zero' }];
    const { detection, kept } = await runLoss(stepLoss, { document: { ...document, ignored }, windows });
    const isSupervised = (span) => !ignored.map(getSpanKey).includes(getSpanKey(span));
    expect(detection[0]).toBeCloseTo(computeDetectionLoss(isSupervised), 4);
    expect([...kept].map(toSpan).every(isSupervised)).toBe(true);
  });

  it.each([
    [undefined, 1],
    [0, sigmoid(3)],
    [1, sigmoid(-1)],
  ])('with selectorIndex %s multiplies the probability of overt spans by %d', async (selectorIndex, probability) => {
    const trainingWeights = {
      'training.selection.weight': new Float32Array(2 * 32),
      'training.selection.bias': Float32Array.of(3, -1),
    };
    const example = { document, windows, selectorIndex };
    const { detection } = await runLoss(stepLoss, example, { settings: { selectorCount: 2 }, trainingWeights });
    const expected = computeDetectionLoss(
      () => true,
      ({ kind }) => (kind ? 1 : probability),
    );
    expect(detection[0]).toBeCloseTo(expected, 4);
  });

  it('is divided by lossDivisor instead of the word count', async () => {
    const { detection } = await runLoss(stepLoss, { document, windows, lossDivisor: 4 * WORD_COUNT });
    expect(detection[0]).toBeCloseTo(computeDetectionLoss(() => true) / 4, 4);
  });
});

describe('the antecedent loss', () => {
  it.each([
    ['every kept span', {}, () => true],
    ['marked spans alone', { linksMarkedOnly: true }, (span) => markedKeys.includes(getSpanKey(span))],
    ['no span without links', { supervises: ['overt', 'zero', 'attached'] }, () => false],
    ['marked mentions of unsupervised kinds too', { supervises: ['attached', 'links'] }, () => true],
  ])('covers %s, with the scores of inference', async (_, changes, isSupervised) => {
    const { cluster, kept } = await runLoss(stepLoss, { document, windows, ...changes });
    const spans = [...kept].map(toSpan).sort(compareSpans);
    expect(spans.map(getSpanKey)).toEqual(expect.arrayContaining(markedKeys));

    const scorer = model.open(document, createLruCache());
    await scorer.hold(spans, spans.length);
    const scores = await scorer.pairScores(new Int32Array(spans.length ** 2).map((_, index) => index % spans.length));
    const isAda = (span) => markedKeys.slice(0, 3).includes(getSpanKey(span));
    const losses = spans.map((span, row) => {
      const odds = spans.slice(0, row).map((_, column) => Math.exp(scores[row * spans.length + column]));
      const goldOdds = sumValues(odds.filter((_, column) => isAda(span) && isAda(spans[column])));
      return isSupervised(span) ? -Math.log((goldOdds || 1) / (1 + sumValues(odds))) : 0;
    });
    expect(cluster[0]).toBeCloseTo(sumValues(losses) / WORD_COUNT, 3);
  });
});

describe('the distillation loss', () => {
  const createTeacher = (changes) => ({ decoding: model.decoding, open: vi.fn(model.open.bind(model)), ...changes });

  it.each([[[]], [['zero']], [['zero', 'attached']]])('covers the implicit kinds %j of its teacher', async (kinds) => {
    const teacher = createTeacher({ decoding: { ...model.decoding, implicitKinds: kinds } });
    const { detection } = await runLoss(buildDistillationLoss, { document, windows }, { teacher });
    const entropies = candidates.map(({ kind }, index) => {
      const probability = sigmoid(logits[index]);
      const entropy = -probability * Math.log(probability) - (1 - probability) * Math.log(1 - probability);
      return !kind || kinds.includes(kind) ? entropy : 0;
    });
    expect(detection[0]).toBeCloseTo(sumValues(entropies) / WORD_COUNT, 4);
  });

  it('adds the weighted mean squared error of word vectors, except for augmented text', async () => {
    const teacher = createTeacher({
      wordVectors: { size: 3, compute: async () => new Float32Array(WORD_COUNT * 3).fill(5) },
    });
    const trainingWeights = {
      'training.wordProjection.weight': new Float32Array(3 * 32),
      'training.wordProjection.bias': Float32Array.of(1, 2, 3),
    };
    const computeLoss = async (example, wordRegression) =>
      (await runLoss(buildDistillationLoss, example, { teacher, trainingWeights, settings: { wordRegression } }))
        .loss[0];
    const withoutRegression = await computeLoss({ document, windows });
    const regression = { size: 3, weight: 0.5 };
    expect((await computeLoss({ document, windows }, regression)) - withoutRegression).toBeCloseTo(29 / 6, 3);

    const original = { ...document };
    expect(await computeLoss({ document, windows, original }, regression)).toBeCloseTo(withoutRegression, 5);
    expect(teacher.open.mock.lastCall[0]).toBe(original);
  });
});
