import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import { InputError } from '@coref/core';
import { peekStream } from '@coref/core/internal';
import { splitBzip2Blocks, decodeBzip2, type Bzip2Block } from './bzip2.js';

const SIGNATURE_BYTES = 3;

/** Yields the XML of a plain, gzip or bzip2 dump, detected by its magic bytes. Truncated gzip ends without an error. */
export async function* decompressDump(
  source: AsyncIterable<Uint8Array>,
  decodeBlocks: (blocks: AsyncIterable<Bzip2Block>) => AsyncIterable<Uint8Array | undefined>,
): AsyncGenerator<Uint8Array> {
  const [head, chunks] = await peekStream(source, (items) => Buffer.concat(items).length >= SIGNATURE_BYTES);
  const signature = Buffer.concat(head).toString('latin1', 0, SIGNATURE_BYTES);
  if (signature === 'BZh') yield* decodeBzip2(splitBzip2Blocks(chunks), decodeBlocks);
  else if (signature.startsWith('\x1f\x8b')) yield* decompressGzip(chunks);
  else yield* chunks;
}

async function* decompressGzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const gunzipStream = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 18 });
  try {
    // An error in either stream is thrown by the last one.
    yield* pipeline(Readable.from(chunks, { highWaterMark: 1 }), gunzipStream, () => undefined);
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) throw error;
    throw new InputError('the gzip data is corrupt', { cause: error });
  }
}
