import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeDocuments } from '@coref/conll-io';
import { documentFromWords } from '@coref/core';
import { average } from '@coref/ensemble';
import { evaluate } from '@coref/metrics';
import { describe, expect, it, vi } from 'vitest';
import { shareSessions } from '#testing/models/wrap-sessions';
import { createTempDirectory, createTinyCorpus, createTinyEncoder, createTinyStage } from '#testing/tiny';
import {
  continuedTraining,
  baseline,
  distill,
  jointTraining,
  readRecipe,
  runExperiment,
  wikipediaPretraining,
} from '../index.js';

await shareSessions();

const encoder = createTinyEncoder();
const {
  corpora: [source],
  ...settings
} = createTinyStage(encoder, { epochs: 3 });
const target = { name: 'few', train: createTinyCorpus(2, 2), dev: createTinyCorpus(3, 3), scheme: 'full' };

it('composes the transfer methods, and trains a shared stage once', async () => {
  const options = { out: createTempDirectory(), threads: 1, onEpoch: vi.fn() };
  const members = [
    await continuedTraining({ source, target, ...settings }, options),
    await jointTraining({ source, target, repeatTarget: 2, ...settings }, options),
    await wikipediaPretraining({ source, target, sourceSettings: { epochs: 1 }, ...settings }, options),
  ];
  expect((await evaluate(average(members), createTinyCorpus(8, 4))).conll.f1).toBeGreaterThan(0.8);
  expect(readdirSync(join(options.out, 'stages'))).toHaveLength(5);

  options.onEpoch.mockClear();
  await continuedTraining({ source, target: { ...target, documents: 1 }, ...settings }, options);
  expect(options.onEpoch.mock.calls.map(([{ epoch, dev }]) => [epoch, ...Object.keys(dev)].join())).toEqual([
    '0,few',
    '1,few',
    '2,few',
    '3,few',
  ]);
});

it('distils an ensemble into fewer layers of another encoder, from plain text alone', async () => {
  const options = { out: createTempDirectory(), threads: 1 };
  const teacher = [
    await baseline({ ...settings, target: source }, options),
    await baseline({ ...settings, target: source, seed: 1 }, options),
  ];
  const texts = createTempDirectory();
  for (const { id, text } of [...createTinyCorpus(30, 9), { id: 'one-word', text: 'Ada' }])
    writeFileSync(join(texts, `${id}.txt`), text);
  const architecture = { ...settings.architecture, readLayers: [1], windowTokens: 16 };
  const corpora = [{ name: 'texts', train: texts }];
  const student = await distill(
    {
      ...settings,
      encoder: createTinyEncoder({ seed: 5, layers: 3 }),
      architecture,
      teacher,
      corpora,
      epochs: 4,
      stepWindows: 2,
    },
    options,
  );

  const test = createTinyCorpus(8, 4);
  expect((await evaluate(student, test)).conll.f1).toBeGreaterThan(
    (await evaluate(average(teacher), test)).conll.f1 - 0.1,
  );
  expect(new Set([...student.weights.keys()].flatMap((name) => name.match(/layer\.\d/) ?? []))).toEqual(
    new Set(['layer.0']),
  );
});

it('calls the teacher once for each example, across epochs and runs that share the cache', async () => {
  const [out, cache] = [createTempDirectory(), createTempDirectory()];
  const teacher = await baseline({ target: source, ...settings, epochs: 1 }, { out, threads: 1 });
  const open = vi.spyOn(teacher, 'open');
  const stage = { ...settings, teacher: [teacher], corpora: [{ name: 'text', train: createTinyCorpus(3, 9) }] };
  const first = await distill(stage, { out, cache, threads: 1 });
  const second = await distill(stage, { out: createTempDirectory(), cache, threads: 1 });
  expect(open).toHaveBeenCalledTimes(3);
  expect(second.weights).toEqual(first.weights);

  teacher.weights.get('pairs.score.bias').data[0]++;
  await distill(stage, { out, cache, threads: 1 });
  expect(open).toHaveBeenCalledTimes(6);
});

describe('an experiment', () => {
  const module = join(createTempDirectory(), 'half.mjs');
  writeFileSync(
    module,
    'export default ({ train, corpora, models, options }) => train({ start: models.first, corpora: [{ ...corpora.big, ...options }], epochs: 1 });',
  );
  const experiment = {
    defaults: settings,
    corpora: {
      big: { train: source.train },
      few: { train: target.train, dev: target.dev, test: createTinyCorpus(10, 4) },
    },
    stages: {
      first: { corpora: ['big'] },
      second: { start: 'first', corpora: ['few'], learningRate: { heads: 1e-3 } },
      own: { module, options: { documents: 3 } },
    },
    ensembles: { both: { members: ['second', 'own'] }, fitted: { members: ['second', 'own'], method: 'fitted' } },
    compare: { corpus: 'few' },
  };

  it('runs training stages, custom stages and ensembles; a rerun trains only what changed', async () => {
    const out = createTempDirectory();
    const results = await runExperiment(experiment, { out, threads: 1 });
    expect(results.rows.map(({ name }) => name)).toEqual(['first', 'second', 'own', 'both', 'fitted']);
    for (const { test } of results.rows)
      expect([0.7, test.low, test.f1, test.high].toSorted((a, b) => a - b)).toEqual([
        0.7,
        test.low,
        test.f1,
        test.high,
      ]);
    expect(JSON.parse(readFileSync(join(out, 'results.json'), 'utf8'))).toEqual(results);

    const trained = new Set();
    let current;
    const stages = { ...experiment.stages, second: { ...experiment.stages.second, epochs: 1 } };
    await runExperiment(
      { ...experiment, stages },
      { out, threads: 1, onStart: (_, name) => (current = name), onStep: () => trained.add(current) },
    );
    expect([...trained]).toEqual(['second']);
  });

  it.each([
    ['Unknown corpus "bog"; expected one of', { stages: { first: { corpora: ['bog'] } } }],
    ['Unknown stage "third"', { ensembles: { both: { members: ['third'] } } }],
    ['must be earlier stages', { stages: { ...experiment.stages, first: { start: 'second', corpora: ['big'] } } }],
    ['Unrecognized key: "epoch"', { defaults: { epoch: 1 } }],
    ['Unrecognized key: "sead"', { stages: { ...experiment.stages, first: { corpora: ['big'], sead: 1 } } }],
    [
      'at least 10 documents',
      { corpora: { ...experiment.corpora, few: { ...experiment.corpora.few, test: target.dev } } },
    ],
  ])('is rejected before any training: %s', async (message, change) => {
    const out = createTempDirectory();
    await expect(runExperiment({ ...experiment, ...change }, { out })).rejects.toThrow(message);
    expect(readdirSync(out)).toEqual([]);
  });
});

