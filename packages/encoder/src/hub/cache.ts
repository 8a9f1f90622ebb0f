import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { writeAtomically } from '@coref/core/internal';
import type { RemoteFile } from './types.js';

export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision);

/** One repository in the cache that Python's `huggingface_hub` also reads and writes. */
export class CachedRepository {
  readonly directory: string;
  readonly lockDirectory: string;

  constructor(
    cacheDirectory: string,
    readonly name: string,
  ) {
    const key = `models--${name.replace('/', '--')}`;
    this.directory = join(cacheDirectory, key);
    this.lockDirectory = join(cacheDirectory, '.locks', key);
  }

  getSnapshotPath(commit: string): string {
    return join(this.directory, 'snapshots', commit);
  }

  getBlobPath(checksum: string): string {
    return join(this.directory, 'blobs', checksum);
  }

  hasFile(commit: string, file: string): boolean {
    return existsSync(join(this.getSnapshotPath(commit), file));
  }

  /** Whether a `.no_exist` marker records that `commit` has no `file`. */
  isKnownMissing(commit: string, file: string): boolean {
    return existsSync(this.#getMissingMarkerPath(commit, file));
  }

  /** Returns the commit that `revision` pointed to when it was cached. */
  async resolveCommit(revision: string): Promise<string | undefined> {
    if (isCommit(revision)) return revision;
    const commit = (await readFile(this.#getRefPath(revision), 'utf8').catch(() => '')).trim();
    return isCommit(commit) ? commit : undefined;
  }

  /** Returns the most recently cached commit that has all of `files`. */
  async findNewestCommit(files: string[]): Promise<string | undefined> {
    const commits = await readdir(join(this.directory, 'snapshots')).catch(() => []);
    const complete = commits.filter((commit) => isCommit(commit) && files.every((file) => this.hasFile(commit, file)));
    const timestamps = await Promise.all(
      complete.map(async (commit) => ({ commit, ...(await stat(this.getSnapshotPath(commit))) })),
    );
    return timestamps.sort((a, b) => b.mtimeMs - a.mtimeMs).at(0)?.commit;
  }

  async recordCommit(revision: string, commit: string): Promise<void> {
    await writeAtomically(this.#getRefPath(revision), (temporaryPath) => writeFile(temporaryPath, commit));
  }

  async recordMissingFile(commit: string, file: string): Promise<void> {
    await writeAtomically(this.#getMissingMarkerPath(commit, file), (temporaryPath) => writeFile(temporaryPath, ''));
  }

  /** Symlinks a blob into its snapshot, or copies it where symlinks are not permitted, as on Windows. */
  async linkBlob({ name, commit, checksum }: RemoteFile): Promise<void> {
    const [blob, path] = [this.getBlobPath(checksum), join(this.getSnapshotPath(commit), name)];
    await writeAtomically(path, (temporaryPath) =>
      symlink(relative(dirname(path), blob), temporaryPath).catch(() => copyFile(blob, temporaryPath)),
    );
  }

  #getRefPath(revision: string): string {
    return join(this.directory, 'refs', revision);
  }

  #getMissingMarkerPath(commit: string, file: string): string {
    return join(this.directory, '.no_exist', commit, file);
  }
}
