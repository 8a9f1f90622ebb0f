/** Tests the graphs and batches that are built for CUDA. They run on CPU kernels unless `COREF_CUDA` is set. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@coref/cli';
import { MAX_PADDED_BATCH_TOKENS, createWindowBatcher } from '@coref/encoder/internal';
import { compile, input, matMul } from '@coref/graph';
import { predict } from '@coref/metrics';
import { compareDevices } from '@coref/resolver';
import { loadModel } from '@coref/span-model';
import { train } from '@coref/train';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { emulateCuda } from '#testing/models/emulate-cuda';
import { recordRuns } from '#testing/models/wrap-sessions';
import {
  createTempDirectory,
  tinyArchitecture,
  createTinyCorpus,
  createTinyEncoder,
  createTinyStage,
} from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';

const onGpu = Boolean(process.env.COREF_CUDA);
if (!onGpu) await emulateCuda();
const runs = await recordRuns();

const modelDirectory = await trainTinyModel();
const documents = [1, 3, 40, 2, 9].flatMap((sentences) => createTinyCorpus(2, sentences, sentences));
const listSpans = ({ clusters }) => clusters.map(({ mentions }) => mentions.map(({ start, end }) => [start, end]));
const listConfidences = (all) =>
  all.flatMap(({ clusters }) => clusters.flatMap(({ mentions }) => mentions.map((m) => m.confidence)));

it.each([
  ['float32', false, 4],
  ['float16', undefined, 2],
  ['float16', true, 2],
])('in %s (int8: %s), batched results equal unbatched CPU results', async (precision, int8, digits) => {
  const expected = await predict(await loadModel(modelDirectory, { device: 'cpu', threads: 1 }), documents);
  const model = await loadModel(modelDirectory, { device: 'cuda', threads: 1, int8 });
  runs.length = 0;
  const actual = await predict(model, documents);
  expect(model.precision).toBe(precision);
  expect(actual.map(listSpans)).toEqual(expected.map(listSpans));
  expect(listConfidences(actual)).toEqual(listConfidences(expected).map((x) => expect.closeTo(x, digits)));
  expect(runs).toHaveLength(2);
});

// Only a GPU has TF32, so this could not fail on the CPU's kernels.
it.runIf(onGpu)('multiplies float32 matrices without TF32 rounding', async () => {
  const size = 256;
  const [a, b] = ['a', 'b'].map((name) => input(name, 'float', [size, size]));
  const values = new Float32Array(size * size).map((_, i) => 1 + i * 2 ** -23);
  const identity = values.map((_, i) => Number(i % (size + 1) === 0));
  const program = await compile({ product: matMul(a, b) }, { device: 'cuda' });
  const { product } = await program.run({ a: values, b: identity });
  expect(product.filter((x, i) => x !== values[i])).toHaveLength(0);
});

it.each([
  [{ method: 'adapters', layers: 1, rank: 4 }, false, 3],
  [{ method: 'layers', layers: 1 }, false, 3],
  [{ method: 'all' }, false, 3],
  [{ method: 'adapters', layers: 1, rank: 4 }, undefined, 1],
])('training %j (int8: %s) has the same losses as on the CPU', async (tuning, int8, digits) => {
  const stage = createTinyStage(createTinyEncoder(), {
    architecture: { ...tinyArchitecture, tuning },
    int8,
    epochs: 1,
  });
  const losses = { cpu: [], cuda: [] };
  for (const device of ['cpu', 'cuda']) {
    const onStep = ({ loss }) => losses[device].push(loss.detection, loss.cluster);
    await train(stage, { out: createTempDirectory(), device, threads: 1, onStep });
  }
  expect(losses.cpu.length).toBeGreaterThan(40);
  expect(losses.cuda).toEqual(losses.cpu.map((x) => expect.closeTo(x, digits)));
});

it('batches windows longest first, within the limit, and returns results in request order', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.integer({ min: 3, max: 512 }), { maxLength: 200, size: 'max' }), async (lengths) => {
      const runs = [];
      const load = createWindowBatcher(async (batch) => {
        runs.push(batch.map(({ ids }) => ids.length));
        return batch.map(({ index }) => index);
      });
      const results = await Promise.all(lengths.map((length, index) => load({ ids: new Int32Array(length), index })));
      expect(results).toEqual([...lengths.keys()]);
      expect(runs.flat()).toEqual(lengths.toSorted((a, b) => b - a));
      for (const batch of runs) expect(batch[0] * batch.length).toBeLessThanOrEqual(MAX_PADDED_BATCH_TOKENS);
    }),
    { seed: 1, numRuns: 30 },
  ));

it('resolves the documents of a file in one batch and in order, despite an invalid line', async () => {
  const [source, ...outputs] = ['in', 'cpu', 'cuda'].map((name) => join(createTempDirectory(), `${name}.jsonl`));
  const lines = documents.map(({ id, text }) => JSON.stringify({ id, text }));
  writeFileSync(source, lines.toSpliced(4, 0, '{"text": 1}').join('\n'));
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  runs.length = 0;
  for (const [i, device] of ['cpu', 'cuda'].entries())
    expect(await run(['resolve', source, '--model', modelDirectory, '--device', device, '--out', outputs[i]])).toBe(1);
  stderr.mockRestore();
  const [cpu, cuda] = outputs.map((path) => readFileSync(path, 'utf8').replace(/onfidence":[\d.]+/g, ''));
  expect(cuda).toBe(cpu);
  expect(runs.filter(({ inputNames }) => inputNames.includes('ids')).length).toBeLessThan(documents.length / 2);
});

it('compares the devices, and names the nodes that ran on the CPU', async () => {
  const { differences, fallbacks, wordsPerSecond } = await compareDevices({ model: modelDirectory, threads: 1 });
  for (const difference of Object.values(differences)) expect(difference).toSatisfy((x) => x > 0 && x < 0.1);
  if (onGpu) expect(['Cast', 'Concat', 'Reshape', 'Sub']).toEqual(expect.arrayContaining(Object.keys(fallbacks)));
  else expect(fallbacks.Softmax).toBeGreaterThan(1);
  expect(Math.min(wordsPerSecond.cpu, wordsPerSecond.cuda)).toBeGreaterThan(0);
});

it('doctor prints the device comparison', async () => {
  const printed = [];
  const stdout = vi.spyOn(process.stdout, 'write').mockImplementation((text, ...rest) => {
    printed.push(text);
    rest.find((each) => typeof each === 'function')?.();
    return true;
  });
  const status = await run(['doctor', '--model', modelDirectory]).finally(() => stdout.mockRestore());
  expect(status).toBe(0);
  expect(printed.join('')).toMatch(
    /CUDA scores .* 0\.0\d\d for mentions.*\nOn the CPU .*\d Concat.*\nWords a second \d+ on CUDA/,
  );
  if (!onGpu) expect(printed.join('')).toMatch(/\nOn the CPU .*\d Softmax/);
});
