import { readdirSync, realpathSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { formatOfPath } from '../formats.js';

/** The `Stats` of `path`, following links, or undefined if they cannot be read. */
export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a file that is found in an input directory is opened. */
export function hasInputExtension(path: string): boolean {
  return formatOfPath(path) !== undefined || /\.(txt|key|response|csv|tsv|tbf\.xml)(\.gz)?$/i.test(path);
}

export interface DirectoryEntry {
  path: string;
  /** The error, if `path` is a directory that cannot be listed. */
  error?: Error;
}

/** Lists the files under `directory` by name, without hidden files and without following a link to an ancestor. */
export function* listFiles(directory: string, ancestors: readonly string[] = []): Generator<DirectoryEntry> {
  let names: string[];
  let realPath: string;
  try {
    realPath = realpathSync(directory);
    names = ancestors.includes(realPath) ? [] : readdirSync(directory);
  } catch (error) {
    return yield { path: directory, error: error as Error };
  }
  for (const name of names.filter((entry) => !entry.startsWith('.')).sort()) {
    const path = join(directory, name);
    if (tryStat(path)?.isDirectory()) yield* listFiles(path, [...ancestors, realPath]);
    else yield { path };
  }
}
