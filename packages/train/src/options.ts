import type { EncoderOptions } from '@coref/encoder';
import type { TrainingLosses } from './loop/trainer.js';
import type { EpochResult } from './checkpoint/run-directory.js';

export interface TrainOptions extends EncoderOptions {
  /** The output directory for the best model and the checkpoint. If a checkpoint exists, training resumes. */
  out: string;
  /** A directory that caches the frozen layers' output for other runs. By default it is in `out` until the run ends. */
  cache?: string;
  /** The minimum interval between checkpoints; 60 by default. A checkpoint is also written after each epoch. */
  checkpointSeconds?: number;
  /** With `batchTokens`: how many steps share one transfer of the optimizer state. 16 on CUDA and 1 on the CPU by default. */
  stepsPerRun?: number;
  /** `done` and `total` count tokens over all epochs. `loss` is the epoch's mean so far. */
  onStep?: (progress: { done: number; total: number; epoch: number; loss: TrainingLosses }) => void;
  onEpoch?: (result: EpochResult) => void;
  /** Reports a shipped model that has changed since the run began. By default, `process.emitWarning`. */
  onWarning?: (message: string) => void;
  signal?: AbortSignal;
}

export function emitWarning({ onWarning }: TrainOptions, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message);
}
