import { existsSync } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from '@coref/core';
import lockfile from 'proper-lockfile';
import type { CachedRepository } from './cache.js';
import type { HubClient } from './client.js';
import { RetryableStatusError, UnreachableError } from './errors.js';
import { hasChecksum } from './checksum.js';
import type { HubOptions, RemoteFile } from './types.js';

/** The maximum number of consecutive attempts that receive no new bytes. */
const MAX_STALLED_ATTEMPTS = 3;
const RETRY_DELAY_MS = 250;

type ProgressCallback = (byteCount: number) => void;

/** Downloads a file, verifies its checksum, and only then links it into its snapshot. */
export async function downloadFile(
  client: HubClient,
  cached: CachedRepository,
  file: RemoteFile,
  onDownload: HubOptions['onDownload'],
): Promise<void> {
  const blob = cached.getBlobPath(file.checksum);
  // Python uses flock, which Node lacks, so the two must never share a partial file.
  const partialPath = `${blob}.coref.incomplete`;
  const reportProgress: ProgressCallback = (done) => onDownload?.({ file: file.name, done, total: file.size });
  await mkdir(dirname(blob), { recursive: true });
  await runWithFileLock(join(cached.lockDirectory, `${file.checksum}.coref`), async (signal) => {
    if (existsSync(blob) && (await hasChecksum(blob, file.checksum))) return;
    // The second attempt starts at offset 0, in case an earlier run left a corrupt partial file.
    for (let attempt = 0; attempt < 2; attempt++) {
      await resumeDownload(client, file, partialPath, (done) => {
        signal.throwIfAborted();
        reportProgress(done);
      });
      const isValid = await hasChecksum(partialPath, file.checksum);
      signal.throwIfAborted();
      if (isValid) return rename(partialPath, blob);
      await rm(partialPath);
    }
    throw new ModelError(
      `${file.name} of ${cached.name} failed checksum verification twice; expected ${file.checksum}.`,
    );
  });
  await cached.linkBlob(file);
}

/** Appends to the partial file with range requests until it has `file.size` bytes. */
async function resumeDownload(
  client: HubClient,
  file: RemoteFile,
  partialPath: string,
  reportProgress: ProgressCallback,
): Promise<void> {
  await (await open(partialPath, 'a')).close();
  let { size } = await stat(partialPath);
  for (let maxSize = size, failures = 0; size < file.size;) {
    let failure = new UnreachableError('The connection closed before the end of the response body.');
    try {
      await writeResponseBody(await client.openStream(file, size), partialPath, size, reportProgress);
    } catch (error) {
      if (!(error instanceof UnreachableError)) throw error;
      failure = error;
    }
    ({ size } = await stat(partialPath));
    failures = size > maxSize ? 0 : failures + 1;
    maxSize = Math.max(maxSize, size);
    // The client has already retried an HTTP status.
    if (failures === MAX_STALLED_ATTEMPTS || failure instanceof RetryableStatusError) {
      throw new ModelError(
        `The download of ${file.name} stopped at ${size} of ${file.size} bytes; run again to resume. ${failure.message}`,
        { cause: failure },
      );
    }
    await sleep(failures * RETRY_DELAY_MS);
  }
}

async function writeResponseBody(
  { isResumed, chunks }: Awaited<ReturnType<HubClient['openStream']>>,
  partialPath: string,
  from: number,
  reportProgress: ProgressCallback,
): Promise<void> {
  const output = await open(partialPath, isResumed ? 'a' : 'w');
  try {
    let done = isResumed ? from : 0;
    reportProgress(done);
    for await (const chunk of chunks) {
      reportProgress((done += chunk.length));
      await output.appendFile(chunk);
    }
  } finally {
    await output.close();
  }
}

/** Runs `task` under a cross-process lock. A lock goes stale after 10 s, as on suspend; `task`'s signal then aborts. */
async function runWithFileLock(path: string, task: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const onCompromised = (cause: Error) =>
    controller.abort(
      new ModelError(`The download lock ${path} was acquired by another process. Run again.`, { cause }),
    );
  await mkdir(dirname(path), { recursive: true });
  let release: (() => Promise<void>) | undefined;
  while (!release) {
    release = await lockfile.lock(path, { realpath: false, onCompromised }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw error;
      return sleep(RETRY_DELAY_MS, undefined);
    });
  }
  try {
    await task(controller.signal);
  } finally {
    if (!controller.signal.aborted) await release();
  }
}
