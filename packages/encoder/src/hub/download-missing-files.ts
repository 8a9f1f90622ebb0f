import { ModelError } from '@coref/core';
import { type CachedRepository, isCommit } from './cache.js';
import { HubClient } from './client.js';
import { downloadFile } from './download-file.js';
import { MissingFileError, UnreachableError } from './errors.js';
import type { HubSettings } from './environment.js';
import type { SnapshotOptions, RemoteFile, FileSelection } from './types.js';

/**
 * Downloads the selected files that are not cached, and returns their commit.
 * `fallbackCommit` is a cached commit with every required file, returned if the metadata requests fail.
 */
export async function downloadMissingFiles(
  cached: CachedRepository,
  files: Required<FileSelection>,
  settings: HubSettings,
  { revision = 'main', onDownload, fetch, fallbackCommit }: SnapshotOptions & { fallbackCommit?: string },
): Promise<string> {
  const client = new HubClient(cached.name, settings, fetch);
  let plan: DownloadPlan;
  try {
    plan = await planDownloads(client, cached, files, revision);
  } catch (error) {
    // An HTTP error for an optional file does not invalidate the cached required files.
    if (
      fallbackCommit &&
      (error instanceof UnreachableError || fallbackCommit === (await cached.resolveCommit(revision)))
    )
      return fallbackCommit;
    throw error;
  }
  const { commit, absent, missing } = plan;
  try {
    for (const name of absent) await cached.recordMissingFile(commit, name);
    if (!isCommit(revision)) await cached.recordCommit(revision, commit);
    for (const file of missing.sort((a, b) => a.size - b.size)) await downloadFile(client, cached, file, onDownload);
  } catch (cause) {
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    if (fallbackCommit === commit) return commit;
    throw new ModelError(`Cannot write to the cache (${cause.message}). Set HF_HUB_CACHE to a writable directory.`, {
      cause,
    });
  }
  return commit;
}

/** Downloads a file of a cached commit again. The corrupt copy stays until its replacement is verified. */
export async function repairFile(
  cached: CachedRepository,
  commit: string,
  name: string,
  settings: HubSettings,
  { onDownload, fetch }: SnapshotOptions,
): Promise<void> {
  const client = new HubClient(cached.name, settings, fetch);
  const file = await client.fetchMetadata(commit, name);
  if (!file) throw new MissingFileError(`${cached.name} has no ${name} at revision ${commit}.`, name);
  await downloadFile(client, cached, { ...file, commit }, onDownload);
}

interface DownloadPlan {
  commit: string;
  /** Optional files that the repository does not have. */
  absent: string[];
  missing: RemoteFile[];
}

/** Fetches all metadata first, so that a missing required file fails before any download. */
async function planDownloads(
  client: HubClient,
  cached: CachedRepository,
  { required, optional }: Required<FileSelection>,
  revision: string,
): Promise<DownloadPlan> {
  let commit = await cached.resolveCommit(revision);
  const absent: string[] = [];
  const missing: RemoteFile[] = [];
  for (const name of [...required, ...optional]) {
    if (commit && cached.hasFile(commit, name)) continue;
    const file = await client.fetchMetadata(commit ?? revision, name);
    if (file) {
      // The first response pins the commit, so a concurrent push cannot mix two revisions.
      commit ??= file.commit;
      missing.push({ ...file, commit });
    } else if (required.includes(name)) {
      throw new MissingFileError(`${cached.name} has no ${name} at revision ${revision}.`, name);
    } else absent.push(name);
  }
  if (!commit) throw new ModelError(`${cached.name} has none of ${optional.join(', ')} at revision ${revision}.`);
  return { commit, absent, missing };
}
