import { accessSync, constants, fstatSync, type Stats } from 'node:fs';
import { CorefError } from '@coref/core';
import { hasInputExtension, listFiles, tryStat } from '../input/list-files.js';

/** An output path that is rejected before anything is written. */
export class OutputError extends CorefError {
  override name = 'OutputError';
}

const DESCRIPTOR_PATH = /^\/dev\/(stdout|stderr|fd\/\d+)$|^\/proc\/self\/fd\/\d+$/;
const UNSUPPORTED_COMPRESSION = /\.(bz2|xz|zst|zstd|lz4|lzma|br|zip|7z|rar|tar|tgz|tar\.gz)$/i;

/**
 * Classifies an output path.
 * @returns True if writing creates or overwrites a regular file; false for `-`, a pipe, a device or a descriptor.
 */
export function isRegularOutput(path: string): boolean {
  return path !== '-' && !DESCRIPTOR_PATH.test(path) && (tryStat(path)?.isFile() ?? true);
}

/** Returns the file among `inputs` that has the same inode as `target`. */
function findSameInput(target: Stats, inputs: readonly string[]): string | undefined {
  const isTarget = (stats?: Stats): boolean => stats?.dev === target.dev && stats.ino === target.ino;
  for (const input of inputs) {
    const stats = input === '-' ? fstatSync(0) : tryStat(input);
    if (isTarget(stats)) return input === '-' ? 'standard input' : input;
    if (!stats?.isDirectory()) continue;
    for (const { path } of listFiles(input)) if (hasInputExtension(path) && isTarget(tryStat(path))) return path;
  }
  return undefined;
}

function isWritable(path: string, { mode }: Stats): boolean {
  try {
    accessSync(path, constants.W_OK);
  } catch {
    return false;
  }
  // The superuser passes the access check regardless of the file mode.
  return (mode & 0o222) !== 0;
}

/**
 * Validates an output path, or `-` for standard output.
 * @param inputs The files, directories and `-` (standard input) that the run reads.
 * @throws OutputError if `path` is an input, a read-only file or a directory, or names an unsupported compression.
 */
export function checkOutput(path: string, inputs: readonly string[] = []): void {
  const compression = UNSUPPORTED_COMPRESSION.exec(path)?.[0];
  if (compression) throw new OutputError(`cannot write ${path}: ${compression} is not supported; use .gz`);
  const target = path === '-' ? fstatSync(1) : tryStat(path);
  if (target?.isDirectory()) throw new OutputError(`cannot write ${path}: it is a directory`);
  if (!target?.isFile()) return;
  const input = findSameInput(target, inputs);
  if (input !== undefined) {
    const output = path === '-' ? 'standard output' : path;
    throw new OutputError(`writing ${output} would overwrite ${input}, which is an input; choose another path`);
  }
  if (path !== '-' && !isWritable(path, target)) throw new OutputError(`cannot write ${path}: it is read-only`);
}
