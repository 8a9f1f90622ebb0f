import { readRecords, type InputRecord, type ReadOptions } from '@coref/conll-io';
import { documentFromText, InputError } from '@coref/core';
import { MAX_TEXT_LENGTH } from '@coref/resolver';
import {
  mergeRecordOptions,
  prepareDocument,
  requestsRewrite,
  type BatchItem,
  type RecordOptions,
} from '@coref/resolver/internal';
import { printWarning, type OutputOptions } from './output.js';

/** The record keys that are read as the document, or that a result overwrites. */
const CONSUMED_KEYS = ['text', 'words', 'turns', 'mentions', 'clusters', 'rewritten', 'error'];

type ItemOptions = Pick<ReadOptions, 'textColumn'> & Pick<OutputOptions, 'format'>;

function prepareRecord(
  record: InputRecord,
  defaults: RecordOptions,
  format: string,
): ReturnType<BatchItem['prepareTask']> {
  const options = mergeRecordOptions(record.fields, defaults);
  if (requestsRewrite(options) && format !== 'json') {
    throw new InputError(`options.rewrite: the format "${format}" has no rewritten text; pass --format json`);
  }
  if (!record.input) return { prepared: { document: record.toDocument() }, options };
  const prepared = prepareDocument(record.input, options, record.id);
  const fields = Object.entries(record.fields ?? {}).filter(([key]) => !CONSUMED_KEYS.includes(key));
  return { prepared: { ...prepared, document: { ...prepared.document, fields: Object.fromEntries(fields) } }, options };
}

/**
 * Yields the documents of all `files` in order. An unreadable record or file is one item whose `prepareTask` throws.
 * @param defaults The options of a record that has none of its own.
 */
export async function* readBatchItems(
  files: readonly string[],
  defaults: RecordOptions = {},
  { textColumn, format = 'json' }: ItemOptions = {},
): AsyncGenerator<BatchItem> {
  const fromText = (id: string, text: string) => documentFromText(id, text, defaults);
  // The input's clusters are overwritten, so either e2e-coref field, gold or predicted, can be read.
  const readOptions = {
    fromText,
    textColumn,
    predicted: false,
    maxTextLength: MAX_TEXT_LENGTH,
    onWarning: printWarning,
  };
  for await (const record of readRecords(files, readOptions)) {
    yield {
      fields: { ...record.fields, id: record.fields?.id ?? record.id },
      location: { file: record.file, line: record.line },
      prepareTask: () => prepareRecord(record, defaults, format),
    };
  }
}
