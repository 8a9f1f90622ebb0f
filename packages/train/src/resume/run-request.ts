import type { ScorerCache } from '@coref/core';
import { loadModel } from '@coref/span-model';
import type { SpanModel } from '@coref/span-model';
import type { Corpus } from '../data/load-corpus.js';
import { initializeModel } from '../loop/initialize-model.js';
import type { TrainOptions } from '../options.js';
import { hasCheckpoint } from '../checkpoint/run-directory.js';
import type { RunState } from '../checkpoint/run-directory.js';
import type { Stage } from '../recipe/stage-schema.js';

/** A stage with its data loaded, before its models are loaded. */
export interface RunRequest {
  stage: Stage;
  corpora: Corpus[];
  recipeHash: string;
  cache: ScorerCache;
  options: TrainOptions;
}

export interface SavedRun {
  directory: string;
  state: RunState;
}

export function hasProgress({ directory, state }: SavedRun): boolean {
  return state.finished || hasCheckpoint(directory);
}

/** The `start` model, if any, and then the teachers. */
export function listModels({ start, teacher = [] }: Stage): (string | SpanModel)[] {
  return start ? [start, ...teacher] : teacher;
}

/**
 * Loads the model whose weights the first step, or a checkpoint, overwrites. A run with a `start` saves its model
 * before its first checkpoint, so if `directory` has a checkpoint, `start` is not needed.
 */
export function loadStart({ stage, corpora, options, cache }: RunRequest, directory?: string): Promise<SpanModel> {
  return stage.start && directory && hasCheckpoint(directory)
    ? loadModel(directory, options)
    : initializeModel(stage, corpora, options, cache);
}
