import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { loadModel } from '@coref/span-model';
import type { SpanModel } from '@coref/span-model';
import { loadCorpus } from './data/load-corpus.js';
import { createDiskCache } from './checkpoint/disk-cache.js';
import { runEpochs } from './loop/run-epochs.js';
import type { TrainingJob } from './loop/run-epochs.js';
import { addGenresToFingerprint, computeFingerprint, hashRecipe } from './checkpoint/fingerprint.js';
import { initializeModel } from './loop/initialize-model.js';
import type { TrainOptions } from './options.js';
import { describeOrigin, findRun, findRunByFingerprint, reportChangedModels } from './resume/find-run.js';
import { loadStart } from './resume/run-request.js';
import type { RunRequest } from './resume/run-request.js';
import {
  copyShippedTeachers,
  loadTeachers,
  removeTeacherCopies,
  verifyTeacherCopies,
} from './resume/teacher-copies.js';
import type { TeacherCopies } from './resume/teacher-copies.js';
import { RunDirectory } from './checkpoint/run-directory.js';
import type { EpochResult, RunOrigin, RunState } from './checkpoint/run-directory.js';
import { parseStage } from './recipe/stage-schema.js';
import type { StageInput } from './recipe/stage-schema.js';
import { createTeacher } from './loop/teacher.js';
import { validateScheme } from './data/validate-corpus.js';

export interface TrainResult {
  /** The best model, as it was saved. */
  model: SpanModel;
  /** The directory of `model`. */
  folder: string;
  epochs: EpochResult[];
  bestEpoch: number;
}

export function getCacheDirectory({ out, cache }: TrainOptions): string {
  return cache ?? join(out, 'frozen-layers.cache');
}

/** Removes the cache directory, unless `options.cache` names it. */
export async function removeDefaultCache(options: TrainOptions): Promise<void> {
  if (!options.cache) await rm(getCacheDirectory(options), { recursive: true, force: true });
}

/**
 * Trains one model into `options.out`, or resumes its run there. On the same CPU with the same thread count, the result
 * is byte-identical however often the run is interrupted.
 * @param stage the recipe
 * @returns the model of the best epoch, and each epoch's losses and dev scores
 * @throws InputError for an invalid recipe or corpus, ModelError for an unusable encoder, start or teacher, and CorefError if
 *   `options.out` has another run or training diverges
 */
export async function train(stage: StageInput, options: TrainOptions): Promise<TrainResult> {
  const result = await trainStage(stage, options, { directories: [options.out], getDirectory: () => options.out });
  await removeDefaultCache(options);
  return result;
}

/**
 * `train`, into a directory under `out/stages` that is named by a hash of the settings, data and initial weights. So a
 * stage that several pipelines share is trained once, and a rerun skips it unless one of those has changed.
 * @param stage the recipe
 * @returns the same as `train`
 */
export async function trainOnce(stage: StageInput, options: TrainOptions): Promise<TrainResult> {
  const root = join(options.out, 'stages');
  const directories = existsSync(root) ? (await readdir(root)).map((name) => join(root, name)) : [];
  return trainStage(stage, options, { directories, getDirectory: (hash) => join(root, hash.slice(0, 16)) });
}

/** Where runs are stored: the existing directories that may contain a stage's run, and the directory for a fingerprint. */
interface RunLayout {
  directories: string[];
  getDirectory(fingerprint: string): string;
}

async function trainStage(input: StageInput, options: TrainOptions, layout: RunLayout): Promise<TrainResult> {
  const stage = parseStage(input);
  const corpora = await Promise.all(stage.corpora.map((corpus) => loadCorpus(corpus, stage)));
  const cache = createDiskCache(getCacheDirectory(options));
  const request: RunRequest = { stage, corpora, cache, options, recipeHash: await hashRecipe(stage, corpora, options) };

  const existing = await findRun(request, layout.directories);
  const teacherCopies = existing ? verifyTeacherCopies(stage, existing.directory) : undefined;
  if (existing) reportChangedModels(request, existing, teacherCopies);
  const origin = await describeOrigin(request, existing);
  if (existing?.state.finished)
    return runInDirectory(existing.directory, [existing.state.fingerprint], origin, options);

  const start = await loadStart(request, existing?.directory);
  const teachers = await loadTeachers(stage, teacherCopies, options);
  const job = { stage, corpora, start, cache, teacher: createTeacher(teachers, stage) };
  try {
    const fingerprints = existing ? [existing.state.fingerprint] : listFingerprints(job, teachers);
    const saved = existing ?? (await findRunByFingerprint(fingerprints, layout.directories));
    // A saved run resumes with the scheme and the tokenization that it started with.
    if (!saved) stage.corpora.forEach((declared, index) => validateScheme(declared, corpora[index], stage));
    else if (!stage.start && start.encoder.tokenizer.hasConfigConflict && ignoresTokenizerConfig(saved.state)) {
      origin.ignoreTokenizerConfig = true;
      job.start = await initializeModel(stage, corpora, { ...options, ignoreTokenizerConfig: true }, cache);
      await start.release();
    }
    const directory = saved?.directory ?? layout.getDirectory(fingerprints[0]);
    return await runInDirectory(directory, fingerprints, origin, options, { ...job, teacherCopies });
  } finally {
    await job.start.release();
    await job.teacher?.release();
  }
}

/** The job's fingerprint, followed by the one that earlier versions recorded for it. */
function listFingerprints({ stage, corpora, start }: TrainingJob, teachers: readonly SpanModel[]): string[] {
  const baseFingerprint = computeFingerprint(stage, corpora, start, teachers);
  return [addGenresToFingerprint(baseFingerprint, corpora, [start, ...teachers]), baseFingerprint];
}

/** Whether the run began in format 1, which recorded no `origin` and ignored `tokenizer_config.json`. */
function ignoresTokenizerConfig({ origin }: RunState): boolean {
  return !origin || origin.ignoreTokenizerConfig === true;
}

/**
 * Locks `directory`, records the run's identity, and runs `job` unless the run has finished.
 * @param fingerprints the fingerprint to record, followed by any that an earlier version recorded for the same run
 */
async function runInDirectory(
  directory: string,
  fingerprints: readonly string[],
  origin: RunOrigin,
  options: TrainOptions,
  job?: TrainingJob & { teacherCopies?: TeacherCopies },
): Promise<TrainResult> {
  const runDirectory = await RunDirectory.open(directory);
  try {
    await runDirectory.checkFingerprint(fingerprints);
    let state = await runDirectory.saveIdentity({ fingerprint: fingerprints[0], origin });
    if (job && !state.finished) {
      await copyShippedTeachers(job.stage, directory, job.teacherCopies);
      state = await runEpochs(job, runDirectory, options);
    }
    await removeTeacherCopies(directory);
    const { epochs, bestEpoch = 0 } = state;
    return { model: await loadModel(directory, options), folder: directory, epochs, bestEpoch };
  } finally {
    await runDirectory.close();
  }
}
