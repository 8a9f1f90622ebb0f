import { InputError } from '@coref/core';
import Bzip2 from '@foxglove/wasm-bz2';

// The decoder accepts only whole streams, and a dump can be one 20 GB stream. Blocks are independent but not
// byte-aligned, so they are located by their magic numbers and each is decoded as a separate stream, on any thread.
const BLOCK_MAGIC = 0x314159265359n;
const END_MAGIC = 0x177245385090n;
const MAGIC_BITS = 48;
const CRC_BITS = 32;
const STREAM_HEADER = Buffer.from('BZh9');
/** A block has up to 900,000 bytes, and run-length encoding expands 5 bytes to at most 255. */
const MAX_DECODED_BYTES = 46_000_000;
const MAX_ENCODED_BYTES = 2_000_000;
/** Enough for a stream footer and the headers of a few empty streams. */
const TRAILER_BYTES = 256;

/** One block: bits `start` to `end` of `bytes`. */
export interface Bzip2Block {
  bytes: Uint8Array;
  start: number;
  end: number;
}

const CORRUPT_BZIP2 = 'the bzip2 data is corrupt';

function readBits(bytes: Uint8Array, start: number, count: number): bigint {
  const end = Math.ceil((start + count) / 8);
  const value = bytes.subarray(start >> 3, end).reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asUintN(count, value >> BigInt(end * 8 - start - count));
}

function toBigEndianBytes(value: bigint, length: number): Buffer {
  return Buffer.from(value.toString(16).padStart(2 * length, '0'), 'hex');
}

/** Returns the bit offsets of `magic` in ascending order, starting at `startByte`. */
function findMagicOffsets(bytes: Buffer, magic: bigint, startByte: number): number[] {
  const bitOffsets: number[] = [];
  for (let shift = 0; shift < 8; shift++) {
    const wholeBytes = toBigEndianBytes(magic << BigInt(8 - shift), 7).subarray(1, 6);
    for (
      let byteOffset = bytes.indexOf(wholeBytes, startByte + 1);
      byteOffset >= 0;
      byteOffset = bytes.indexOf(wholeBytes, byteOffset + 1)
    ) {
      const bit = (byteOffset - 1) * 8 + shift;
      if (bit + MAGIC_BITS <= bytes.length * 8 && readBits(bytes, bit, MAGIC_BITS) === magic) bitOffsets.push(bit);
    }
  }
  return bitOffsets.sort((a, b) => a - b);
}

/** Yields the blocks of one or more streams. Throws if the last block is truncated. */
export async function* splitBzip2Blocks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Bzip2Block> {
  let buffered = Buffer.alloc(0);
  let start = -1;
  const sliceBlock = (end: number): Bzip2Block => ({
    bytes: new Uint8Array(buffered.subarray(start >> 3, Math.ceil(end / 8))),
    start: start & 7,
    end: end - (start & ~7),
  });
  for await (const chunk of chunks) {
    const searchStart = Math.max(0, buffered.length - 7);
    buffered = Buffer.concat([buffered, chunk]);
    for (const next of findMagicOffsets(buffered, BLOCK_MAGIC, searchStart)) {
      if (next <= start) continue;
      if (start >= 0) {
        const trailer = Math.max(start >> 3, (next >> 3) - TRAILER_BYTES);
        yield sliceBlock(findMagicOffsets(buffered.subarray(0, next >> 3), END_MAGIC, trailer)[0] ?? next);
      }
      start = next;
    }
    if (start >= 0) [buffered, start] = [buffered.subarray(start >> 3), start & 7];
    if (buffered.length > MAX_ENCODED_BYTES) throw new InputError(CORRUPT_BZIP2);
  }
  const end = findMagicOffsets(buffered, END_MAGIC, 0).at(0);
  if (end === undefined) throw new InputError('the dump is truncated');
  if (start >= 0) yield sliceBlock(end);
}

/**
 * Decodes blocks in order with `decodeAll`, which may read ahead. The magic number occurs by chance inside a block in
 * about 1 of 1,500 English dumps, so a block that fails is retried concatenated with the next.
 */
export async function* decodeBzip2(
  blocks: AsyncIterable<Bzip2Block>,
  decodeAll: (blocks: AsyncIterable<Bzip2Block>) => AsyncIterable<Uint8Array | undefined>,
): AsyncGenerator<Uint8Array> {
  const pending: Bzip2Block[] = [];
  const trackedBlocks = (async function* () {
    for await (const block of blocks) yield pending[pending.push(block) - 1];
  })();
  let failed: Bzip2Block | undefined;
  for await (const decoded of decodeAll(trackedBlocks)) {
    const block = pending.shift() as Bzip2Block;
    const bytes = failed ? await decodeBzip2Block(concatenateBlocks(failed, block)) : decoded;
    if (failed && !bytes) break;
    failed = bytes ? undefined : block;
    if (bytes) yield bytes;
  }
  if (failed) throw new InputError(CORRUPT_BZIP2);
}

function concatenateBlocks(first: Bzip2Block, second: Bzip2Block): Bzip2Block {
  const head = first.bytes.subarray(0, first.end >> 3);
  return { bytes: Buffer.concat([head, second.bytes]), start: first.start, end: 8 * head.length + second.end };
}

let decoder: Promise<Bzip2> | undefined;

/** Returns undefined for a corrupt block, since an error would lose its class when cloned from a worker. */
export async function decodeBzip2Block({ bytes, start, end }: Bzip2Block): Promise<Uint8Array | undefined> {
  const byteCount = (end - start) >> 3;
  const remainingBits = (end - start) & 7;
  if (byteCount * 8 < MAGIC_BITS + CRC_BITS) return undefined;
  const body = new Uint8Array(byteCount);
  for (let i = 0; i < byteCount; i++) body[i] = (bytes[i] << start) | ((bytes[i + 1] ?? 0) >> (8 - start));
  // The checksum of a stream with one block equals the block's checksum.
  const crc = readBits(body, MAGIC_BITS, CRC_BITS);
  const tail = (((readBits(bytes, end - remainingBits, remainingBits) << 48n) | END_MAGIC) << 32n) | crc;
  const stream = Buffer.concat([STREAM_HEADER, body, toBigEndianBytes(tail << BigInt(8 - remainingBits), 11)]);
  const bzip2 = await (decoder ??= Bzip2.init());
  try {
    return bzip2.decompress(stream, MAX_DECODED_BYTES);
  } catch {
    return undefined;
  }
}
