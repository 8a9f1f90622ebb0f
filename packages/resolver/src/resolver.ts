import { CorefError } from '@coref/core';
import { z } from 'zod';
import { parseArgument, validateIterable } from './input/parse-argument.js';
import { validateInput, validateOptions } from './input/validate-input.js';
import { loadScorer } from './model/load-scorer.js';
import { listModelNames, modelOptionsSchema, type ModelOptions } from './model/model-options.js';
import { mergeInputFields } from './resolve-with.js';
import { createAbortScope } from './scheduling/abort-scope.js';
import { createLocalBackend, type Backend } from './scheduling/backend.js';
import { mapInOrder } from './scheduling/map-in-order.js';
import { getWindowSize } from './scheduling/scheduler.js';
import type { Input, Resolution, Resolved, ResolveOptions } from './types.js';
import { WorkerBackend } from './worker/worker-backend.js';

export interface ResolverOptions extends Omit<ModelOptions, 'fetch'> {
  /** Whether overlapping calls settle in the order in which they were made. Default: true. */
  preserveOrder?: boolean;
}

export interface ResolveAllOptions extends ResolveOptions {
  /**
   * Whether to read inputs ahead of the consumer, so that the model receives full batches. Inputs that were read ahead
   * are discarded if iteration stops early. Default: true for an array, and false for any other iterable.
   */
  prefetch?: boolean;
}

const resolverOptionsSchema = modelOptionsSchema
  .omit({ fetch: true })
  .extend({ preserveOrder: z.boolean().optional() });
const prefetchSchema = z.looseObject({ prefetch: z.boolean().optional() });

/**
 * Resolves documents with one model. A model that is given by name runs in a child process, which starts with the first
 * call; a model object runs in the calling process. Overlapping calls start in order and share batches.
 */
export class Resolver {
  readonly #backend: Backend;
  readonly #preserveOrder: boolean;
  readonly #pendingCalls = new Set<AbortController>();
  /** Fulfills when the jobs of all calls so far have settled. */
  #previousJobs: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  /** @throws InputError if an option is unknown or invalid. */
  constructor(options: ResolverOptions = {}) {
    parseArgument(resolverOptionsSchema, options, 'options');
    const { preserveOrder = true, onDownload, ...modelOptions } = options;
    this.#preserveOrder = preserveOrder;
    this.#backend = listModelNames(modelOptions)
      ? new WorkerBackend(modelOptions, onDownload)
      : createLocalBackend(() => loadScorer({ ...modelOptions, onDownload }));
  }

  /** The number of queued and running calls. A server can reject requests when it is high. */
  get pending(): number {
    return this.#pendingCalls.size;
  }

  /** The id of the worker process, if one is running. */
  get pid(): number | undefined {
    return this.#backend.pid;
  }

  /**
   * Resolves one document.
   * @param input A text, or an object with `text`, `words` or `turns`.
   * @returns The clusters, with the other fields of `input`.
   * @throws InputError if `input` or `options` is invalid, and ModelError or DeviceError if the model does not load.
   */
  async resolve<T extends Input>(input: T, options: ResolveOptions = {}): Promise<Resolved<T>> {
    const { signal, ...jobOptions } = validateOptions(options);
    const job = { input: validateInput(input), options: jobOptions };
    signal?.throwIfAborted();
    if (this.#isClosed) throw createClosedError();

    const call = new AbortController();
    const abortCall = () => call.abort(signal?.reason);
    signal?.addEventListener('abort', abortCall);
    this.#pendingCalls.add(call);
    try {
      const resolution = await new Promise<Resolution>((resolve, reject) => {
        call.signal.addEventListener('abort', () => reject(call.signal.reason));
        this.#awaitPreviousJobs(this.#backend.runJob(job, call.signal)).then(resolve, reject);
      });
      return mergeInputFields(input, resolution);
    } finally {
      signal?.removeEventListener('abort', abortCall);
      this.#pendingCalls.delete(call);
    }
  }

  /** Delays `result` until the earlier jobs have settled, if `preserveOrder` is set. */
  #awaitPreviousJobs(result: Promise<Resolution>): Promise<Resolution> {
    if (!this.#preserveOrder) return result;
    const settled = Promise.allSettled([this.#previousJobs, result]).then(() => undefined);
    this.#previousJobs = settled;
    return settled.then(() => result);
  }

  /**
   * Resolves many documents with bounded memory.
   * @param inputs An array, an iterable or a stream of inputs.
   * @returns The results in input order.
   * @throws The error of the first input that fails, after the results before it.
   */
  async *resolveAll<T extends Input>(
    inputs: Iterable<T> | AsyncIterable<T>,
    options: ResolveAllOptions = {},
  ): AsyncGenerator<Resolved<T>> {
    validateIterable(inputs, 'inputs');
    const { prefetch = Array.isArray(inputs), ...otherOptions } = parseArgument(prefetchSchema, options, 'options');
    const resolveOptions = validateOptions(otherOptions);
    const { signal, abort } = createAbortScope(resolveOptions.signal);
    try {
      yield* mapInOrder(
        inputs,
        (input) => this.resolve(input, { ...resolveOptions, signal }),
        () => (prefetch ? getWindowSize(this.#backend.concurrency) : 1),
      );
    } finally {
      abort();
    }
  }

  /** Rejects the pending calls and ends the worker process. An idle resolver does not keep a program alive. */
  close(): void {
    this.#isClosed = true;
    for (const call of this.#pendingCalls) call.abort(createClosedError());
    this.#backend.close?.();
  }
}

function createClosedError(): CorefError {
  return new CorefError('The resolver is closed', { code: 'ERR_COREF_CLOSED' });
}

let defaultResolver: Resolver | undefined;

/**
 * Resolves one document with the default model, in a worker process that all such calls share.
 * @param input A text, or an object with `text`, `words` or `turns`.
 * @returns The clusters, with the other fields of `input`.
 * @throws InputError if `input` or `options` is invalid, and ModelError or DeviceError if the model does not load.
 */
export function resolve<T extends Input>(input: T, options?: ResolveOptions): Promise<Resolved<T>> {
  return (defaultResolver ??= new Resolver()).resolve(input, options);
}
