import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '@coref/core';
import type { Document, Scorer } from '@coref/core';
import { average, fitCombiner, oracle, weighted } from '@coref/ensemble';
import type { CombinerWeights } from '@coref/ensemble';
import { confidenceIntervals, predict, score } from '@coref/metrics';
import { SpanModel } from '@coref/span-model';
import writeFileAtomic from 'write-file-atomic';
import { getEvaluationOptions, loadCorpus, loadKeyDocuments, inferScheme } from '../data/load-corpus.js';
import { createDiskCache } from '../checkpoint/disk-cache.js';
import { experimentSchema } from '../recipe/experiment-schema.js';
import type { Experiment, ExperimentInput, TrainedStage } from '../recipe/experiment-schema.js';
import type { TrainOptions } from '../options.js';
import type { EpochResult } from '../checkpoint/run-directory.js';
import { corpusSchema, mergeSettings, parseRecipe, parseStage } from '../recipe/stage-schema.js';
import type { CorpusInput, StageInput } from '../recipe/stage-schema.js';
import { getCacheDirectory, removeDefaultCache, trainOnce } from '../train.js';
import { validateScheme } from '../data/validate-corpus.js';

/** A custom stage. Its `train` applies the recipe's `defaults`, and skips a run that has finished. */
export type CustomStage = (context: {
  options: unknown;
  corpora: Record<string, CorpusInput>;
  /** The models of the earlier stages, by stage name. */
  models: Record<string, Scorer>;
  train(stage: StageInput): Promise<SpanModel>;
}) => Scorer | Promise<Scorer>;

export interface ExperimentOptions extends TrainOptions {
  /** Called as each stage starts to train, and as each model starts to be scored. */
  onStart?: (activity: 'training' | 'scoring', name: string) => void;
}

export interface ExperimentResults {
  corpus: string;
  /** `folder` is the stage's model directory, relative to `out`. */
  stages: { name: string; folder: string; epochs: EpochResult[]; bestEpoch: number }[];
  /** CoNLL F1, on test with its 95% bootstrap interval. */
  rows: { name: string; dev: number; test?: { f1: number; low: number; high: number }; weights?: CombinerWeights }[];
}

/**
 * Trains the unfinished stages, scores them and their ensembles, and writes `results.json` to `options.out`.
 * @param input a recipe with `stages`
 * @returns the contents of `results.json`
 * @throws InputError for an invalid recipe or corpus, before any stage is trained; otherwise as `train`
 */
export async function runExperiment(input: ExperimentInput, options: ExperimentOptions): Promise<ExperimentResults> {
  const experiment = parseRecipe(experimentSchema, input);
  const { corpus: name, blockWords } = experiment.compare;
  // The compared corpus is validated before any stage is trained.
  const [dev, test] = await Promise.all([
    loadKeyDocuments(experiment.corpora[name].dev),
    loadKeyDocuments(experiment.corpora[name].test),
  ]);
  if (test.length > 0) confidenceIntervals(test, test, { blockWords, samples: 1 });

  const { models, stages } = await runStages(experiment, options);
  const results = { corpus: name, stages, rows: await compareModels(experiment, models, dev, test, options) };
  await mkdir(options.out, { recursive: true });
  await writeFileAtomic(join(options.out, 'results.json'), `${JSON.stringify(results, null, 2)}\n`);
  await removeDefaultCache(options);
  return results;
}

