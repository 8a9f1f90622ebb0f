import { constants } from 'node:buffer';
import { basename } from 'node:path';
import { detectSyntax, isSampleComplete } from './detect-format.js';
import { peekStream } from '@coref/core/internal';
import type { SourceLocation } from '../source-location.js';
import { createConllReader } from '../conll/reader.js';
import { createConlluReader } from '../conllu/reader.js';
import { joinText } from '../stream/decode-text.js';
import { createWebAnnoReader } from '../table/webanno-reader.js';
import { NotCorpusError, readLineRecords, type InputRecord, type ReadOptions } from './records.js';
import { MAX_RECORD_BYTES } from '../stream/split-lines.js';
import { rejectTextFormat } from '../stream/unsupported-formats.js';

const NOT_A_CORPUS =
  'unrecognized corpus format; expected "#begin document" (CoNLL-2012, SemEval), ten columns (CoNLL-U) or JSON Lines';

export interface FileSource {
  /** The path for messages. */
  file: string;
  /** The prefix of default ids, where the run reads several files. */
  name?: string;
  /** Whether the file was found in a directory, and not named by the caller. */
  isInDirectory?: boolean;
}

/** Yields the records of one file. Throws if the rest of the file cannot be read. */
export async function* readFileRecords(
  textChunks: AsyncGenerator<string>,
  { file, name, isInDirectory }: FileSource,
  options: ReadOptions,
): AsyncGenerator<InputRecord> {
  const { fromText, maxTextLength = constants.MAX_STRING_LENGTH, onWarning = process.emitWarning } = options;
  try {
    const [head, text] = await peekStream(textChunks, (chunks) => isSampleComplete(chunks.join('')));
    const sample = head.join('');
    // A failed export leaves an empty file, which must not be accepted as a corpus of zero documents.
    if (!sample.trim() && !fromText) throw new NotCorpusError('the file is empty', { file });
    const syntax = detectSyntax(sample, file, options);
    if (syntax !== 'ancora') rejectTextFormat(sample, file);
    const location: SourceLocation = { file, name, line: 1, warn: onWarning };
    const fileId = name ?? basename(file);
    // The JSON, XML and table readers are imported on demand: their libraries load slower than a small corpus is read.
    switch (syntax) {
      case 'conll':
        return yield* readLineRecords(text, createConllReader(location));
      case 'conllu':
        return yield* readLineRecords(text, createConlluReader(location));
      case 'webanno':
        return yield* readLineRecords(text, createWebAnnoReader(fileId, location));
      case 'ancora': {
        const { parseAncora } = await import('../ancora/reader.js');
        const xml = await joinText(text, file, MAX_RECORD_BYTES);
        return yield { id: fileId, hasDefaultId: true, file, toDocument: () => parseAncora(xml, fileId, location) };
      }
      case 'json-lines':
        return yield* readLineRecords(
          text,
          (await import('../json/json-records.js')).createJsonLinesReader(location, options),
        );
      case 'json-values':
        return yield* (await import('../json/array-reader.js')).readJsonValues(text, location, options);
      case 'table':
        // A table has no annotations, so in a corpus directory it is treated as metadata.
        if (isInDirectory && !fromText) throw new NotCorpusError(NOT_A_CORPUS, { file });
        return yield* (await import('../table/csv-reader.js')).readTable(text, sample, location, options);
      case 'text': {
        if (!fromText && !sample.includes('\0')) throw new NotCorpusError(NOT_A_CORPUS, { file, line: 1 });
        const content = await joinText(text, file, maxTextLength);
        if (fromText) yield { id: fileId, hasDefaultId: true, file, toDocument: () => fromText(fileId, content) };
      }
    }
  } finally {
    await textChunks.return(undefined);
  }
}
