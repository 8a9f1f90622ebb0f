import { createLruCache } from '@coref/core';
import type { ScorerCache } from '@coref/core';
import { evaluate } from '@coref/metrics';
import { saveModel } from '@coref/span-model';
import type { SpanModel } from '@coref/span-model';
import { countExampleTokens } from '@coref/span-model/internal';
import type { Teacher } from '@coref/span-model/internal';
import type { EpochResult, RunDirectory, RunState } from '../checkpoint/run-directory.js';
import { groupIntoBatches } from '../data/group-batches.js';
import { getEvaluationOptions } from '../data/load-corpus.js';
import type { Corpus } from '../data/load-corpus.js';
import { planStage } from '../data/plan-epochs.js';
import type { TrainOptions } from '../options.js';
import type { Stage } from '../recipe/stage-schema.js';
import { addTunedEmbeddings } from './initialize-model.js';
import { getLearningRateFactor } from './learning-rate-schedule.js';
import type { TrainingStep } from './prepare-run.js';
import { Trainer } from './trainer.js';
import type { TrainingLosses } from './trainer.js';

export interface TrainingJob {
  stage: Stage;
  corpora: Corpus[];
  start: SpanModel;
  teacher?: Teacher;
  cache: ScorerCache;
}

/** The training loop. It resumes from the checkpoint in `directory`, if there is one. */
export async function runEpochs(job: TrainingJob, directory: RunDirectory, options: TrainOptions): Promise<RunState> {
  const { stage, corpora, cache } = job;
  const stepsByEpoch = planSteps(job);
  const steps = stepsByEpoch.flat();
  const trainer = createTrainer(job, steps, options);
  const run = await directory.resumeRun(trainer.state.getEntries());

  const total = countTokens(steps);
  let done = countTokens(steps.slice(0, run.steps));
  let checkpointTime = Date.now();
  const saveCheckpoint = async () => {
    await directory.saveCheckpoint(run, trainer.state.getEntries());
    checkpointTime = Date.now();
  };

  try {
    const firstEpoch = run.epochs.length > 0 ? run.epochs[run.epochs.length - 1].epoch + 1 : Number(!stage.start);
    for (let epoch = firstEpoch; epoch <= stage.epochs && !run.finished; epoch++) {
      if (stage.patience && epoch - 1 - (run.bestEpoch ?? epoch) >= stage.patience) break;
      options.signal?.throwIfAborted();
      for await (const results of trainer.runSteps(
        steps.slice(run.steps, stepsByEpoch.slice(0, epoch).flat().length),
      )) {
        const reports = results.map(({ step, losses }) => {
          recordStep(run, losses);
          return { done: (done += countTokens([step])), total, epoch, loss: computeMeanLosses(run) };
        });
        if (Date.now() - checkpointTime >= (options.checkpointSeconds ?? 60) * 1000) await saveCheckpoint();
        for (const report of reports) options.onStep?.(report);
        options.signal?.throwIfAborted();
      }

      const model = trainer.getModel();
      const result = {
        epoch,
        loss: epoch > 0 ? computeMeanLosses(run) : undefined,
        ...(await computeDevScores(model, corpora, cache, options.signal)),
      };
      if (result.score === undefined || run.epochs.every(({ score = 0 }) => score < (result.score as number))) {
        await saveModel(model, directory.path, stage.precision);
        run.bestEpoch = epoch;
      }
      run.epochs.push(result);
      run.running = { steps: 0, detection: 0, cluster: 0 };
      await saveCheckpoint();
      options.onEpoch?.(result);
    }
    await directory.markFinished(run);
    return run;
  } finally {
    await trainer.release();
  }
}

/** Lists the optimizer steps of each epoch. */
export function planSteps({
  stage,
  corpora,
  start,
}: Pick<TrainingJob, 'stage' | 'corpora' | 'start'>): TrainingStep[][] {
  const batchesByEpoch = planStage(stage, corpora, start).map((examples) =>
    groupIntoBatches(examples, stage.batchTokens),
  );
  const stepCount = batchesByEpoch.flat().length;
  let nextIndex = 0;
  return batchesByEpoch.map((batches) =>
    batches.map((examples) => {
      const index = nextIndex++;
      return { examples, index, learningRateFactor: getLearningRateFactor(index, stepCount, stage.warmup) };
    }),
  );
}

function createTrainer(
  { stage, corpora, start, teacher, cache }: TrainingJob,
  steps: readonly TrainingStep[],
  options: TrainOptions,
): Trainer {
  const examples = steps.flatMap((step) => step.examples);
  const settings = {
    ...stage,
    isBatched: stage.batchTokens !== undefined,
    selectorCount: stage.partialAnnotation === 'selection' ? corpora.length : 0,
    wordRegression: teacher?.wordVectors && { size: teacher.wordVectors.size, weight: stage.wordVectorLoss ?? 0 },
  };
  return new Trainer(addTunedEmbeddings(examples, start), settings, {
    // Sampled examples rarely repeat, so their states would fill the disk for few cache hits.
    cache: stage.sampling && !options.cache ? createLruCache() : cache,
    teacher,
    stepsPerRun: options.stepsPerRun,
  });
}

function countTokens(steps: readonly TrainingStep[]): number {
  return steps.flatMap(({ examples }) => examples).reduce((count, example) => count + countExampleTokens(example), 0);
}

function recordStep(run: RunState, losses?: TrainingLosses): void {
  run.steps++;
  if (!losses) return;
  run.running.steps++;
  run.running.detection += losses.detection;
  run.running.cluster += losses.cluster;
}

function computeMeanLosses({ running: { steps, detection, cluster } }: RunState): TrainingLosses {
  return { detection: detection / (steps || 1), cluster: cluster / (steps || 1) };
}

async function computeDevScores(
  model: SpanModel,
  corpora: Corpus[],
  cache: ScorerCache,
  signal?: AbortSignal,
): Promise<Pick<EpochResult, 'dev' | 'score'>> {
  const dev: Record<string, number> = {};
  for (const corpus of corpora.filter((each) => each.dev.length > 0)) {
    const decoding = { cache, signal, ...getEvaluationOptions(corpus.scheme) };
    dev[corpus.name] = (await evaluate(model, corpus.dev, { decoding })).conll.f1;
  }
  await model.release();
  const scores = Object.values(dev);
  return { dev, score: scores.length > 0 ? scores.reduce((a, b) => a + b) / scores.length : undefined };
}
