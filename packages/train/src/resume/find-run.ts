/** Finds a recipe's saved run by the names of its shipped models, so that it is found after their weights change. */
import { CorefError } from '@coref/core';
import type { SpanModel } from '@coref/span-model';
import { addGenresToFingerprint, hashModels } from '../checkpoint/fingerprint.js';
import { loadMembers } from '../loop/initialize-model.js';
import { emitWarning } from '../options.js';
import { readRunState } from '../checkpoint/run-directory.js';
import type { RunOrigin } from '../checkpoint/run-directory.js';
import { format1Models } from './format-1-models.js';
import { findFormat1Run } from './format-1-runs.js';
import { hasProgress, listModels } from './run-request.js';
import type { RunRequest, SavedRun } from './run-request.js';
import { hashShippedModel } from './shipped-models.js';
import type { TeacherCopies } from './teacher-copies.js';

/**
 * Searches `directories` for the request's run. A run that names no shipped model is found by its fingerprint instead.
 */
export async function findRun(request: RunRequest, directories: readonly string[]): Promise<SavedRun | undefined> {
  const runs: SavedRun[] = [];
  for (const directory of directories) {
    const state = await readRunState(directory);
    if (state?.origin && (await matchesOrigin(request, state.origin))) return { directory, state };
    if (state) runs.push({ directory, state });
  }
  return findFormat1Run(request, runs);
}

/** Searches `directories` for a run that has one of `fingerprints`. Earlier fingerprints take precedence. */
export async function findRunByFingerprint(
  fingerprints: readonly string[],
  directories: readonly string[],
): Promise<SavedRun | undefined> {
  for (const fingerprint of new Set(fingerprints)) {
    for (const directory of directories) {
      const state = await readRunState(directory);
      if (state?.fingerprint === fingerprint) return { directory, state };
    }
  }
  return undefined;
}

async function matchesOrigin(request: RunRequest, { recipeHash, models: recorded }: RunOrigin): Promise<boolean> {
  if (recipeHash !== request.recipeHash || recorded.every(({ shippedName }) => !shippedName)) return false;
  const models = listModels(request.stage);
  if (recorded.some(({ shippedName }, index) => shippedName && shippedName !== models[index])) return false;
  for (const [index, { shippedName, hash }] of recorded.entries())
    if (!shippedName && hash !== (await hashModel(request, models[index]))) return false;
  return true;
}

async function hashModel({ corpora, options }: RunRequest, model: string | SpanModel): Promise<string> {
  const members = await loadMembers([model], options);
  return addGenresToFingerprint(hashModels(members), corpora, members);
}

/**
 * The name and hash that the model at `index` of `listModels` had when `run` last used that model. Only shipped models
 * have them.
 */
function getRecordedModel({ stage }: RunRequest, { state }: SavedRun, index: number): RunOrigin['models'][number] {
  const model = listModels(stage)[index];
  const released = format1Models.get(model);
  return state.origin?.models[index] ?? { shippedName: released && (model as string), hash: released?.hash };
}

/**
 * Describes the request for its run's record. A model that is no longer shipped keeps the name that `existing` has for
 * it.
 */
export async function describeOrigin(request: RunRequest, existing?: SavedRun): Promise<RunOrigin> {
  const sources = listModels(request.stage);
  const shipped = sources.map((model, index) => {
    if (typeof model !== 'string') return undefined;
    const hash = hashShippedModel(model);
    const isShipped = hash ?? (existing && getRecordedModel(request, existing, index).shippedName);
    return isShipped ? { shippedName: model, hash } : undefined;
  });
  const models: RunOrigin['models'] = [];
  if (shipped.some(Boolean))
    for (const [index, model] of sources.entries())
      models.push(shipped[index] ?? { hash: await hashModel(request, model) });
  return { recipeHash: request.recipeHash, models };
}

/**
 * Warns about each shipped model that has changed since `run` last used it, and throws if a required teacher is no
 * longer shipped.
 */
export function reportChangedModels(request: RunRequest, run: SavedRun, teacherCopies?: TeacherCopies): void {
  const { stage, options } = request;
  const { directory, state } = run;
  if (!hasProgress(run)) return;
  const messages = listModels(stage).flatMap((_, index) => {
    const { shippedName: name, hash: recordedHash } = getRecordedModel(request, run, index);
    if (!name) return [];
    const currentHash = hashShippedModel(name);
    const teacherIndex = stage.start ? index - 1 : index;
    const isNeeded = !state.finished && teacherIndex >= 0 && !teacherCopies?.[teacherIndex];
    if (isNeeded && !currentHash) {
      throw new CorefError(
        `The run in ${directory} is unchanged, but cannot resume: its teacher "${name}" is no longer shipped. ` +
          'Set teacher to a directory with that model from the earlier release, or to "accurate".',
      );
    }
    if (currentHash === recordedHash) return [];
    const consequence = isNeeded
      ? `It keeps its weights and optimizer state, and continues with the current "${name}" as its teacher.`
      : 'The run keeps the earlier weights; choose another output directory to train with the current ones.';
    return [`The shipped model "${name}" has changed since the run in ${directory} began. ${consequence}`];
  });
  for (const message of new Set(messages)) emitWarning(options, message);
}
