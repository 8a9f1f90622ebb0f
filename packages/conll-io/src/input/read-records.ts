import { createReadStream } from 'node:fs';
import { basename, relative } from 'node:path';
import { InputError } from '@coref/core';
import { formatTruncatedList, validateArgument } from '@coref/core/internal';
import { hasInputExtension, listFiles, tryStat, type DirectoryEntry } from './list-files.js';
import { quoteExcerpt } from '../source-location.js';
import { readFileRecords, type FileSource } from './read-file.js';
import { decodeText } from '../stream/decode-text.js';
import { createFailedRecord, NotCorpusError, type InputRecord, type ReadOptions } from './records.js';

const LARGE_READS = { highWaterMark: 1 << 19 };
/** Bounds the memory for detecting repeated ids. */
const MAX_TRACKED_IDS = 2 ** 20;

type InputFile = FileSource & Pick<DirectoryEntry, 'error'>;

interface Input {
  path: string;
  isDirectory: boolean;
  files: InputFile[];
}

/** Expands directories, and gives each file a `name` that no other file of the run has. */
function listInputs(paths: readonly string[]): Input[] {
  const inputs = paths.map((path): Input => {
    if (path === '-') return { path, isDirectory: false, files: [{ file: 'stdin' }] };
    const isDirectory = tryStat(path)?.isDirectory() ?? false;
    const files: InputFile[] = isDirectory
      ? Array.from(listFiles(path), ({ path: file, error }) => ({
          file,
          name: relative(path, file),
          isInDirectory: true,
          error,
        }))
      : [{ file: path, name: paths.length > 1 ? basename(path) : undefined }];
    return { path, isDirectory, files };
  });
  const files = inputs.flatMap((input) => input.files);
  const counts = new Map<string | undefined, number>();
  for (const { name } of files) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const source of files) if (source.name && counts.get(source.name) !== 1) source.name = source.file;
  return inputs;
}

/** Converts a file system error to an `InputError`, and rethrows any error that the input did not cause. */
function toInputError(error: unknown, file: string): InputError {
  if (error instanceof InputError) return error;
  if (!(error instanceof Error && 'syscall' in error)) throw error;
  const isMissing = 'code' in error && error.code === 'ENOENT';
  return new InputError(isMissing ? 'no such file or directory' : error.message, { file, cause: error });
}

async function* readInput({ path, isDirectory, files }: Input, options: ReadOptions): AsyncGenerator<InputRecord> {
  const skipped: string[] = [];
  for (const source of files) {
    const { file, error } = source;
    try {
      if (error) throw error;
      if (isDirectory && !hasInputExtension(file)) skipped.push(relative(path, file));
      else {
        const bytes = path === '-' ? process.stdin : createReadStream(file, LARGE_READS);
        yield* readFileRecords(decodeText(bytes, file), source, options);
      }
    } catch (cause) {
      if (isDirectory && cause instanceof NotCorpusError) skipped.push(relative(path, file));
      else yield createFailedRecord(toInputError(cause, file));
    }
  }
  if (skipped.length === files.length) {
    yield createFailedRecord(new InputError('the directory has no corpus files', { file: path }));
  } else if (skipped.length > 0) {
    const names = formatTruncatedList(skipped);
    (options.onWarning ?? process.emitWarning)(`${path}: skipped files that are not corpora: ${names}`);
  }
}

/**
 * Streams one unparsed record per document, in order. For an unreadable document or file, the record's `toDocument`
 * throws and reading continues.
 * @param paths Files, directories or `-` for standard input.
 * @throws InputError if `paths` is not a string or an array of strings.
 */
export async function* readRecords(
  paths: string | readonly string[],
  options: ReadOptions = {},
): AsyncGenerator<InputRecord> {
  const isValid = [paths].flat().every((path) => typeof path === 'string');
  validateArgument('paths', paths, isValid, 'a path or an array of paths');
  const usedIds = new Set<string>();
  let hasWarned = false;
  for (const input of listInputs([paths].flat())) {
    for await (const record of readInput(input, options)) {
      if (record.id === undefined) {
        yield record;
        continue;
      }
      let id = record.id;
      for (let suffix = 2; record.hasDefaultId && usedIds.has(id); suffix++) id = `${record.id}#${suffix}`;
      if (usedIds.has(id) && !hasWarned) {
        hasWarned = true;
        (options.onWarning ?? process.emitWarning)(`${record.file}: duplicate document id ${quoteExcerpt(id)}`);
      }
      // A copy, since a substring would keep the whole chunk of the file in memory.
      if (usedIds.size < MAX_TRACKED_IDS) usedIds.add(structuredClone(id));
      yield id === record.id ? record : { ...record, id, toDocument: () => ({ ...record.toDocument(), id }) };
    }
  }
}

/** `readRecords` for one stream of text, which `file` names in messages. */
export async function* readStreamRecords(
  text: AsyncGenerator<string>,
  file: string,
  options: ReadOptions,
): AsyncGenerator<InputRecord> {
  try {
    yield* readFileRecords(text, { file }, options);
  } catch (error) {
    yield createFailedRecord(toInputError(error, file));
  }
}
