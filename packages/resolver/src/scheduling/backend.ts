import type { Scorer } from '@coref/core';
import { prepareDocument } from '../input/prepare-document.js';
import type { ValidatedInput } from '../input/validate-input.js';
import type { Resolution, ResolveOptions } from '../types.js';
import { Scheduler } from './scheduler.js';

/** One validated call of `Resolver.resolve`. */
export interface Job {
  input: ValidatedInput;
  options: Omit<ResolveOptions, 'signal'>;
}

/** The execution backend for the jobs of a `Resolver`. */
export interface Backend {
  /** The maximum number of running jobs. It is 1 until the model has loaded. */
  readonly concurrency: number;
  /** The id of the process that runs the model, if that is not the calling process. */
  readonly pid?: number;
  /** Queues a job. The promise rejects as soon as `signal` aborts. */
  runJob(job: Job, signal: AbortSignal): Promise<Resolution>;
  close?(): void;
}

/** Creates a backend that runs jobs in the calling process. */
export function createLocalBackend(loadScorer: () => Promise<Scorer>): Backend {
  const scheduler = new Scheduler(loadScorer);
  return {
    get concurrency() {
      return scheduler.concurrency;
    },
    async runJob({ input, options }, signal) {
      return (await scheduler.scheduleDocument(() => prepareDocument(input, options), { ...options, signal }))
        .resolution;
    },
  };
}
