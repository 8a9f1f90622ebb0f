import { Tokenizer, TokenParser, TokenType } from '@streamparser/json';
import { parseNumber } from './json-fields.js';
import { createJsonRecord, limitWarnings } from './json-records.js';
import { createParseError, type SourceLocation } from '../source-location.js';
import { INVALID_TEXT_SENTINEL, INVALID_TEXT_REASON } from '../stream/decode-text.js';
import { createFailedRecord, type InputRecord, type ReadOptions } from '../input/records.js';
import { MAX_RECORD_BYTES, RECORD_TOO_LONG } from '../stream/split-lines.js';

class LosslessTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    // The parser forwards the value without reading it.
    return parseNumber(digits) as number;
  }
}

/** Yields the elements of a JSON array, or a sequence of indented objects, without loading the whole file. */
export async function* readJsonValues(
  text: AsyncIterable<string>,
  start: SourceLocation,
  options: ReadOptions,
): AsyncGenerator<InputRecord> {
  const fileLocation = limitWarnings(start);
  const tokenizer = new LosslessTokenizer({ stringBufferSize: 2 ** 16 });
  const parser = new TokenParser({ separator: '' });
  const records: InputRecord[] = [];
  let line = 1;
  let recordCount = 0;
  let depth = 0;
  let current: { line?: number; bytes: number; hasInvalidText?: boolean } = { bytes: 0 };

  tokenizer.onToken = (info) => {
    if (info.token === TokenType.LEFT_BRACE) current.line ??= line;
    if (info.token === TokenType.LEFT_BRACE || info.token === TokenType.LEFT_BRACKET) depth++;
    if (info.token === TokenType.RIGHT_BRACE || info.token === TokenType.RIGHT_BRACKET) depth--;
    parser.write(info);
  };
  parser.onValue = ({ value, parent, stack }) => {
    const isElement = stack.length === 1 && Array.isArray(parent);
    if (!isElement && (stack.length > 0 || Array.isArray(value))) return;
    if (isElement) parent.length = 0;
    const location = { ...fileLocation, line: current.line ?? line };
    const record = createJsonRecord(value, ++recordCount, location, options);
    records.push(
      current.hasInvalidText ? createFailedRecord(createParseError(location, 0, INVALID_TEXT_REASON)) : record,
    );
    current = { bytes: 0 };
  };

  const createError = (reason: string) =>
    createParseError(
      { ...fileLocation, line },
      0,
      `${reason}; nothing after the first ${recordCount} records was read`,
    );
  for await (const chunk of text) {
    try {
      for (const [segment] of chunk.matchAll(/[^\n\0]+|[\n\0]/g)) {
        if ((current.bytes += Buffer.byteLength(segment)) > MAX_RECORD_BYTES) break;
        if (segment === INVALID_TEXT_SENTINEL) current.hasInvalidText = true;
        else tokenizer.write(segment);
        if (segment === '\n') line++;
      }
    } catch (cause) {
      throw createError(`invalid JSON: ${(cause as Error).message}`);
    } finally {
      yield* records.splice(0);
    }
    if (current.bytes > MAX_RECORD_BYTES) throw createError(RECORD_TOO_LONG);
  }
  if (depth > 0) throw createError('the JSON is truncated');
}
