import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CorefError } from '@coref/core';
import { readJson } from '@coref/encoder/internal';
import type { Values } from '@coref/graph';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { readCheckpoint, writeCheckpoint } from './checkpoint-file.js';

const epochSchema = z.object({
  /** The epoch number. Epoch 0 is the `start` model, before any step. */
  epoch: z.int(),
  /** The mean losses over the epoch's steps. */
  loss: z.object({ detection: z.number(), cluster: z.number() }).optional(),
  /** CoNLL F1 by corpus, and their mean, which selects the best epoch. */
  dev: z.record(z.string(), z.number()),
  score: z.number().optional(),
});

/** Identifies a run without the weights of the shipped models that it names, which a release may replace. */
const originSchema = z.object({
  /** A hash of the settings and data. */
  recipeHash: z.string(),
  /**
   * The `start` model, if any, and then the teachers; empty if none is shipped. `hash` is absent if `shippedName` no
   * longer resolves.
   */
  models: z.array(z.object({ shippedName: z.string().optional(), hash: z.string().optional() })),
  /** True if the run began in format 1 on an encoder whose tokenizer files contradict each other. */
  ignoreTokenizerConfig: z.boolean().optional(),
});

const progressSchema = z.object({
  format: z.literal(1),
  /** A hash of the settings, data and initial weights, so that a directory never mixes two runs. */
  fingerprint: z.string(),
  origin: originSchema.optional(),
  steps: z.int(),
  /** The loss sums of the current epoch so far. */
  running: z.object({ steps: z.int(), detection: z.number(), cluster: z.number() }),
  epochs: z.array(epochSchema),
  bestEpoch: z.int().optional(),
  finished: z.boolean(),
});

export type EpochResult = z.output<typeof epochSchema>;
export type RunOrigin = z.output<typeof originSchema>;
export type RunState = z.output<typeof progressSchema>;

const RECORD_FILE = 'training.json';
const CHECKPOINT_FILE = 'checkpoint.safetensors';
const LOCK_FILE = 'training.lock';
const TEMPORARY_FILE = /^\.?(checkpoint|weights)\.safetensors\.(\d+|[\da-f-]{36}|[\da-f]{8}\.partial)$/;

/** Reads the record of the run in `directory`, if there is one. */
export async function readRunState(directory: string): Promise<RunState | undefined> {
  const path = join(directory, RECORD_FILE);
  return existsSync(path) ? readJson(path, progressSchema, (message) => new CorefError(message)) : undefined;
}

/** Returns the modification time of the record in `directory`, in milliseconds. */
export function getRecordTime(directory: string): number {
  return statSync(join(directory, RECORD_FILE)).mtimeMs;
}

export function hasCheckpoint(directory: string): boolean {
  return existsSync(join(directory, CHECKPOINT_FILE));
}

function createProgress(): Pick<RunState, 'steps' | 'running' | 'epochs' | 'finished'> {
  return { steps: 0, running: { steps: 0, detection: 0, cluster: 0 }, epochs: [], finished: false };
}

/** A run's output directory: the best model so far, a JSON record of its progress, and a checkpoint until the run ends. */
export class RunDirectory {
  private constructor(
    readonly path: string,
    readonly close: () => Promise<void>,
  ) {}

  /** Locks the directory. The lock of a killed process expires after ten seconds. */
  static async open(path: string): Promise<RunDirectory> {
    await mkdir(path, { recursive: true });
    const modelFiles = (await readdir(path)).filter((name) =>
      /^(model\.json|weights\.safetensors|checkpoint\.safetensors)$/.test(name),
    );
    if (modelFiles.length > 0 && !existsSync(join(path, RECORD_FILE))) {
      throw new CorefError(`out: ${path} contains a model that training would overwrite; choose another directory`);
    }
    const options = {
      lockfilePath: join(path, LOCK_FILE),
      stale: 10_000,
      retries: { retries: 24, factor: 1, minTimeout: 500 },
    };
    const release = await lockfile.lock(path, options).catch((cause: NodeJS.ErrnoException) => {
      throw cause.code === 'ELOCKED'
        ? new CorefError(`out: ${path} is locked by another training run`, { cause })
        : cause;
    });
    return new RunDirectory(path, release);
  }

  /** Throws unless the directory is unused or contains the run with one of `fingerprints`. */
  async checkFingerprint(fingerprints: readonly string[]): Promise<void> {
    const recorded = await readRunState(this.path);
    if (recorded && !fingerprints.includes(recorded.fingerprint)) {
      throw new CorefError(
        `out: ${this.path} contains a run with other settings, data or initial weights; choose another directory, or delete it`,
      );
    }
  }

  /** Writes the run's identity to its record, and keeps any recorded progress. */
  async saveIdentity(identity: Pick<RunState, 'fingerprint' | 'origin'>): Promise<RunState> {
    return this.writeRecord({
      format: 1,
      ...identity,
      ...createProgress(),
      ...(await readRunState(this.path)),
      ...identity,
    });
  }

  /** The run's progress, after `saveIdentity`. The checkpoint, if there is one, is read into `state`. */
  async resumeRun(state: ReadonlyMap<string, Values>): Promise<RunState> {
    const { format, fingerprint, origin } = (await readRunState(this.path)) as RunState;
    // A write that was killed leaves its temporary file, which can be as large as the checkpoint.
    for (const name of await readdir(this.path)) if (TEMPORARY_FILE.test(name)) await rm(join(this.path, name));
    if (!hasCheckpoint(this.path)) return { format, fingerprint, origin, ...createProgress() };
    const runJson = await readCheckpoint(join(this.path, CHECKPOINT_FILE), state);
    return { ...progressSchema.parse(JSON.parse(runJson)), fingerprint, origin };
  }

  /** Writes `state` and the step that it belongs to in one atomic operation. */
  async saveCheckpoint(run: RunState, state: ReadonlyMap<string, Values>): Promise<void> {
    await writeCheckpoint(join(this.path, CHECKPOINT_FILE), state, JSON.stringify(run));
    await this.writeRecord(run);
  }

  async markFinished(run: RunState): Promise<void> {
    await this.writeRecord(Object.assign(run, { finished: true }));
    await rm(join(this.path, CHECKPOINT_FILE), { force: true });
  }

  private async writeRecord(run: RunState): Promise<RunState> {
    await writeFileAtomic(join(this.path, RECORD_FILE), `${JSON.stringify(run, null, 2)}\n`);
    return run;
  }
}
