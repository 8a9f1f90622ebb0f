import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ModelError } from '@coref/core';
import { CachedRepository } from './cache.js';
import { MissingFileError } from './errors.js';
import { inspectFile } from './checksum.js';
import { readHubSettings, type HubSettings } from './environment.js';
import type { Snapshot, SnapshotOptions, FileSelection } from './types.js';

/** Repository ids and revisions become cache paths and may be untrusted, so these patterns exclude path traversal. */
const REPOSITORY = /^(?!.*(--|\.\.))\w[\w.-]*(\/\w[\w.-]*)?$/;
const REVISION = /^\w[\w.+-]*(\/\w[\w.+-]*)*$/;

/**
 * Returns the directory and hashes of the selected files, downloading those that the Hugging Face cache lacks.
 * @param source a local directory, or else a hub repository id
 * @throws ModelError if a required file is unavailable or does not match `options.hashes`
 */
export async function downloadSnapshot(
  source: string,
  files: FileSelection,
  options: SnapshotOptions = {},
): Promise<Snapshot> {
  const settings = readHubSettings();
  const expected = options.hashes ?? {};
  const names = [...new Set([...files.required, ...(files.optional ?? [])])];
  const required = names.filter((name) => files.required.includes(name) || name in expected);
  const optional = names.filter((name) => !required.includes(name));

  const isDirectory = (await stat(source).catch(() => undefined))?.isDirectory();
  const location: Omit<Snapshot, 'hashes'> = isDirectory
    ? { directory: resolve(source) }
    : await ensureSnapshot(source, { required, optional }, settings, options);

  const hashes: Record<string, string> = {};
  for (const name of names) {
    const path = join(location.directory, name);
    if (!existsSync(path)) {
      if (required.includes(name)) throw new MissingFileError(`${source} has no ${name}.`, name);
      continue;
    }
    if (name in expected && options.unverifiedFiles?.includes(name)) {
      hashes[name] = expected[name];
      continue;
    }
    const inspectPath = (force?: boolean) =>
      inspectFile(path, settings.assets, force).catch((cause: Error) => {
        throw new ModelError(`Cannot read ${path} (${cause.message}).`, { cause });
      });
    const { sha256, isIntact } = await inspectPath(options.verify);
    hashes[name] = sha256;
    const isExpected = () => !(name in expected) || hashes[name] === expected[name];
    // If the cache has copies instead of links to blobs, only `expected` can detect corruption.
    const isCorrupt = name in expected ? !isExpected() && isIntact !== true : isIntact === false;
    if (isCorrupt && location.revision) {
      await repairCachedFile(source, location.revision, name, settings, options);
      hashes[name] = (await inspectPath(true)).sha256;
    }
    if (!isExpected()) {
      throw new ModelError(
        `${path} does not match the model's manifest: expected SHA-256 ${expected[name]}; found ${hashes[name]}.`,
      );
    }
  }
  return { ...location, hashes };
}

async function repairCachedFile(
  repository: string,
  commit: string,
  name: string,
  settings: HubSettings,
  options: SnapshotOptions,
): Promise<void> {
  const message = `The cached ${name} of ${repository} is corrupt and cannot be downloaded again.`;
  if (settings.offline) throw new ModelError(`${message} Unset HF_HUB_OFFLINE and run \`coref download\`.`);
  const { repairFile } = await import('./download-missing-files.js');
  await repairFile(new CachedRepository(settings.cache, repository), commit, name, settings, options).catch(
    (cause: Error) => {
      throw new ModelError(`${message} ${cause.message}`, { cause });
    },
  );
}

async function ensureSnapshot(
  name: string,
  files: Required<FileSelection>,
  settings: HubSettings,
  options: SnapshotOptions,
): Promise<Omit<Snapshot, 'hashes'>> {
  const { revision = 'main' } = options;
  if (!REPOSITORY.test(name)) throw new ModelError(`"${name}" is neither a directory nor a hub repository id.`);
  if (!REVISION.test(revision))
    throw new ModelError(`revision: "${revision}" is not a commit, branch or tag of ${name}.`);
  const cached = new CachedRepository(settings.cache, name);
  const toSnapshot = (commit: string) => ({ directory: cached.getSnapshotPath(commit), revision: commit });

  const cachedCommit = await cached.resolveCommit(revision);
  const missingFiles = files.required.filter((file) => !cachedCommit || !cached.hasFile(cachedCommit, file));
  const completeCommit = missingFiles.length === 0 ? cachedCommit : undefined;
  // `hashes` from an earlier call lists every optional file that exists.
  const areOptionalFilesKnown = (commit: string) =>
    Object.keys(options.hashes ?? {}).length > 0 ||
    files.optional.every((file) => cached.hasFile(commit, file) || cached.isKnownMissing(commit, file));
  if (completeCommit && areOptionalFilesKnown(completeCommit)) return toSnapshot(completeCommit);

  // A download by commit writes no ref, but can serve an offline request without `revision`.
  const fallbackCommit =
    completeCommit ?? (options.revision ? undefined : await cached.findNewestCommit(files.required));
  if (!settings.offline) {
    const { downloadMissingFiles } = await import('./download-missing-files.js');
    return toSnapshot(await downloadMissingFiles(cached, files, settings, { ...options, fallbackCommit }));
  }
  if (fallbackCommit) return toSnapshot(fallbackCommit);
  throw new ModelError(
    `HF_HUB_OFFLINE is set, and ${name} is neither a directory nor cached in ${settings.cache} ` +
      `(revision ${revision} needs ${(missingFiles.length > 0 ? missingFiles : files.optional).join(', ')}).`,
  );
}
