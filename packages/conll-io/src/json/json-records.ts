import { InputError, type Document, type Fields } from '@coref/core';
import { collectOtherFields, isObject, parseJson, toId } from './json-fields.js';
import { formatPartId } from '../document-metadata.js';
import { createParseError, createDefaultId, type SourceLocation } from '../source-location.js';
import { E2E_KEYS, parseE2e } from './e2e-reader.js';
import { JSON_KEYS, parseCharacterOffsets } from './offset-reader.js';
import { parsePreco, parseWlCoref, PRECO_KEYS, WL_COREF_KEYS } from './research-readers.js';
import { parseTokenized, TOKENIZED_KEYS } from './tokenized-reader.js';
import { createFailedRecord, type InputRecord, type LineReader, type ReadOptions } from '../input/records.js';
import { validateLines } from '../stream/split-lines.js';
import { describeUnsupported } from '../stream/unsupported-formats.js';

interface JsonFormat {
  parse: (value: Fields, id: string, location: SourceLocation, options: ReadOptions) => Document;
  /** The keys that `parse` reads. The others become `Document.fields`. */
  keys: readonly string[];
}

const CHARACTER_OFFSETS: JsonFormat = { parse: parseCharacterOffsets, keys: JSON_KEYS };

function selectFormat(value: Fields): JsonFormat {
  if ('text' in value && ('id' in value || !('sentences' in value))) return CHARACTER_OFFSETS;
  if ('mention_clusters' in value) return { parse: parsePreco, keys: PRECO_KEYS };
  if ('cased_words' in value) return { parse: parseWlCoref, keys: WL_COREF_KEYS };
  if (!('sentences' in value)) return CHARACTER_OFFSETS;
  const isTokenized = 'id' in value && !('doc_key' in value);
  return isTokenized ? { parse: parseTokenized, keys: TOKENIZED_KEYS } : { parse: parseE2e, keys: E2E_KEYS };
}

/** The parts of an OntoNotes document share their `document_id`. */
function getWlCorefId({ document_id: name, part_id: part }: Fields): unknown {
  return typeof name === 'string' && toId(part) ? formatPartId(name, Number(part)) : name;
}

function findUnsupportedReason(value: Fields): string | undefined {
  if ('%TYPES' in value || '_views' in value) {
    return describeUnsupported('UIMA CAS JSON', 'export WebAnno TSV 3 or CoNLL-2012');
  }
  const isLabelStudio = isObject(value.data) && 'annotations' in value && !('text' in value);
  const remedy = 'convert each task to {"text", "clusters"} with character offsets';
  return isLabelStudio ? describeUnsupported('a Label Studio export', remedy) : undefined;
}

/** Creates the record for a JSON value at `location`. `ordinal` is its default id, and a string is a text. */
export function createJsonRecord(
  json: unknown,
  ordinal: number,
  location: SourceLocation,
  options: ReadOptions,
): InputRecord {
  const value = typeof json === 'string' ? { text: json } : json;
  if (!isObject(value))
    return createFailedRecord(createParseError(location, 0, 'expected a JSON object, such as {"text": "…"}'));
  const unsupported = findUnsupportedReason(value);
  if (unsupported) return { ...createFailedRecord(createParseError(location, 0, unsupported)), id: toId(value.id) };

  const format = selectFormat(value);
  const givenId = toId(
    (format.parse === parseE2e ? value.doc_key : value.id) ??
      value.doc_key ??
      getWlCorefId(value) ??
      (isObject(value.metadata) ? value.metadata.doc_id : undefined),
  );
  const id = givenId ?? createDefaultId(location, ordinal);
  const { file, line } = location;
  return {
    id,
    hasDefaultId: givenId === undefined,
    file,
    line,
    fields: value,
    input: format === CHARACTER_OFFSETS ? value : undefined,
    toDocument() {
      // An id that is not a string is kept as a field too, so that a JSON writer restores its type.
      const keys = typeof value.id === 'string' ? format.keys : format.keys.filter((key) => key !== 'id');
      try {
        const document = format.parse(value, id, location, options);
        const fields = { ...collectOtherFields(value, keys).fields, ...document.fields };
        return {
          ...document,
          clusters: document.clusters.filter(({ mentions }) => mentions.length > 0),
          ...(value.partlyAnnotated === true && { partlyAnnotated: true }),
          ...collectOtherFields(fields, []),
        };
      } catch (error) {
        throw error instanceof InputError && !error.file ? createParseError(location, 0, error.reason) : error;
      }
    },
  };
}

/** Returns `location` with a `warn` that reports only the first warning of a file. */
export function limitWarnings(location: SourceLocation): SourceLocation {
  let hasWarned = false;
  const emitWarning = (message: string): void => {
    if (!hasWarned) location.warn?.(message);
    hasWarned = true;
  };
  return { ...location, warn: emitWarning };
}

export function createJsonLinesReader(start: SourceLocation, options: ReadOptions): LineReader {
  const fileLocation = limitWarnings(start);
  let line = 0;
  return {
    pushLine(text) {
      const location = { ...fileLocation, line: ++line };
      if (!text.trim()) return undefined;
      let value: unknown;
      try {
        validateLines([text], location);
        value = parseJson(text.trim());
      } catch (cause) {
        if (cause instanceof InputError) return createFailedRecord(cause);
        return createFailedRecord(
          createParseError(location, 0, `the line is not one JSON object: ${(cause as Error).message}`),
        );
      }
      return createJsonRecord(value, line, location, options);
    },
    endInput: () => undefined,
  };
}
