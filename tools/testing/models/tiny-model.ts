import { cpSync, existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { train } from '@coref/train';
import { createTempDirectory, createTinyEncoder, createTinyStage } from '../tiny.js';

/** Returns a new directory with a model that resolves the tiny corpus. Test files share one training run and its encoder. */
export async function trainTinyModel(): Promise<string> {
  const directory = createTempDirectory();
  const cacheDirectory = join(process.env.COREF_TEST_DIRECTORY ?? createTempDirectory(), 'tiny-model');
  if (!existsSync(cacheDirectory)) {
    const { folder } = await train(createTinyStage(createTinyEncoder()), { out: createTempDirectory(), threads: 1 });
    await rename(folder, cacheDirectory).catch((error: unknown) => {
      // A concurrent test file may have finished first.
      if (!existsSync(cacheDirectory)) throw error;
    });
  }
  cpSync(cacheDirectory, directory, { recursive: true });
  return directory;
}