describe("the papers' recipes", () => {
  const directory = fileURLToPath(new URL('../../../../tools/recipes/papers', import.meta.url));
  const ARABIC = { Ada: 'عادلة', Iris: 'إيريس', Noor: 'نور', She: 'هي', He: 'هو', the: 'ال', saw: 'رأى', took: 'أخذ' };

  /** Writes a small corpus in the format of `path`. OntoNotes gives an Arabic word with its vowels, lemma and transliterations. */
  async function writeStories(path, count) {
    const formatCell = (word) => (path.includes('arabic.v4') && ARABIC[word] ? `${ARABIC[word]}َ#lemma#x#xa` : word);
    const stories = createTinyCorpus(count, count, 3).map(({ id, words, sentences, clusters }) => ({
      ...documentFromWords(
        `nw/${id}`,
        sentences.map(({ start, end }) => words.slice(start, end).map(({ text }) => formatCell(text))),
      ),
      clusters,
    }));
    mkdirSync(dirname(path), { recursive: true });
    await writeDocuments(path, stories, {
      format: /conllu/.test(path) ? 'conllu' : /txt$/.test(path) ? 'semeval' : 'conll',
    });
  }

  it.each(readdirSync(directory))('%s runs from its files to its table, with a tiny encoder', async (file) => {
    for (const name of ['ONTONOTES', 'SEMEVAL', 'WIKI']) vi.stubEnv(name, createTempDirectory());
    const recipe = await readRecipe(join(directory, file));
    for (const corpus of Object.values(recipe.corpora)) {
      for (const [part, count] of Object.entries({ train: 2, dev: 1, test: 10 }))
        if (corpus[part]) await writeStories(corpus[part][0], count);
    }
    const shrinkLayers = (layers) => layers.map(() => 8);
    const { architecture } = recipe.defaults;
    Object.assign(architecture, {
      mentionLayers: shrinkLayers(architecture.mentionLayers),
      pairLayers: shrinkLayers(architecture.pairLayers),
    });
    recipe.defaults.encoder = createTinyEncoder({ layers: 1, width: 8 });
    for (const stage of Object.values(recipe.stages)) stage.epochs = 1;

    const { stages, rows } = await runExperiment(recipe, { out: createTempDirectory(), threads: 1 });
    expect(stages.map(({ name }) => name)).toEqual(Object.keys(recipe.stages));
    expect(stages.every(({ epochs }) => epochs.at(-1).loss.cluster > 0)).toBe(true);
    expect(rows.map(({ name }) => name)).toEqual(recipe.compare.models ?? ['baseline']);
  });
});

it('the tables and the shipped models have valid recipes, whose common stages are the same and so train once', async () => {
  for (const name of ['COREF_DATA', 'WIKI']) vi.stubEnv(name, createTempDirectory());
  const [two, four, min, accurate, fast, balanced] = await Promise.all(
    ['tables/table-2', 'tables/table-4', 'tables/min', 'accurate', 'fast', 'balanced'].map((name) =>
      readRecipe(fileURLToPath(new URL(`../../../../tools/recipes/${name}.json`, import.meta.url))),
    ),
  );
  const pickSharedParts = ({ defaults, corpora, stages }) => [
    defaults,
    corpora['en-gum'],
    corpora.wiki,
    stages.source,
    stages.links,
  ];
  expect([four, accurate].map(pickSharedParts)).toEqual([two, two].map(pickSharedParts));
  expect([fast.stages.fast.teacher, balanced.stages.balanced.teacher]).toEqual([['accurate'], ['accurate']]);
  expect(min.defaults).toMatchObject({ detection: 'none', architecture: { refine: true } });
});

it("the Arabic recipes share their source stage, and Min's have the paper's epochs", async () => {
  for (const name of ['COREF_DATA', 'ONTONOTES']) vi.stubEnv(name, createTempDirectory());
  const [two, four, min, paper] = await Promise.all(
    ['arabic/table-2', 'arabic/table-4', 'arabic/min', 'papers/min-mbert'].map((name) =>
      readRecipe(fileURLToPath(new URL(`../../../../tools/recipes/${name}.json`, import.meta.url))),
    ),
  );
  const pickSourceStage = ({ defaults, corpora, stages }) => [defaults, corpora['en-ontogum'], stages.source];
  expect(pickSourceStage(four)).toEqual(pickSourceStage(two));
  expect(min.compare.models).toEqual(paper.compare.models);
  expect(Object.values(paper.stages).map(({ epochs = paper.defaults.epochs }) => epochs)).toEqual([30, 20, 20, 30]);
});
