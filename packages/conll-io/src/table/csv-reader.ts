import { documentFromText, type Fields } from '@coref/core';
import { parse, type Options } from 'csv-parse';
import { parse as parseSync } from 'csv-parse/sync';
import { SAMPLE_LINE_COUNT } from '../input/detect-format.js';
import { collectOtherFields } from '../json/json-fields.js';
import { createParseError, createDefaultId, quoteExcerpt, type SourceLocation } from '../source-location.js';
import { INVALID_TEXT_SENTINEL, INVALID_TEXT_REASON } from '../stream/decode-text.js';
import { createFailedRecord, NotCorpusError, type InputRecord, type ReadOptions } from '../input/records.js';
import { MAX_RECORD_BYTES, RECORD_TOO_LONG } from '../stream/split-lines.js';

const CSV_OPTIONS: Options = { relax_quotes: true, relax_column_count: true, record_delimiter: ['\r\n', '\n', '\r'] };
/** The keys that are reserved for results. A column with such a name gets a suffix. */
const RESULT_KEYS = ['text', 'clusters', 'rewritten', 'error'];

interface Header {
  delimiter: string;
  line: number;
  /** The key of each column in `InputRecord.fields`. */
  keys: string[];
  names: string[];
}

function findColumn(names: string[], name: string): number {
  return names.includes(name) ? names.indexOf(name) : names.findIndex((n) => n.toLowerCase() === name.toLowerCase());
}

function createKeys(names: string[], textIndex: number): string[] {
  const used = new Set(RESULT_KEYS);
  const idIndex = findColumn(names, 'id');
  return names.map((name, index) => {
    if (index === textIndex) return 'text';
    const base = index === idIndex ? 'id' : name || `column_${index + 1}`;
    let key = base;
    for (let ordinal = 2; used.has(key); ordinal++) key = `${base}_${ordinal}`;
    used.add(key);
    return key;
  });
}

/** Finds the first line of `sample` that has the column `textColumn`, and that line's delimiter. */
function findHeader(sample: string, { file }: SourceLocation, textColumn = 'text'): Header {
  const delimiters = /\.tsv(\.gz)?$/i.test(file ?? '') ? ['\t', ',', ';', '|'] : [',', ';', '\t', '|'];
  const lines = sample.split(/\r\n?|\n/, SAMPLE_LINE_COUNT);
  for (const [index, line] of lines.entries()) {
    for (const delimiter of delimiters) {
      const [cells = []] = parseSync(line, { ...CSV_OPTIONS, delimiter, skip_records_with_error: true });
      const names = cells.map((cell) => cell.trim());
      const textIndex = findColumn(names, textColumn);
      if (textIndex >= 0) return { delimiter, line: index + 1, names, keys: createKeys(names, textIndex) };
    }
  }
  const reason = `no column is named ${quoteExcerpt(textColumn)}; the first line is ${quoteExcerpt(lines[0])}`;
  throw new NotCorpusError(`${reason}; name the column with --text-column`, { file, line: 1 });
}

/** Returns the reason that the row is invalid, or undefined. */
function findRowError(cells: string[], raw: string, { keys }: Header): string | undefined {
  if (raw.includes(INVALID_TEXT_SENTINEL)) return INVALID_TEXT_REASON;
  const multilineCell = cells.find((cell) => /[\r\n]/.test(cell) && !raw.includes(`"${cell.replaceAll('"', '""')}"`));
  if (multilineCell)
    return `an unescaped quote joins ${multilineCell.split('\n').length} lines; quote the cell and double its quotes`;
  const hasExtraCells = cells.slice(keys.length).some((cell) => cell.trim());
  if (!hasExtraCells && cells.length > keys.indexOf('text')) return undefined;
  return `the row has ${cells.length} cells and the header has ${keys.length}; quote cells that contain the delimiter`;
}

function createRowRecord(row: Fields, ordinal: number, location: SourceLocation, options: ReadOptions): InputRecord {
  const { fromText = documentFromText } = options;
  const id = String(row.id || createDefaultId(location, ordinal));
  return {
    id,
    hasDefaultId: !row.id,
    file: location.file,
    line: location.line,
    fields: { ...row, id: row.id || undefined },
    input: { text: row.text, lang: row.lang || undefined },
    toDocument: () => ({ ...fromText(id, String(row.text)), ...collectOtherFields(row, ['id', 'text']) }),
  };
}

/** Yields a record for each row of a CSV or TSV file. `sample` is the start of `text`. */
export async function* readTable(
  text: AsyncIterable<string>,
  sample: string,
  start: SourceLocation,
  options: ReadOptions,
): AsyncGenerator<InputRecord> {
  const header = findHeader(sample, start, options.textColumn);
  if (header.line > 1) start.warn?.(`${start.file}: skipped the lines above the header on line ${header.line}`);
  const records: InputRecord[] = [];
  let line = 1;
  let rowCount = 0;
  const addRow = ({ record: cells, raw }: { record: string[]; raw: string }): null => {
    const location = { ...start, line };
    line += cells.join().split(/\r\n?|\n/).length;
    if (location.line <= header.line || cells.every((cell) => !cell.trim())) return null;
    const error = findRowError(cells, raw, header);
    const entries = header.keys.map((key, index) => [key, cells[index] ?? '']);
    // A trailing delimiter makes a column with neither name nor value.
    const row = Object.fromEntries(entries.filter(([, cell], index) => cell || header.names[index]));
    rowCount++;
    records.push(
      error
        ? createFailedRecord(createParseError(location, 0, error))
        : createRowRecord(row, rowCount, location, options),
    );
    return null;
  };
  // Rows are collected by `on_record`, since the stream would discard its buffered rows on an error.
  const parser = parse({
    ...CSV_OPTIONS,
    delimiter: header.delimiter,
    raw: true,
    on_record: addRow as unknown as Options['on_record'],
  }).on('error', () => {});
  const createError = (reason: string) => createParseError({ ...start, line }, 0, `${reason}; no later row was read`);

  let unparsed = '';
  let rowBytes = 0;
  for await (const chunk of text) {
    unparsed += chunk;
    if ((rowBytes += Buffer.byteLength(chunk)) > MAX_RECORD_BYTES) throw createError(RECORD_TOO_LONG);
    // A line that is over the limit never reaches the parser.
    if (!/[\r\n]/.test(chunk)) continue;
    const startLine = line;
    const error = await new Promise((resolve) => parser.write(unparsed, resolve));
    unparsed = '';
    yield* records.splice(0);
    if (error instanceof Error) throw createError(error.message);
    if (line > startLine) rowBytes = 0;
  }
  const error = await new Promise((resolve) => parser.end(unparsed, resolve as () => void));
  yield* records;
  if (error) throw createError('unclosed quote in this row');
}