async function runStages(experiment: Experiment, options: ExperimentOptions) {
  const corpora: Record<string, CorpusInput> = Object.fromEntries(
    Object.entries(experiment.corpora).map(([name, corpus]) => [name, corpusSchema.strip().parse({ ...corpus, name })]),
  );
  const models: Record<string, Scorer> = Object.create(null);
  const stages: ExperimentResults['stages'] = [];

  const resolveModel = (name: string) => {
    const earlier = models[name] as Scorer | undefined;
    if (earlier && !(earlier instanceof SpanModel))
      throw new InputError(
        `start and teacher must be single span models, but the stage "${name}" returned another scorer`,
      );
    return earlier ?? name;
  };
  const toStageInput = ({ corpora: uses, dev, start, teacher, ...settings }: TrainedStage): StageInput => {
    const used = uses.map((use) => (typeof use === 'string' ? corpora[use] : { ...corpora[use.name], ...use }));
    return {
      ...settings,
      start: start && resolveModel(start),
      teacher: teacher?.map(resolveModel),
      corpora: used.map((corpus) => (!dev || dev.includes(corpus.name) ? corpus : { ...corpus, dev: undefined })),
    };
  };

  // Every stage's data is validated before the first stage trains. `trainOnce` checks the schemes of a resumed experiment.
  const isResumed = existsSync(join(options.out, 'stages'));
  for (const stage of Object.values(experiment.stages)) {
    if ('module' in stage) continue;
    const parsed = parseStage(mergeSettings(experiment.defaults, toStageInput(stage)));
    for (const declared of parsed.corpora) {
      const corpus = await loadCorpus(declared, parsed);
      if (!isResumed) validateScheme(declared, corpus, parsed);
    }
  }

  for (const [name, stage] of Object.entries(experiment.stages)) {
    options.onStart?.('training', name);
    const train = async (stageInput: StageInput) => {
      const { model, folder, epochs, bestEpoch } = await trainOnce(
        mergeSettings(experiment.defaults, stageInput),
        options,
      );
      stages.push({ name, folder: relative(options.out, folder), epochs, bestEpoch });
      return model;
    };
    if (!('module' in stage)) models[name] = await train(toStageInput(stage));
    else {
      const { default: custom } = (await import(pathToFileURL(stage.module).href)) as { default?: CustomStage };
      const model = typeof custom === 'function' && (await custom({ options: stage.options, corpora, models, train }));
      if (!model || typeof model.open !== 'function')
        throw new InputError('the default export must be a function that returns a Scorer', { file: stage.module });
      models[name] = model;
    }
  }
  return { models, stages };
}

async function compareModels(
  { corpora, ensembles, compare: { corpus, models: names, blockWords } }: Experiment,
  models: Record<string, Scorer>,
  dev: Document[],
  test: Document[],
  options: ExperimentOptions,
): Promise<ExperimentResults['rows']> {
  const decoding = {
    cache: createDiskCache(getCacheDirectory(options)),
    signal: options.signal,
    ...getEvaluationOptions(corpora[corpus].scheme ?? inferScheme(dev)),
  };
  const rows: ExperimentResults['rows'] = [];
  for (const name of names ?? [...Object.keys(models), ...Object.keys(ensembles)]) {
    options.onStart?.('scoring', name);
    const { members: memberNames, method } = name in models ? { members: [name], method: 'average' } : ensembles[name];
    const members = memberNames.map((member) => models[member]);
    const fitted = method === 'fitted' || method === 'contextual';
    const weights = fitted
      ? await fitCombiner(members, dev, { contextual: method === 'contextual', decoding })
      : undefined;
    const scorer = weights ? weighted(members, weights) : method === 'oracle' ? oracle(members) : average(members);

    const row: (typeof rows)[number] = {
      name,
      dev: score(dev, await predict(scorer, dev, { decoding })).conll.f1,
      weights,
    };
    if (test.length > 0) {
      const predictions = await predict(scorer, test, { decoding });
      const f1 = score(test, predictions).conll.f1;
      const { estimate, low, high } = confidenceIntervals(test, predictions, { blockWords }).f1.conll;
      // Blocks score higher than whole documents, so the blocks' confidence interval is shifted to the documents'
      // score.
      row.test = { f1, low: low + f1 - estimate, high: high + f1 - estimate };
    }
    rows.push(row);
    for (const member of members) if (member instanceof SpanModel) await member.release();
  }
  return rows;
}
