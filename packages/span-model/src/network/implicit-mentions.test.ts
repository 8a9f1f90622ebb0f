import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareSpans, decode, createLruCache } from '@coref/core';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { createNoisyModel } from '#testing/models/noisy-model';
import { createTempDirectory, createTinyCorpus } from '#testing/tiny';
import { createAttributeExtractor, stringKeys } from '../span-attributes.js';
import { getCellSpan, getSlot, getSlotCount, loadModel, saveModel, SpanModel } from '../index.js';

const KINDS = ['zero', 'attached'];
const [document] = createTinyCorpus(1);
const sum = (values) => values.reduce((a, b) => a + b);

it('numbers cells in document order, and getCellSpan inverts getSlot', () => {
  const layouts = fc.record({
    maxSpanWidth: fc.integer({ min: 1, max: 6 }),
    implicitKinds: fc.shuffledSubarray(KINDS),
  });
  const property = fc.property(layouts, (layout) => {
    const slots = [...Array(getSlotCount(layout)).keys()];
    const spans = slots.map((slot) => getCellSpan(layout, 3, slot));
    expect(spans.map((span) => getSlot(layout, span))).toEqual(slots);
    expect(spans.toSorted(compareSpans)).toEqual(spans);
    expect(getSlot(layout, { start: 0, end: layout.maxSpanWidth + 1 })).toBe(-1);
  });
  fc.assert(property, { seed: 1 });
});

it.each([
  [KINDS, 32],
  [['attached'], null],
])('computes %j as linear maps of the host word, with spanSize %s', async (implicitKinds, spanSize) => {
  const model = await createNoisyModel({ implicitKinds, spanSize });
  const hostWord = [...(await model.embedWindow(model.encoder.splitIntoWindows(document)[0])).subarray(2 * 32, 3 * 32)];
  const getWeight = (name) => [...model.weights.get(name).data];
  const applyLinear = (name) =>
    getWeight(`${name}.bias`).map(
      (bias, row) => bias + sum(hostWord.map((x, i) => x * getWeight(`${name}.weight`)[row * 32 + i])),
    );
  const normalizeVector = (vector) => {
    const centered = vector.map((x) => x - sum(vector) / vector.length);
    const deviation = Math.sqrt(sum(centered.map((x) => x * x)) / vector.length + 1e-5);
    return centered.map(
      (x, i) => (x / deviation) * getWeight('spans.norm.weight')[i] + getWeight('spans.norm.bias')[i],
    );
  };
  const toCloseMatchers = (values) => values.map((x) => expect.closeTo(x, 4));

  const run = vi.spyOn(model, 'runStage');
  for (const kind of implicitKinds) {
    const [scorer, span] = [model.open(document, createLruCache()), { start: 2, end: 3, kind }];
    expect([...(await scorer.mentionScores([span]))]).toEqual(toCloseMatchers(applyLinear(`implicit.${kind}.score`)));
    await scorer.hold([span], 1);
    const projected = applyLinear(`implicit.${kind}.projection`);
    expect([...(await run.mock.results.at(-1).value)]).toEqual(
      toCloseMatchers(spanSize ? normalizeVector(projected) : projected),
    );
  }
});

it("refines with span 0 once, however often an abstaining member's row is padded with it", async () => {
  const model = await createNoisyModel({ refine: true });
  const spans = [0, 1, 2, 3].map((start) => ({ start, end: start + 1 }));
  const scoreLastSpan = async (antecedents) => {
    const scorer = model.open(document, createLruCache());
    await scorer.hold(spans.slice(0, 3), 3);
    await scorer.hold(spans, 1);
    return [...(await scorer.pairScores(Int32Array.from(antecedents)))].slice(0, 2);
  };
  expect(await scoreLastSpan([2, 0, 0])).toEqual((await scoreLastSpan([2, 0])).map((x) => expect.closeTo(x, 5)));
});

it('gives an implicit mention no string features', () => {
  const attributes = createAttributeExtractor(
    document,
    [],
  )([
    { start: 0, end: 1 },
    { start: 0, end: 1, kind: 'zero' },
  ]);
  expect(attributes.lastWord[0]).toBeGreaterThan(0);
  expect(stringKeys.map((key) => attributes[key][1])).toEqual([0, 0, 0, 0, 0]);
});

it('decodes with implicitKinds: [] as the same model without those weights', async () => {
  const model = await createNoisyModel({ implicitKinds: KINDS });
  const kinds = (await decode(model, document)).flatMap(({ mentions }) => mentions.map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set([undefined, ...KINDS]));
  const overtModel = new SpanModel(
    { ...model.manifest, architecture: { ...model.manifest.architecture, implicitKinds: [] } },
    new Map([...model.weights].filter(([name]) => !name.startsWith('implicit.'))),
    model.encoder,
  );
  expect(await decode(model, document, { implicitKinds: [] })).toEqual(await decode(overtModel, document));
});

it('requires implicitKinds in format 2, and reads format 1 as having none', async () => {
  const [model, directory] = [await createNoisyModel(), createTempDirectory()];
  await saveModel(model, directory);
  const path = join(directory, 'model.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  delete manifest.architecture.implicitKinds;
  writeFileSync(path, JSON.stringify(manifest));
  await expect(loadModel(directory)).rejects.toThrow('architecture.implicitKinds');
  writeFileSync(path, JSON.stringify({ ...manifest, format: 1 }));
  const loaded = await loadModel(directory, { threads: 1 });
  expect(await decode(loaded, document)).toEqual(await decode(model, document));
  await saveModel(loaded, directory);
  expect((await loadModel(directory)).manifest).toEqual(model.manifest);
});
