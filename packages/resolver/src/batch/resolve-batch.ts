import { z } from 'zod';
import { parseArgument, validateIterable } from '../input/parse-argument.js';
import { prepareDocument } from '../input/prepare-document.js';
import { optionsSchema } from '../input/validate-input.js';
import { functionSchema, listModelNames, modelOptionsSchema } from '../model/model-options.js';
import type { Input, Resolved } from '../types.js';
import {
  createOutputRecord,
  getInputFields,
  mergeRecordOptions,
  pickOptions,
  recordOptionsSchema,
  type RecordOptions,
} from './records.js';
import { runBatch, type BatchItem, type BatchOptions, type BatchOutcome } from './run-batch.js';

/** An input whose `options`, if it has any, override those of the batch. */
export type BatchInput = string | (Exclude<Input, string> & { options?: RecordOptions });

/** The result of an input, or its fields with the message of its `InputError`. */
export type BatchResult<T extends Input> =
  | (Resolved<T> & { error?: undefined })
  | ((T extends string ? { text?: string } : Partial<Omit<T, 'error' | 'clusters'>>) & {
      error: string;
      clusters?: undefined;
    });

const batchOptionsSchema = modelOptionsSchema.extend({
  ...optionsSchema.shape,
  shard: z
    .object({ index: z.int().positive(), count: z.int().positive() })
    .refine(({ index, count }) => index <= count, 'expected an index from 1 to count')
    .optional(),
  journalPath: z.string().min(1).optional(),
});

/**
 * Resolves a corpus in the calling process, with bounded memory and optional resumption. An invalid input gives a
 * result with an `error` and does not stop the batch.
 * @param inputs An array, an iterable or a stream of inputs. Inputs are read ahead to fill the model's batches.
 * @param writeResults Receives the results in input order, including those that are replayed from the journal. The
 * journal is removed only after `writeResults` has read every result and returned.
 * @throws InputError if an argument is invalid, and ModelError or DeviceError if the model does not load.
 */
export async function resolveBatch<T extends BatchInput>(
  inputs: Iterable<T> | AsyncIterable<T>,
  writeResults: (results: AsyncIterable<BatchResult<T>>) => unknown,
  options: BatchOptions = {},
): Promise<void> {
  validateIterable(inputs, 'inputs');
  parseArgument(functionSchema, writeResults, 'writeResults');
  parseArgument(batchOptionsSchema, options, 'options');
  const defaults = pickOptions(options, recordOptionsSchema);

  async function* createItems(): AsyncGenerator<BatchItem> {
    for await (const input of inputs) {
      yield {
        fields: getInputFields(input),
        prepareTask() {
          const inputOptions = mergeRecordOptions(input, defaults);
          return { prepared: prepareDocument(input, inputOptions), options: inputOptions };
        },
      };
    }
  }

  async function* createResults(outcomes: AsyncIterable<BatchOutcome>): AsyncGenerator<BatchResult<T>> {
    for await (const outcome of outcomes) {
      const result = 'error' in outcome ? { error: outcome.error.message } : outcome.resolution;
      yield createOutputRecord(outcome.fields, result) as BatchResult<T>;
    }
  }

  // The caller owns a model that was passed already loaded.
  const releaseModel = listModelNames(options) !== undefined;
  await runBatch(createItems(), (outcomes) => writeResults(createResults(outcomes)), { ...options, releaseModel });
}
