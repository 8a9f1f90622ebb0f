import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { documentFromWords } from '@coref/core';
import type { Document } from '@coref/core';
import type { Values } from '@coref/graph';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { shareSessions } from '#testing/models/wrap-sessions';
import {
  createConflictingEncoder,
  createTempDirectory,
  tinyArchitecture,
  createTinyCorpus,
  createTinyEncoder,
  createTinyStage,
} from '#testing/tiny';
import { readCheckpoint, writeCheckpoint } from './checkpoint/checkpoint-file.js';
import { loadCorpus } from './data/load-corpus.js';
import { createDiskCache } from './checkpoint/disk-cache.js';
import { computeFingerprint } from './checkpoint/fingerprint.js';
import { initializeModel } from './loop/initialize-model.js';
import { copyShippedTeachers, verifyTeacherCopies } from './resume/teacher-copies.js';
import { parseStage } from './recipe/stage-schema.js';
import type { CorpusInput, StageInput } from './recipe/stage-schema.js';
import { filterMentions, interruptAfter } from '#testing/models/training';
import { readRecipe, runExperiment, train, trainOnce } from './index.js';

await shareSessions();

const encoder = createTinyEncoder();
const createStage = (corpus: Partial<CorpusInput>, changes: Partial<StageInput> = {}): StageInput =>
  createTinyStage(encoder, {
    epochs: 1,
    corpora: [{ name: 'stories', train: createTinyCorpus(4), ...corpus }],
    ...changes,
  });
const createOptions = () => ({ out: createTempDirectory(), threads: 1, onStep: vi.fn() });

function flipByte(path: string, offset: number): void {
  const bytes = readFileSync(path);
  bytes[(offset + bytes.length) % bytes.length] ^= 1;
  writeFileSync(path, bytes);
}

describe('genres', () => {
  const createGenreStage = (prefix: string) =>
    createStage(
      { train: createTinyCorpus(4).map((document) => ({ ...document, id: prefix + document.id })) },
      { architecture: { ...tinyArchitecture, genres: ['nw/', 'bc/'] } },
    );

  it('decide whether a saved run is reused, and the rest of an id does not', async () => {
    const options = createOptions();
    const { folder } = await trainOnce(createGenreStage('nw/'), options);
    expect((await trainOnce(createGenreStage('nw/renamed-'), options)).folder).toBe(folder);
    expect((await trainOnce(createGenreStage('bc/'), options)).folder).not.toBe(folder);
  });

  it('are added to the fingerprint of a run that an earlier version saved', async () => {
    const { out } = createOptions();
    const input = createGenreStage('nw/');
    const interrupted = train(input, { out, threads: 1, checkpointSeconds: 0, onStep: interruptAfter(3) });
    await expect(interrupted).rejects.toThrow('interrupted');
    const stage = parseStage(input);
    const corpora = [await loadCorpus(stage.corpora[0], stage)];
    const start = await initializeModel(stage, corpora, { threads: 1 }, createDiskCache(createTempDirectory()));
    const recordPath = join(out, 'training.json');
    const record = JSON.parse(readFileSync(recordPath, 'utf8')) as object;
    writeFileSync(
      recordPath,
      JSON.stringify({ ...record, fingerprint: computeFingerprint(stage, corpora, start, []) }),
    );

    const onStep = vi.fn();
    await train(input, { out, threads: 1, onStep });
    expect(onStep).toHaveBeenCalledTimes(1);
    await expect(train(createGenreStage('bc/'), { out, threads: 1 })).rejects.toThrow('other settings, data');
  });
});

it.each([true, undefined])('resumes a run with its tokenization; began in format 1: %s', async (isFormat1) => {
  const { out } = createOptions();
  const stage = createStage({}, { encoder: createConflictingEncoder() });
  const trainOneStep = () => train(stage, { out, threads: 1, checkpointSeconds: 0, onStep: interruptAfter(1) });
  await expect(trainOneStep()).rejects.toThrow('interrupted');
  const recordPath = join(out, 'training.json');
  const record = JSON.parse(readFileSync(recordPath, 'utf8')) as object;
  if (isFormat1) writeFileSync(recordPath, JSON.stringify({ ...record, origin: undefined }));
  await expect(trainOneStep()).rejects.toThrow('interrupted');
  const { model } = await train(stage, { out, threads: 1 });
  expect(model.encoder.reference.ignoreTokenizerConfig).toBe(isFormat1);
});

