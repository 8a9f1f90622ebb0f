// Node's modules are loaded on use, so that this package can still be bundled for browsers.

const TEMPORARY_NAME = /^\.(.+)\.[\da-f]{8}\.partial$/s;

/**
 * Calls `create` with a hidden temporary path and renames the file or link to `path`, so no process reads a partial
 * file. Missing parent directories are created.
 * @param getDestination Called after `create`. It may return another path to use instead of `path`.
 */
export async function writeAtomically(
  path: string,
  create: (temporaryPath: string) => Promise<void>,
  getDestination?: () => string | undefined,
): Promise<void> {
  const { mkdir, rename, rm } = process.getBuiltinModule('node:fs/promises');
  const { basename, dirname, join } = process.getBuiltinModule('node:path');
  const temporaryPath = join(dirname(path), `.${basename(path)}.${crypto.randomUUID().slice(0, 8)}.partial`);
  await mkdir(dirname(path), { recursive: true });
  try {
    await create(temporaryPath);
    await rename(temporaryPath, getDestination?.() ?? path);
  } catch (error) {
    await rm(temporaryPath, { force: true });
    throw error;
  }
}

/** Removes the temporary files for `path` that killed processes left. A concurrent writer of `path` would fail. */
export async function removeTemporaryFiles(path: string): Promise<void> {
  const { readdir, rm } = process.getBuiltinModule('node:fs/promises');
  const { basename, dirname, join } = process.getBuiltinModule('node:path');
  for (const name of await readdir(dirname(path)).catch(() => [])) {
    if (TEMPORARY_NAME.exec(name)?.[1] === basename(path)) await rm(join(dirname(path), name), { force: true });
  }
}
