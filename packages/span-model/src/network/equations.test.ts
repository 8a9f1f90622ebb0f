import { compareSpans, decode, Random, createLruCache } from '@coref/core';
import { splitIntoBlocks, listCandidates, pruneCandidates } from '@coref/core/internal';
import { Encoder } from '@coref/encoder';
import { ANY, compile, constant, gradients, input } from '@coref/graph';
import { describe, expect, it } from 'vitest';
import { tinyArchitecture, createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { createModel, SpanModel, stepFeeds, stepLoss } from '../index.js';
import { architectureSchema, declareOnce } from '../internal.js';
import { padWindows } from '../training/token-layout.js';
import { getDistanceBucket } from './pair-features.js';

const encoder = await Encoder.load(createTinyEncoder());
const [document] = createTinyCorpus(1, 3, 8);
const candidates = listCandidates([...splitIntoBlocks(document, 400)][0], 4);
const paper = {
  tuning: { method: 'layers', layers: 0 },
  windowTokens: 24,
  standardize: false,
  boundaryRank: 0,
  spanSize: null,
  mentionLayers: [8, 6],
  pairLayers: [8, 6],
  pairFeatures: ['distance'],
  pairTerms: [],
};

/** A model with noise in every weight, so that omitting any weight changes the output. */
async function createNoisyModel(architecture, decoding = {}) {
  const { manifest, weights } = await createModel(encoder, {
    architecture: architectureSchema.parse({ ...tinyArchitecture, ...architecture }),
    decoding: {
      pruning: 'positive',
      spansPerWord: 0.5,
      antecedents: null,
      link: 'antecedent',
      singletons: true,
      ...decoding,
    },
    seed: 0,
    sample: [document],
  });
  const random = new Random(4);
  const noisy = new Map(
    [...weights].map(([name, { data, shape }]) => [
      name,
      { shape, data: data.map((x) => x + 0.1 * random.nextNormal()) },
    ]),
  );
  noisy.get('mentions.score.bias').data.fill(0);
  return new SpanModel(manifest, noisy, encoder);
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const dot = (a, b) => sum(a.map((x, i) => x * b[i]));
const softmax = (scores) => scores.map((score) => Math.exp(score) / sum(scores.map(Math.exp)));
const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const computeWeightedSum = (vectors, weights) =>
  vectors[0].map((_, i) =>
    dot(
      weights,
      vectors.map((vector) => vector[i]),
    ),
  );
const expectClose = (actual, expected, digits = 3) => {
  expect(actual).toHaveLength(expected.length);
  expected.forEach((value, i) => expect(actual[i]).toBeCloseTo(value, digits));
};

/** Section 2.1 of Lai and Ji, span by span and pair by pair, with each first layer as one matrix. */
async function createReference({ weights }) {
  const splitRows = ({ data, shape }) =>
    Array.from({ length: shape[0] }, (_, i) => [...data.subarray(i * shape[1], (i + 1) * shape[1])]);
  const getMatrix = (name) => splitRows(weights.get(name));
  const applyLayer = (parts, bias, x) =>
    [...weights.get(bias).data].map(
      (b, row) =>
        b +
        dot(
          parts.flatMap((part) => getMatrix(`${part}.weight`)[row]),
          x,
        ),
    );
  const relu = (x) => x.map((value) => Math.max(value, 0));
  const applyFfnn = (name, parts, x) => {
    const first = relu(
      applyLayer(
        parts.map((part) => `${name}.0.${part}`),
        `${name}.0.${parts[0]}.bias`,
        x,
      ),
    );
    return applyLayer(
      [`${name}.score`],
      `${name}.score.bias`,
      relu(applyLayer([`${name}.1`], `${name}.1.bias`, first)),
    )[0];
  };

  const x = [];
  for (const { ids, first } of encoder.splitIntoWindows(document, 24)) {
    const states = splitRows({ data: await encoder.computeHiddenStates(ids), shape: [ids.length, 32] });
    x.push(...Array.from(first, (token) => states[token]));
  }
  const g = ({ start, end }) => {
    const inside = x.slice(start, end);
    const attended = computeWeightedSum(
      inside,
      softmax(inside.map((word) => dot(word, getMatrix('spans.attention.weight')[0]))),
    );
    return [...x[start], ...x[end - 1], ...attended, ...getMatrix('spans.widths')[end - start - 1]];
  };
  return {
    g,
    applyLayer,
    mention: (span) => applyFfnn('mentions', ['start', 'end', 'attended', 'width'], g(span)),
    pair(i, j, gi = g(i), gj = g(j)) {
      const distance = getMatrix('features.distance')[getDistanceBucket(i.start - j.start, 512)];
      return applyFfnn(
        'pairs',
        ['anaphor', 'antecedent', 'product', 'features'],
        [...gi, ...gj, ...gi.map((value, k) => value * gj[k]), ...distance],
      );
    },
  };
}

/** The pair logits of each span with all earlier ones, scored in blocks that end at `blockEnds`. */
async function scoreAllPairs(model, spans, blockEnds = [spans.length]) {
  const handle = model.open(document, createLruCache());
  const rows = [];
  for (const end of blockEnds) {
    const [count, width] = [end - rows.length, end - 1];
    await handle.hold(spans.slice(0, end), count);
    const scores = await handle.pairScores(
      new Int32Array(count * width).map((_, i) => (i % width < rows.length + Math.floor(i / width) ? i % width : 0)),
    );
    for (let i = 0; i < count; i++) rows.push([...scores.subarray(i * width, i * width + rows.length)]);
  }
  return rows;
}

/** Compiles the loss with the model's weights as constants, except `variable`. */
async function compileLoss(model, settings, variable) {
  const tensors = new Map();
  const declare = declareOnce(({ name, shape }) =>
    tensors
      .set(name, name === variable ? input(name, 'float', shape) : constant(model.weights.get(name).data, shape))
      .get(name),
  );
  const outputs = stepLoss(model.manifest, encoder, declare, input('states', 'float', [ANY, 32]), {
    dropout: { encoder: 0, heads: 0 },
    ...settings,
  });
  if (variable) outputs.gradient = gradients(outputs.loss, [tensors.get(variable)])[0];
  const step = { document, windows: encoder.splitIntoWindows(document, 24) };
  const states = new Float32Array(step.windows.length * padWindows(step.windows).sequenceLength * 32);
  for (const [i, { ids }] of step.windows.entries())
    states.set(await model.computeFrozenStates(ids), i * padWindows(step.windows).sequenceLength * 32);
  const feeds = {
    ...stepFeeds(step, model.manifest.architecture, model.decoding.spansPerWord, settings.keepGold),
    states,
  };
  const program = await compile(outputs, { fuse: false });
  return (more) => program.run({ ...feeds, ...more });
}

const getSpanOfCell = (cell) => ({ start: cell >> 2, end: (cell >> 2) + (cell % 4) + 1 });
const findClusterIndex = (span) =>
  document.clusters.findIndex(({ mentions }) => mentions.some((mention) => compareSpans(mention, span) === 0));
const sampledSpans = candidates.filter((_, i) => i % 9 === 0);

describe('the factorized first layers', () => {
  it('compute Equations 1 to 3', async () => {
    const model = await createNoisyModel(paper);
    const reference = await createReference(model);
    expectClose(
      await model.open(document, createLruCache()).mentionScores(candidates),
      candidates.map(reference.mention),
    );
    const expected = sampledSpans.flatMap((i, n) => sampledSpans.slice(0, n).map((j) => reference.pair(i, j)));
    expectClose((await scoreAllPairs(model, sampledSpans, [4, sampledSpans.length])).flat(), expected);
  });

  it("compute Min's score, with mention terms and one refinement, across blocks", async () => {
    const model = await createNoisyModel({ ...paper, pairTerms: ['mentions'], refine: true });
    const { g, applyLayer, mention, pair } = await createReference(model);
    const score = (i, j, ...vectors) => mention(i) + mention(j) + pair(i, j, ...vectors);
    const refined = sampledSpans.map((i, n) => {
      const before = sampledSpans.slice(0, n);
      const expected = computeWeightedSum([i, ...before].map(g), softmax([0, ...before.map((j) => score(i, j))]));
      const gate = applyLayer(['pairs.gate'], 'pairs.gate.bias', [...g(i), ...expected]).map(sigmoid);
      return g(i).map((own, k) => gate[k] * expected[k] + (1 - gate[k]) * own);
    });
    const expected = sampledSpans.flatMap((i, n) =>
      sampledSpans.slice(0, n).map((j, m) => score(i, j, refined[n], refined[m])),
    );
    expectClose((await scoreAllPairs(model, sampledSpans, [3, 7, sampledSpans.length])).flat(), expected);
  });
});

describe.each([
  ['the paper', paper],
  ['the defaults', { windowTokens: 24, readLayers: [1, 2] }],
  ['Min', { ...paper, tuning: { method: 'all' }, pairTerms: ['mentions', 'coarse'], refine: true, genres: ['story'] }],
])('a training step with the architecture of %s', (_, architecture) => {
  it.each(['positive', 'top'])(
    "prunes as the decoder does (%s), and its loss is Equation 4 of inference's scores",
    async (pruning) => {
      const model = await createNoisyModel(architecture, { pruning, spansPerWord: 0.4 });
      const step = await (await compileLoss(model, { detection: 'kept', keepGold: false }))();
      const scores = await model.open(document, createLruCache()).mentionScores(candidates);
      const kept = pruneCandidates(scores, document.words.length, model.decoding);
      expect(kept.length).toBeGreaterThan(3);
      expect([...step.kept].filter((_, i) => step.keptMask[i]).map(getSpanOfCell)).toEqual(
        kept.map((i) => candidates[i]),
      );

      const detection = kept.map(
        (i) => -Math.log(sigmoid(findClusterIndex(candidates[i]) >= 0 ? scores[i] : -scores[i])),
      );
      const spans = kept.map((i) => candidates[i]).sort(compareSpans);
      const cluster = (await scoreAllPairs(model, spans)).map((row, i) => {
        const [dummy, ...others] = softmax([0, ...row]);
        const gold = others.filter(
          (_, j) => findClusterIndex(spans[i]) >= 0 && findClusterIndex(spans[i]) === findClusterIndex(spans[j]),
        );
        return -Math.log(gold.length > 0 ? sum(gold) : dummy);
      });
      expectClose([step.detection[0], step.cluster[0]], [sum(detection) / kept.length, sum(cluster)], 2);
    },
  );
});

describe('the default loss', () => {
  it('covers every candidate, and keeps each gold mention and a gold antecedent even with K = 1', async () => {
    const model = await createNoisyModel({ windowTokens: 24 }, { antecedents: 1, spansPerWord: 0.1 });
    const scores = await model.open(document, createLruCache()).mentionScores(candidates);
    const errors = candidates.map(
      (span, i) => -Math.log(sigmoid(findClusterIndex(span) >= 0 ? scores[i] : -scores[i])),
    );
    const run = await compileLoss(model, { detection: 'all', keepGold: true }, 'pairs.score.bias');
    const step = await run({ 'pairs.score.bias': Float32Array.of(-100) });
    expect(step.detection[0]).toBeCloseTo(sum(errors) / document.words.length, 3);
    const mentions = document.clusters.flatMap((cluster) => cluster.mentions).sort(compareSpans);
    expect([...step.kept].map(getSpanOfCell).sort(compareSpans)).toEqual(mentions);
    // With every pair logit near -100, each anaphor with a kept antecedent contributes -1 to the bias gradient.
    expect(step.gradient[0] * document.words.length).toBeCloseTo(document.clusters.length - mentions.length, 3);
  });

  it('has a gradient in the LoRA weights that matches finite differences', async () => {
    const name = 'encoder.layer.1.attention.self.value.up';
    const model = await createNoisyModel({ windowTokens: 24 }, { spansPerWord: 0.1 });
    const run = await compileLoss(model, { detection: 'all', keepGold: true }, name);
    const { data } = model.weights.get(name);
    const { gradient } = await run({ [name]: data });
    const norm = Math.hypot(...gradient);
    const computeLossAt = async (distance) =>
      (await run({ [name]: data.map((x, i) => x + (distance * gradient[i]) / norm) })).loss[0];
    expect(((await computeLossAt(5e-3)) - (await computeLossAt(-5e-3))) / 1e-2 / norm).toBeCloseTo(1, 1);
  });
});

it('runs shared frozen layers once for all models that share a cache', async () => {
  const inner = createLruCache();
  let computed = 0;
  const cache = { get: (key, compute) => inner.get(key, () => (computed++, compute())) };
  for (const spanSize of [8, 16])
    await decode(await createNoisyModel({ windowTokens: 24, spanSize }), document, { cache });
  expect(computed).toBe(encoder.splitIntoWindows(document, 24).length);
});
