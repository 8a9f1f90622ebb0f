import { isUtf8 } from 'node:buffer';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '@coref/core';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { peekStream } from '@coref/core/internal';
import { rejectBinaryFormat } from './unsupported-formats.js';

type Bytes = AsyncIterable<Uint8Array>;

const GZIP_MAGIC = Buffer.of(0x1f, 0x8b);
const SIGNATURE_LENGTH = 8;

/** The sentinel for invalid UTF-8 bytes, so that only the record that contains them fails. */
export const INVALID_TEXT_SENTINEL = '\0';
export const INVALID_TEXT_REASON = 'invalid UTF-8; save the file as UTF-8';

async function peekSignature(bytes: Bytes): Promise<[Buffer, Bytes]> {
  const [head, allBytes] = await peekStream(bytes, (chunks) => Buffer.concat(chunks).length >= SIGNATURE_LENGTH);
  return [Buffer.concat(head).subarray(0, SIGNATURE_LENGTH), allBytes];
}

async function* decompressIfGzip(input: Bytes, file: string): AsyncGenerator<Uint8Array> {
  const [signature, bytes] = await peekSignature(input);
  if (signature.indexOf(GZIP_MAGIC) !== 0) return yield* bytes;
  try {
    // A failure anywhere in the pipeline is thrown by its last stream.
    yield* pipeline(bytes, createGunzip({ chunkSize: 1 << 18 }), () => {});
  } catch (cause) {
    throw new InputError('the gzip data is corrupt or truncated', { file, cause });
  }
}

function markInvalidRuns(bytes: Buffer): Buffer {
  if (isUtf8(bytes)) return bytes;
  const markRun = (run: string): string => (isUtf8(Buffer.from(run, 'latin1')) ? run : INVALID_TEXT_SENTINEL);
  return Buffer.from(bytes.toString('latin1').replace(/[\x80-\xff]+/g, markRun), 'latin1');
}

/** Replaces each run of non-ASCII bytes that is not UTF-8 with `INVALID_TEXT_SENTINEL`. */
async function* markInvalidUtf8(bytes: Bytes): AsyncGenerator<Uint8Array> {
  let pending: Uint8Array = Buffer.alloc(0);
  for await (const chunk of bytes) {
    const joined = Buffer.concat([pending, chunk]);
    // The last character may continue in the next chunk.
    const tail = joined.subarray(-3);
    const lead = tail.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0);
    const end = tail[lead] >= 0xc0 ? joined.length - tail.length + lead : joined.length;
    yield markInvalidRuns(joined.subarray(0, end));
    pending = joined.subarray(end);
  }
  yield markInvalidRuns(Buffer.from(pending));
}

/** Decodes a file chunk by chunk, and strips the byte order mark. The text may contain `INVALID_TEXT_SENTINEL`. */
export async function* decodeText(input: Bytes, file: string): AsyncGenerator<string> {
  const [signature, bytes] = await peekSignature(decompressIfGzip(input, file));
  const encoding = getBOMEncoding(signature) ?? 'utf-8';
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decodeChunk = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch (cause) {
      throw new InputError(INVALID_TEXT_REASON, { file, cause });
    }
  };
  for await (const chunk of encoding === 'utf-8' ? markInvalidUtf8(bytes) : bytes) {
    // Validated inside the loop, so that an exception closes the file.
    rejectBinaryFormat(signature, file);
    yield decodeChunk(chunk);
  }
  yield decodeChunk();
}

/** Concatenates the chunks of one text. Throws at `INVALID_TEXT_SENTINEL`, or as soon as the length exceeds `maxLength`. */
export async function joinText(chunks: AsyncIterable<string>, file: string, maxLength: number): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    const index = chunk.indexOf(INVALID_TEXT_SENTINEL);
    if (index >= 0) {
      throw new InputError(INVALID_TEXT_REASON, { file, line: (text + chunk.slice(0, index)).split('\n').length });
    }
    if (text.length + chunk.length > maxLength) {
      const reason = `the text is longer than the limit of ${maxLength} characters; split it into parts`;
      throw new InputError(reason, { file });
    }
    text += chunk;
  }
  return text;
}
