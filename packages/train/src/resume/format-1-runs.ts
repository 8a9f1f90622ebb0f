/**
 * A run without `origin` has only a fingerprint, which hashes the weights of its start and teachers. Once a release has
 * replaced those models, the fingerprint cannot be recomputed, so the run is matched by the settings that its directory
 * records.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loadModel } from '@coref/span-model';
import type { Manifest, Example } from '@coref/span-model';
import { emitWarning } from '../options.js';
import { planStage } from '../data/plan-epochs.js';
import { getRecordTime } from '../checkpoint/run-directory.js';
import type { RunState } from '../checkpoint/run-directory.js';
import type { Stage } from '../recipe/stage-schema.js';
import { format1Models } from './format-1-models.js';
import { hasProgress, listModels, loadStart } from './run-request.js';
import type { RunRequest, SavedRun } from './run-request.js';
import { hashShippedModel } from './shipped-models.js';

/** Finds a run without `origin` that is consistent with the request, if the request names a replaced model. */
export async function findFormat1Run(request: RunRequest, runs: readonly SavedRun[]): Promise<SavedRun | undefined> {
  const candidates = runs.filter(({ state }) => !state.origin);
  if (candidates.length === 0 || usesLaterKeys(request.stage) || !listModels(request.stage).some(isReplaced)) return;
  // An experiment's stages are trained and matched in the same order, so the oldest match belongs to this stage.
  candidates.sort((a, b) => getRecordTime(a.directory) - getRecordTime(b.directory));
  for (const run of candidates.filter(hasProgress)) {
    if (!(await matchesRun(request, run))) continue;
    emitWarning(
      request.options,
      `The fingerprint of the run in ${run.directory} cannot be verified without the earlier shipped weights. Its ` +
        'architecture, dev corpora and step counts match the recipe; the other settings are assumed to be unchanged.',
    );
    return run;
  }
  // A run that was killed before it saved anything has no settings to compare, so it is restarted.
  return candidates.find((run) => !hasProgress(run) && run.state.epochs.length === 0);
}

function isReplaced(model: unknown): boolean {
  const released = format1Models.get(model);
  return released !== undefined && released.hash !== hashShippedModel(model as string);
}

function usesLaterKeys({ architecture, corpora, ...stage }: Stage): boolean {
  const { partialAnnotation, sampling, lowercase, wordVectorLoss, batchTokens } = stage;
  const values: unknown[] = [
    architecture.implicitKinds,
    partialAnnotation,
    sampling,
    lowercase,
    wordVectorLoss,
    batchTokens,
  ];
  for (const { supervises, genderSwap } of corpora) values.push(supervises, genderSwap);
  return values.some((value) => value !== undefined);
}

async function matchesRun(request: RunRequest, { directory, state }: SavedRun): Promise<boolean> {
  const { stage, corpora, options } = request;
  const devNames = corpora.filter(({ dev }) => dev.length > 0).map(({ name }) => name);
  if (state.epochs.some(({ dev }) => !isDeepStrictEqual(Object.keys(dev).sort(), devNames.sort()))) return false;
  // Only a run with a `start` model has an epoch 0.
  if (Boolean(stage.start) !== (state.epochs.at(0)?.epoch === 0)) return false;

  const hasModel = existsSync(join(directory, 'model.json'));
  const model = await (hasModel ? loadModel(directory, options) : loadStart(request));
  return matchesManifest(stage, model.manifest) && matchesPlan(stage, planStage(stage, corpora, model), state);
}

function matchesManifest(stage: Stage, { architecture, decoding, int8 }: Manifest): boolean {
  const hasProperties = (actual: object, expected: object) => isDeepStrictEqual(actual, { ...actual, ...expected });
  return (
    hasProperties(architecture, { ...format1Models.get(stage.start)?.architecture, ...stage.architecture }) &&
    hasProperties(decoding, stage.decoding) &&
    (stage.int8 === undefined || stage.int8 === int8)
  );
}

/** Whether the recorded step counts are possible under `plan`. They depend on the data and on how it is split. */
function matchesPlan({ epochs, patience }: Stage, plan: Example[][], state: RunState): boolean {
  const lastEpoch = state.epochs.at(-1)?.epoch ?? 0;
  const [epochStart, epochEnd] = [lastEpoch, lastEpoch + 1].map((epoch) => plan.slice(0, epoch).flat().length);
  if (lastEpoch > epochs) return false;
  if (state.finished) return state.steps === epochStart && (lastEpoch === epochs || patience !== undefined);
  // `running.steps` excludes the steps that had no candidate.
  return state.steps - state.running.steps >= epochStart && state.steps <= epochEnd;
}
