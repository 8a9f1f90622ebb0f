import { InputError, type Cluster, type Document, type Fields } from '@coref/core';
import type { Ensemble } from '@coref/ensemble';
import { getCalibration } from '@coref/models';
import type { Prepared } from '../input/prepare-document.js';
import { download, loadScorer } from '../model/load-scorer.js';
import { listModelNames, modelOptionsSchema, type ModelOptions } from '../model/model-options.js';
import { createAbortScope } from '../scheduling/abort-scope.js';
import { mapInOrder } from '../scheduling/map-in-order.js';
import { getWindowSize, Scheduler } from '../scheduling/scheduler.js';
import type { Resolution, ResolveOptions } from '../types.js';
import { Journal } from './journal.js';
import { pickOptions, type RecordOptions } from './records.js';

export interface BatchOptions extends ModelOptions, ResolveOptions {
  /** Resolve only inputs `index`, `index + count`, `index + 2 * count` and so on, counted from 1. */
  shard?: { index: number; count: number };
  /** A file that records finished documents, from which an interrupted batch resumes. It is removed at the end. */
  journalPath?: string;
}

/** One document of a batch, not yet validated. */
export interface BatchItem {
  /** The fields that are copied to the item's output record. */
  fields: Fields;
  /** The source location, for error messages. */
  location?: { file?: string; line?: number };
  /** @throws InputError if the item is invalid. */
  prepareTask(): Task;
}

export type BatchOutcome = { fields: Fields } & (
  { document: Document; resolution: Resolution } | { error: InputError }
);

interface Task {
  prepared: Prepared;
  options: RecordOptions;
}

type JournalEntry = { clusters: Cluster[]; resolution: Resolution } | { error: string };

interface Step {
  outcome: BatchOutcome;
  /** Set if the outcome is newly computed and the batch has a journal. */
  newEntry?: { key: string; entry: JournalEntry };
}

/**
 * Resolves `items` in the calling process and passes the outcomes, in order, to `consumeOutcomes`. An `InputError` is
 * the outcome of its item; any other error ends the batch. No model is loaded before the first outcome is requested.
 * @param options `releaseModel` releases the model at the end, which is unnecessary if the process then exits.
 */
export async function runBatch(
  items: AsyncIterable<BatchItem>,
  consumeOutcomes: (outcomes: AsyncIterable<BatchOutcome>) => unknown,
  options: BatchOptions & { releaseModel?: boolean },
): Promise<void> {
  const modelOptions = pickOptions(options, modelOptionsSchema);
  let scorer: Ensemble | undefined;
  const scheduler = new Scheduler(async () => (scorer = await loadScorer(modelOptions)));
  const { signal, abort } = createAbortScope(options.signal);
  let journal: Journal<JournalEntry> | undefined;
  let isExhausted = false;

  /**
   * Yields a function that runs each item. The journal must be replayed in input order, so this generator replays it.
   */
  async function* planSteps(): AsyncGenerator<() => Promise<Step>> {
    for await (const item of selectShard(items, options.shard)) {
      signal.throwIfAborted();
      let task: Task;
      try {
        task = item.prepareTask();
      } catch (error) {
        const outcome = createFailure(item, requireInputError(error));
        yield async () => ({ outcome });
        continue;
      }
      const key = journal?.computeKey(task);
      const replayed = key ? await journal?.replayEntry(key) : undefined;
      yield async () => {
        const entry = replayed ?? (await computeEntry(task, scheduler, signal));
        return { outcome: createOutcome(item, task, entry), newEntry: key && !replayed ? { key, entry } : undefined };
      };
    }
  }

  async function* generateOutcomes(): AsyncGenerator<BatchOutcome> {
    if (options.journalPath === undefined) await scheduler.getScorer();
    else journal = await openJournal(options.journalPath, modelOptions);
    const getSize = () => getWindowSize(scheduler.concurrency);
    for await (const { outcome, newEntry } of mapInOrder(planSteps(), (runStep) => runStep(), getSize)) {
      if (newEntry) await journal?.appendEntry(newEntry.key, newEntry.entry);
      yield outcome;
    }
    isExhausted = true;
  }

  let isComplete = false;
  try {
    await consumeOutcomes(generateOutcomes());
    isComplete = isExhausted;
  } finally {
    abort();
    await journal?.close(isComplete);
    if (options.releaseModel) await scheduler.waitForRunningTasks().then(() => scorer?.release());
  }
}

async function* selectShard<Item>(items: AsyncIterable<Item>, shard = { index: 1, count: 1 }): AsyncGenerator<Item> {
  let itemIndex = 0;
  for await (const item of items) if (itemIndex++ % shard.count === shard.index - 1) yield item;
}

async function openJournal(path: string, options: ModelOptions): Promise<Journal<JournalEntry>> {
  const model = listModelNames(options);
  if (!model) {
    throw new InputError(
      'journalPath: a loaded model has no file hashes, which resuming requires; pass its directory as model',
    );
  }
  const hashes = (await download({ ...options, model })).map((fetched) => fetched.hashes);
  return Journal.open(path, [hashes, options.int8, model.map(getCalibration)]);
}

async function computeEntry(
  { prepared, options }: Task,
  scheduler: Scheduler,
  signal: AbortSignal,
): Promise<JournalEntry> {
  // An `InputError` from loading is not caused by this document.
  await scheduler.getScorer();
  try {
    const { document, resolution } = await scheduler.scheduleDocument(() => prepared, { ...options, signal });
    return { clusters: document.clusters, resolution };
  } catch (error) {
    return { error: requireInputError(error).message };
  }
}

/** Returns `error` if it is an `InputError`, and throws it otherwise. */
function requireInputError(error: unknown): InputError {
  if (error instanceof InputError) return error;
  throw error;
}

function createFailure({ fields, location }: BatchItem, error: InputError): BatchOutcome {
  return { fields, error: error.file ? error : new InputError(error.reason, { ...location, code: error.code }) };
}

function createOutcome(item: BatchItem, { prepared }: Task, entry: JournalEntry): BatchOutcome {
  if ('error' in entry) return createFailure(item, new InputError(entry.error));
  const document = { ...prepared.document, clusters: entry.clusters };
  return { fields: item.fields, document, resolution: entry.resolution };
}
