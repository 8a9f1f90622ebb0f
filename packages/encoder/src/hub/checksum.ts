import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readCacheFile, writeCacheFile } from '../io/cache-file.js';

/** A smaller file is hashed in a few milliseconds. */
const MIN_RECORDED_BYTES = 2 ** 22;

export interface FileInspection {
  sha256: string;
  /** For a blob of the hub cache: whether its contents have the checksum that is its name. */
  isIntact?: boolean;
}

/**
 * Hashes a file. A large file's hash is recorded under `assetsDirectory` and reused until its metadata changes.
 * @param force true ignores a recorded hash
 */
export async function inspectFile(path: string, assetsDirectory: string, force = false): Promise<FileInspection> {
  const realPath = await realpath(path);
  const { size, ino, mtimeMs, ctimeMs } = await stat(realPath);
  const name = basename(realPath);
  const isBlob = basename(dirname(realPath)) === 'blobs' && /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
  // A blob's record must outlive a copy into a container image, which changes `ino` and `ctimeMs`.
  const metadata = isBlob ? [realPath, size, mtimeMs] : [realPath, size, ino, mtimeMs, ctimeMs];
  const recordName = `${createHash('sha256').update(metadata.join('\n')).digest('hex')}.sha256`;
  const recordPath = size < MIN_RECORDED_BYTES ? undefined : join(assetsDirectory, 'coref', 'hashes', recordName);
  const recorded = recordPath && !force && (await readCacheFile(recordPath));
  if (recorded) return { sha256: recorded.toString(), ...(isBlob && { isIntact: true }) };

  const sha256 = await computeDigest(realPath, createHash('sha256'));
  const isIntact = isBlob ? (name.length === 64 ? sha256 === name : await hasChecksum(realPath, name)) : undefined;
  if (recordPath) {
    const update =
      isIntact === false ? rm(recordPath, { force: true }) : writeCacheFile(recordPath, Buffer.from(sha256));
    // If the directory is read-only, the file is hashed again on the next load.
    await update.catch(() => undefined);
  }
  return { sha256, isIntact };
}

/** Whether a file has the hub's checksum, which is a SHA-256 or a Git blob id. */
export async function hasChecksum(path: string, checksum: string): Promise<boolean> {
  const { size } = await stat(path);
  const hash = checksum.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  return (await computeDigest(path, hash)) === checksum;
}

async function computeDigest(path: string, hash: Hash): Promise<string> {
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
