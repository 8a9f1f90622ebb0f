import { existsSync } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { CorefError } from '@coref/core';
import { removeTemporaryFiles, writeAtomically } from '@coref/core/internal';
import { checkOutput, isRegularOutput } from './check-output.js';
import { tryStat } from '../input/list-files.js';

/**
 * | status       | the output                                     | it is written to                                  |
 * | ------------ | ---------------------------------------------- | ------------------------------------------------- |
 * | `complete`   | has a result for every input record            | the path                                          |
 * | `has-errors` | is usable, but some input could not be read    | the path if it is new, otherwise NAME.partial.EXT |
 * | `partial`    | omits records, which a reader cannot detect     | NAME.partial.EXT                                  |
 */
export type OutputStatus = 'complete' | 'has-errors' | 'partial';

export interface WriteTextOptions {
  /** The files, directories and `-` (standard input) that the run reads. They are never overwritten. */
  inputs?: readonly string[];
  /** Returns the output's status after the last chunk. Default: `complete`. */
  getStatus?: () => OutputStatus;
}

/** The first unused path of NAME.partial.EXT, NAME.partial-2.EXT and so on. */
function findPartialPath(path: string): string {
  for (let attempt = 1; ; attempt++) {
    const infix = attempt === 1 ? '.partial' : `.partial-${attempt}`;
    const candidate = path.replace(/(\.[^./\\]+)?(\.gz)?$/i, (extension) => infix + extension);
    if (!existsSync(candidate)) return candidate;
  }
}

/**
 * Writes a file atomically, gzipped if `path` ends in `.gz`. If `text` throws, an existing file is unchanged.
 * @param text The content, in chunks.
 * @returns The path that was written, which differs from `path` as `OutputStatus` describes.
 * @throws OutputError if `checkOutput` rejects `path`.
 */
export async function writeText(
  path: string,
  text: Iterable<string> | AsyncIterable<string>,
  { inputs, getStatus }: WriteTextOptions = {},
): Promise<string> {
  checkOutput(path, inputs);
  const existing = tryStat(path);
  const throwWriteError = (cause: Error): never => {
    throw new CorefError(`cannot write ${path}: ${cause.message.replace(/, (open|stat) '.*/s, '')}`, { cause });
  };
  const writeFile = async (destination: string, flags: string): Promise<void> => {
    const file = await open(destination, flags, existing?.mode).catch(throwWriteError);
    const output = file.createWriteStream();
    await (/\.gz$/i.test(path) ? pipeline(text, createGzip(), output) : pipeline(text, output));
  };
  if (existing && !isRegularOutput(path)) {
    await writeFile(path, 'a');
    return path;
  }

  // Resolves symbolic links, so that the target is overwritten and the link is preserved.
  const target = existing ? await realpath(path) : path;
  // A mistyped directory is an error, and is not created.
  await stat(`${dirname(target)}/`).catch(throwWriteError);
  let partialPath: string | undefined;
  const selectPartialPath = (): string | undefined => {
    const status = getStatus?.() ?? 'complete';
    const isPartial = status === 'partial' || (status === 'has-errors' && existsSync(target));
    return (partialPath = isPartial ? findPartialPath(path) : undefined);
  };
  await writeAtomically(target, (temporaryPath) => writeFile(temporaryPath, 'wx'), selectPartialPath);
  await removeTemporaryFiles(target);
  return partialPath ?? path;
}
