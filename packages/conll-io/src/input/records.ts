import { InputError, type Document, type Fields, type OffsetConvention } from '@coref/core';
import { validateLines, splitLines } from '../stream/split-lines.js';
import type { SourceLocation } from '../source-location.js';

export interface ReadOptions {
  /** Splits a text into words. If set, a file in no corpus format is read as one plain text; otherwise it is an error. */
  fromText?: (id: string, text: string) => Document;
  /** The maximum length of a plain text. Reading stops with an error at this limit. */
  maxTextLength?: number;
  /** The column of a CSV or TSV file that has the text. Default: `text`, in any case. */
  textColumn?: string;
  /** The unit of mention offsets. Default: `utf16`, with an error if they match only another convention. */
  offsets?: OffsetConvention;
  /** Read the `predicted_clusters` of e2e-coref's output, where there are any, and not its gold `clusters`. */
  predicted?: boolean;
  /** Called for anything that is skipped, such as a licence in a corpus's directory. Default: `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

/** One document of the input, not yet parsed, or a line or file that cannot be read. */
export interface InputRecord {
  /** The document id. Undefined only if the record cannot be parsed. */
  id?: string;
  /** Whether the input gives no id, so that `id` is derived from the file name and position. */
  hasDefaultId?: boolean;
  file?: string;
  line?: number;
  /** A JSON object or table row as it was given. */
  fields?: Fields;
  /** The part of `fields` that is an input for the resolver. Undefined for a record of a tokenized corpus. */
  input?: Fields;
  /** @throws InputError if the record is unreadable or invalid. */
  toDocument(): Document;
}

/** A file that a directory may contain besides its corpus, such as a licence. */
export class NotCorpusError extends InputError {}

export function createFailedRecord(error: InputError): InputRecord {
  return {
    file: error.file,
    line: error.line,
    toDocument() {
      throw error;
    },
  };
}

/** A record for `lines`, which start at `location`. `parse` runs only if they pass `validateLines`. */
export function createLinesRecord(
  id: string,
  lines: string[],
  location: SourceLocation,
  parse: () => Document,
): InputRecord {
  return {
    id,
    file: location.file,
    line: location.line,
    toDocument() {
      validateLines(lines, location);
      return parse();
    },
  };
}

/** A push parser that returns each record as soon as its last line is known. */
export interface LineReader {
  pushLine(line: string): InputRecord | undefined;
  endInput(): InputRecord | undefined;
}

export async function* readLineRecords(text: AsyncIterable<string>, reader: LineReader): AsyncGenerator<InputRecord> {
  for await (const lines of splitLines(text)) {
    for (const line of lines) {
      const record = reader.pushLine(line);
      if (record) yield record;
    }
  }
  const last = reader.endInput();
  if (last) yield last;
}
