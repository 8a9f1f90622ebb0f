import { createParseError, type SourceLocation } from '../source-location.js';
import { INVALID_TEXT_SENTINEL, INVALID_TEXT_REASON } from './decode-text.js';

/** The largest line, JSON value or table row, in UTF-8 bytes. */
export const MAX_RECORD_BYTES = 2 ** 26;
export const RECORD_TOO_LONG = `the record is longer than the limit of ${MAX_RECORD_BYTES / 2 ** 20} MiB; split it into parts`;

/** The sentinel for a line of more than `MAX_RECORD_BYTES`. */
const LONG_LINE_SENTINEL = `${INVALID_TEXT_SENTINEL}long line`;

/** Throws an `InputError` for the first of `lines` that was too long or not UTF-8. */
export function validateLines(lines: readonly string[], location: SourceLocation): void {
  const index = lines.findIndex((line) => line.includes(INVALID_TEXT_SENTINEL));
  if (index >= 0)
    throw createParseError(
      location,
      index,
      lines[index] === LONG_LINE_SENTINEL ? RECORD_TOO_LONG : INVALID_TEXT_REASON,
    );
}

/** Yields whole lines in batches, since awaiting each line would cost more than parsing it. See `validateLines`. */
export async function* splitLines(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  let pending = '';
  let pendingBytes = 0;
  let followsCarriageReturn = false;
  for await (const chunk of text) {
    if (!chunk) continue;
    const content = followsCarriageReturn && chunk[0] === '\n' ? chunk.slice(1) : chunk;
    followsCarriageReturn = chunk.endsWith('\r');
    const lines = content.includes('\r') ? content.split(/\r\n?|\n/) : content.split('\n');
    pendingBytes += Buffer.byteLength(lines[0]);
    lines[0] = pendingBytes > MAX_RECORD_BYTES ? LONG_LINE_SENTINEL : pending + lines[0];
    pending = lines.pop() ?? '';
    if (lines.length > 0) pendingBytes = Buffer.byteLength(pending);
    // Concatenated files have a byte order mark at the start of each.
    yield content.includes('\ufeff') ? lines.map((line) => line.replace(/^\ufeff/, '')) : lines;
  }
  if (pending) yield [pending];
}
