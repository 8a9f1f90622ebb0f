import { basename, dirname, join } from 'node:path';
import { formatJsonLine } from '@coref/conll-io';
import type { Document } from '@coref/core';
import type { BatchOptions } from '@coref/resolver';
import { createOutputRecord, pickOptions, recordOptionsSchema, runBatch } from '@coref/resolver/internal';
import type { BatchOutcome, RecordOptions } from '@coref/resolver/internal';
import { getModelOptions, type ModelFlags } from '../options/model-options.js';
import { FailureLog } from './input.js';
import { isFileOutput, printEscapedText, writeOutput, type OutputOptions } from './output.js';
import { readBatchItems } from './read-batch-items.js';

export interface ResolveFlags extends ModelFlags, OutputOptions, RecordOptions, Pick<BatchOptions, 'shard'> {
  textColumn?: string;
}

/**
 * Resolves every document of `files` and writes the results in order.
 * @throws CorefError after the last document, if any document was invalid.
 */
export async function resolveFiles(files: readonly string[], flags: ResolveFlags): Promise<void> {
  const { out, shard, format } = flags;
  const failures = new FailureLog();
  const writeOutcomes = (outcomes: AsyncIterable<BatchOutcome>) =>
    format === 'json'
      ? printEscapedText(formatJsonLines(outcomes, failures), out, {
          getStatus: () => failures.getStatus('has-errors'),
        })
      : writeOutput(extractDocuments(outcomes, failures), { ...flags, getStatus: () => failures.getStatus('partial') });
  const items = readBatchItems(files, pickOptions(flags, recordOptionsSchema), flags);
  const journalPath = isFileOutput(out) ? join(dirname(out), `.${basename(out)}.resume`) : undefined;
  try {
    await runBatch(items, writeOutcomes, { ...getModelOptions(flags), shard, journalPath });
  } finally {
    // After a failure, a pending read would keep the process alive until the producer writes again.
    if (files.includes('-')) process.stdin.destroy();
  }
  failures.throwIfAny();
}

async function* formatJsonLines(outcomes: AsyncIterable<BatchOutcome>, failures: FailureLog): AsyncGenerator<string> {
  for await (const outcome of outcomes) {
    if ('error' in outcome) failures.reportError(outcome.error);
    const result = 'error' in outcome ? { error: outcome.error.message } : outcome.resolution;
    yield formatJsonLine(createOutputRecord(outcome.fields, result));
  }
}

async function* extractDocuments(
  outcomes: AsyncIterable<BatchOutcome>,
  failures: FailureLog,
): AsyncGenerator<Document> {
  for await (const outcome of outcomes) {
    if ('error' in outcome) failures.reportError(outcome.error);
    else yield outcome.document;
  }
}
