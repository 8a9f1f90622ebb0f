import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CorefError } from '@coref/core';

/**
 * Returns the path of the built worker script. This module is directly in `src`, so the relative path is the same from
 * `src` and from `dist`.
 * @throws CorefError if a bundler has separated this code from the package's files.
 */
export function getWorkerPath(): string {
  // A bundler's CommonJS output has no `import.meta.url`.
  const moduleUrl = import.meta.url as string | undefined;
  const path = moduleUrl && fileURLToPath(new URL('../dist/resolver-worker.js', moduleUrl));
  if (path && existsSync(path)) return path;
  throw new CorefError(
    'Cannot find resolver-worker.js, so @coref/resolver has probably been bundled. It loads its worker and models from ' +
      'its own directory: mark it as external, for example with esbuild --packages=external.',
    { code: 'ERR_COREF_BUNDLED' },
  );
}
