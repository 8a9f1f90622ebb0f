import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { packages, root, SCOPE } from './workspace.js';

/**
 * Makes the root a standalone package, which is what a git URL installs. Each built package is copied in full, so its
 * relative paths to workers and data stay valid, and its imports of `@coref/x` become the root's own export `coref/x`.
 */
export function assembleRootPackage(): void {
  const dist = join(root.directory, 'dist');
  rmSync(dist, { recursive: true, force: true });
  for (const { name, directory, files } of packages) {
    for (const part of files)
      cpSync(join(directory, part), join(dist, name.slice(SCOPE.length), part), { recursive: true });
  }
  const specifier = new RegExp(`(?<=['"])${SCOPE}(?=[\\w-]+(?:/internal)?['"])`, 'g');
  for (const path of globSync('*/dist/*.{js,cjs,ts,cts}', { cwd: dist, absolute: true })) {
    writeFileSync(path, readFileSync(path, 'utf8').replace(specifier, `${root.name}/`));
  }
}
