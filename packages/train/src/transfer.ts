/** The learning methods of Lai and Ji (sections 2.2 and 2.3) and of Min (section 3.3). Each calls `trainOnce`, and throws as `train` does. */
import type { SpanModel } from '@coref/span-model';
import type { TrainOptions } from './options.js';
import { mergeSettings } from './recipe/stage-schema.js';
import type { CorpusInput, Settings, StageInput } from './recipe/stage-schema.js';
import { trainOnce } from './train.js';

export interface Baseline extends Settings {
  target: CorpusInput;
}

export interface Continued extends Baseline {
  source: CorpusInput;
  /** Overrides for the first stage, such as its `epochs`. */
  sourceSettings?: Settings;
}

export interface Joint extends Baseline {
  source: CorpusInput;
  /** The number of passes over `target` per pass over `source`: 1 in Lai and Ji, the default, and 6 in Min. */
  repeatTarget?: number;
}

/**
 * Trains on `target` alone.
 * @returns the model of the best epoch
 */
export async function baseline({ target, ...settings }: Baseline, options: TrainOptions): Promise<SpanModel> {
  return (await trainOnce({ ...settings, corpora: [target] }, options)).model;
}

/**
 * Trains on `source` and then on `target`: Equations 5 and 6, and Min's PIPELINE.
 * @returns the model of the second stage's best epoch
 */
export async function continuedTraining(
  { source, target, sourceSettings = {}, ...settings }: Continued,
  options: TrainOptions,
): Promise<SpanModel> {
  const start = await baseline({ ...mergeSettings(settings, sourceSettings), target: source }, options);
  return (await trainOnce({ ...settings, start, corpora: [target] }, options)).model;
}

/**
 * Trains on `source` and `target`, shuffled together in each epoch: Equation 7, and Min's JOINT.
 * @returns the model of the epoch with the best dev score on `target`
 */
export async function jointTraining(
  { source, target, repeatTarget = 1, ...settings }: Joint,
  options: TrainOptions,
): Promise<SpanModel> {
  const corpora = [
    { ...source, dev: undefined },
    { ...target, repeat: repeatTarget * (target.repeat ?? 1) },
  ];
  return (await trainOnce({ ...settings, corpora }, options)).model;
}

/**
 * `continuedTraining` whose `source` is a corpus of Wikipedia links from `coref wiki`: section 2.3.
 * @returns the model of the second stage's best epoch
 */
export function wikipediaPretraining({ source, ...rest }: Continued, options: TrainOptions): Promise<SpanModel> {
  return continuedTraining({ ...rest, source: { ...source, scheme: 'partial' } }, options);
}

export interface Distillation extends Settings {
  /** One model, or the members of an ensemble. */
  teacher: NonNullable<StageInput['teacher']>;
  /** The corpora. `train` may be unannotated text. A `dev` with clusters selects the best epoch. */
  corpora: StageInput['corpora'];
}

/**
 * Trains a student, usually with a smaller encoder or fewer layers, on the teacher's mention and antecedent scores.
 * @returns the student of the best epoch
 */
export async function distill(stage: Distillation, options: TrainOptions): Promise<SpanModel> {
  return (await trainOnce(stage, options)).model;
}
