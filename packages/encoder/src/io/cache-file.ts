/** A cache file is its payload followed by the payload's CRC-32. */
import { readFile, writeFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { writeAtomically } from '@coref/core/internal';

const CHECKSUM_BYTES = 4;
/** The initial CRC value. With 0, a file of four zero bytes would be a valid empty payload. */
const INITIAL_CRC = 1;

function computeChecksum(payload: Uint8Array): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(payload, INITIAL_CRC));
  return checksum;
}

export function writeCacheFile(path: string, payload: Uint8Array): Promise<void> {
  return writeAtomically(path, (temporaryPath) => writeFile(temporaryPath, [payload, computeChecksum(payload)]));
}

/** The payload of `writeCacheFile`, or undefined if the file is missing, unreadable or corrupt. */
export async function readCacheFile(path: string): Promise<Buffer | undefined> {
  const bytes = await readFile(path).catch(() => undefined);
  const payload = bytes?.subarray(0, -CHECKSUM_BYTES);
  return payload && bytes?.subarray(-CHECKSUM_BYTES).equals(computeChecksum(payload)) ? payload : undefined;
}
