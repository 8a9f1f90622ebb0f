export type { EpochResult } from './checkpoint/run-directory.js';
export * from './experiment/run-experiment.js';
export type { TrainingLosses } from './loop/trainer.js';
export type { TrainOptions } from './options.js';
export type { Experiment, ExperimentInput } from './recipe/experiment-schema.js';
export { readRecipe } from './recipe/read-recipe.js';
export type { CorpusInput, DocumentSource, Settings, Stage, StageInput } from './recipe/stage-schema.js';
export { train, trainOnce, type TrainResult } from './train.js';
export * from './transfer.js';
