import { InputError, type Document } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { collectItems } from '../stream/collect-items.js';
import { readRecords, readStreamRecords } from './read-records.js';
import { decodeText } from '../stream/decode-text.js';
import type { InputRecord, ReadOptions } from './records.js';

export interface ReadDocumentsOptions extends ReadOptions {
  /** Called for each document or file that cannot be read, after which reading continues. Default: throw. */
  onError?: (error: InputError) => void;
}

async function* parseRecords(
  records: AsyncIterable<InputRecord>,
  { onError }: ReadDocumentsOptions,
): AsyncGenerator<Document> {
  for await (const record of records) {
    let document: Document;
    try {
      document = record.toDocument();
    } catch (error) {
      if (!onError || !(error instanceof InputError)) throw error;
      onError(error);
      continue;
    }
    yield document;
  }
}

/**
 * Streams the documents of a byte stream, in any readable format and optionally gzipped.
 * @param bytes A Node or web stream, or any async iterable of bytes.
 * @param file The file name for messages. Its extension selects the format if the content does not.
 * @throws InputError for an invalid document, unless `options.onError` is given.
 */
export function readStream(
  bytes: AsyncIterable<Uint8Array>,
  file: string,
  options: ReadDocumentsOptions = {},
): AsyncGenerator<Document> {
  return parseRecords(readStreamRecords(decodeText(bytes, file), file, options), options);
}

/**
 * Streams the documents of corpus files, in any readable format and optionally gzipped.
 * @param paths Files, directories or `-` for standard input.
 * @throws InputError for an unreadable file or an invalid document, unless `options.onError` is given.
 */
export function readDocuments(
  paths: string | readonly string[],
  options: ReadDocumentsOptions = {},
): AsyncGenerator<Document> {
  return parseRecords(readRecords(paths, options), options);
}

/** Reads corpus files into an array. The parameters and errors are those of `readDocuments`. */
export async function readCorpus(
  paths: string | readonly string[],
  options?: ReadDocumentsOptions,
): Promise<Document[]> {
  return collectItems(readDocuments(paths, options));
}

export interface ParseOptions extends ReadDocumentsOptions {
  /** The file name for messages. Its extension selects the format if the content does not. Default: `<string>`. */
  fileName?: string;
}

/**
 * Parses the content of a corpus file, in any readable format.
 * @param text The whole content.
 * @returns The documents, in order.
 * @throws InputError with the line number if `text` is invalid, unless `options.onError` is given.
 */
export async function parseDocuments(text: string, options: ParseOptions = {}): Promise<Document[]> {
  validateArgument('text', text, typeof text === 'string', 'a string');
  async function* generateText(): AsyncGenerator<string> {
    yield text.replace(/^\ufeff/, '');
  }
  return collectItems(
    parseRecords(readStreamRecords(generateText(), options.fileName ?? '<string>', options), options),
  );
}