describe('corpora', () => {
  const [story] = createTinyCorpus(1);
  const peopleOnly = filterMentions(createTinyCorpus(8), ({ start, end }) => end - start === 1 && start < 12);

  it('may have dev files whose documents have the same ids', async () => {
    const dev = ['a.jsonl', 'b.jsonl'].map((name) => join(createTempDirectory(), name)) as [string, string];
    const line = '{"sentences":[["Ada","slept","."],["She","left","."]],"clusters":[[[0,0],[3,3]]]}\n';
    for (const path of dev) writeFileSync(path, line);
    const { epochs } = await train(createStage({ dev }), createOptions());
    expect(Object.keys(epochs[0].dev)).toEqual(['stories']);
  });

  it.each<[Partial<CorpusInput>, string]>([
    [{ dev: [{ ...story, clusters: [{ mentions: [{ start: 0, end: 999 }] }] }] }, 'Mention [0, 999) is out of range'],
    [{ train: [{ ...story, clusters: [{ mentions: [{ start: -1, end: 1 }] }] }] }, 'Mention [-1, 1) is out of range'],
    [{ train: [{ ...story, sentences: story.sentences.slice(1) }] }, 'must cover its'],
    [{ train: peopleOnly }, 'Set its "scheme"'],
  ])('are validated before the first step of a run or an experiment: %#', async (corpus, message) => {
    const options = createOptions();
    await expect(train(createStage(corpus), options)).rejects.toThrow(message);
    const experiment = {
      defaults: { encoder, architecture: tinyArchitecture, epochs: 1 },
      corpora: { valid: { train: [story], dev: [story] }, invalid: { train: [story], ...corpus } },
      stages: { first: { corpora: ['valid'] }, second: { corpora: ['invalid'] } },
      compare: { corpus: 'valid' },
    };
    await expect(runExperiment(experiment, options)).rejects.toThrow(message);
    expect(options.onStep).not.toHaveBeenCalled();
  });

  it('need a scheme if they mark densely but have few singletons', async () => {
    const document: Document = {
      ...documentFromWords('play', [['Ada', 'She', 'Omar', 'He', 'boat']]),
      clusters: [[0, 1], [2, 3], [4]].map((starts) => ({
        mentions: starts.map((start) => ({ start, end: start + 1 })),
      })),
    };
    const stage = createStage({ train: Array<Document>(200).fill(document) });
    await expect(train(stage, createOptions())).rejects.toThrow('33% of its entities are singletons');
  });

  it('need no scheme to resume a run that started without one', async () => {
    const options = createOptions();
    const { epochs } = await train(createStage({ train: peopleOnly, scheme: 'full' }), options);
    expect((await train(createStage({ train: peopleOnly }), options)).epochs).toEqual(epochs);
  });
});

it('prefers a shipped model to a directory of the same name beside the recipe', async () => {
  const directory = createTempDirectory();
  for (const name of ['fast', 'mine']) mkdirSync(join(directory, name));
  const recipe = { encoder: 'fast', start: 'fast', teacher: ['fast', './fast', 'mine'] };
  writeFileSync(join(directory, 'recipe.json'), JSON.stringify({ ...recipe, corpora: [{ name: 'a', train: 'a' }] }));
  expect(await readRecipe(join(directory, 'recipe.json'))).toMatchObject({
    encoder: join(directory, 'fast'),
    start: 'fast',
    teacher: ['fast', join(directory, 'fast'), join(directory, 'mine')],
  });
});

describe('a corrupt file', () => {
  it('in the cache of frozen layers is recomputed', async () => {
    const directory = createTempDirectory();
    const values = Float32Array.of(1, 2, 3);
    const compute = vi.fn(() => Promise.resolve(values));
    await createDiskCache(directory).get('key', compute);
    const path = join(directory, readdirSync(directory)[0]);
    const property = fc.asyncProperty(fc.nat(15), fc.boolean(), async (offset, isTruncated) => {
      if (isTruncated) writeFileSync(path, readFileSync(path).subarray(0, offset));
      else flipByte(path, offset);
      compute.mockClear();
      for (let read = 0; read < 2; read++) expect(await createDiskCache(directory).get('key', compute)).toEqual(values);
      expect(compute).toHaveBeenCalledTimes(1);
    });
    await fc.assert(property, { seed: 14, numRuns: 30 });
  });

  it('in the copy of a shipped teacher is copied again', async () => {
    const directory = createTempDirectory();
    const stage = parseStage(createStage({}, { teacher: ['fast'] }));
    await copyShippedTeachers(stage, directory);
    const copies = verifyTeacherCopies(stage, directory);
    const [copy] = copies[0] ?? [];
    flipByte(join(copy, 'weights.safetensors'), -1);
    // Copies that were verified earlier in the run are not hashed again.
    await copyShippedTeachers(stage, directory, copies);
    expect(verifyTeacherCopies(stage, directory)).toEqual([undefined]);
    await copyShippedTeachers(stage, directory);
    expect(verifyTeacherCopies(stage, directory)).toEqual([[copy]]);
  });
});

describe('a checkpoint', () => {
  const createState = (data: Float32Array, tensorCount: number) =>
    new Map<string, Values>(
      Array.from({ length: tensorCount }, (_, index) => [`value/${index}`, { data, shape: [data.length] }]),
    );

  it('is rejected if it is corrupt', async () => {
    const path = join(createTempDirectory(), 'checkpoint.safetensors');
    await writeCheckpoint(path, createState(Float32Array.of(1, 2), 2), '{}');
    expect(await readCheckpoint(path, createState(new Float32Array(2), 2))).toBe('{}');
    flipByte(path, -3);
    await expect(readCheckpoint(path, createState(new Float32Array(2), 2))).rejects.toThrow('is corrupt');
  });

  it('is written without a buffer of its whole size', async () => {
    const path = join(createTempDirectory(), 'checkpoint.safetensors');
    const concat = vi.spyOn(Buffer, 'concat');
    await writeCheckpoint(path, createState(new Float32Array(1000), 8), '{}');
    expect(concat.mock.results.filter(({ value }) => (value as Buffer).length > 4000)).toEqual([]);
    concat.mockRestore();
    expect(existsSync(path)).toBe(true);
  });

  it.runIf(process.env.COREF_LARGE_TESTS)('over 2 GiB is saved and read back', async () => {
    const path = join(createTempDirectory(), 'checkpoint.safetensors');
    const data = new Float32Array(2 ** 26).fill(7);
    await writeCheckpoint(path, createState(data, 9), '{}');
    expect(statSync(path).size).toBeGreaterThan(2 ** 31);
    const state = createState(new Float32Array(data.length), 9);
    expect(await readCheckpoint(path, state)).toBe('{}');
    expect([...state.values()].map((tensor) => tensor.data.at(-1))).toEqual(Array(9).fill(7));
  });
});
