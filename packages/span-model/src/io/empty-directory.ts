import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '@coref/core';
import { validateArgument } from '@coref/core/internal';

/** Calls `writeFiles` once `directory` exists and is empty. If `writeFiles` fails, the directory is left empty. */
export async function fillEmptyDirectory<T>(directory: string, writeFiles: () => Promise<T>): Promise<T> {
  validateArgument('directory', directory, typeof directory === 'string' && directory !== '', 'a path');
  await mkdir(directory, { recursive: true });
  if ((await readdir(directory)).length > 0)
    throw new InputError('the output directory is not empty', { file: directory });
  try {
    return await writeFiles();
  } catch (error) {
    for (const name of await readdir(directory)) await rm(join(directory, name), { force: true });
    throw error;
  }
}
