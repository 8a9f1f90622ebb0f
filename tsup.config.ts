import { copyFile } from 'node:fs/promises';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'tsup';
import { emitDeclarations } from './tools/install/emit-declarations.js';

/** Every package builds with this file, from its own directory. */
export default defineConfig({
  entry: globSync('src/{index,internal,main,worker,resolver-worker}.ts'),
  format: ['esm', 'cjs'],
  dts: { entry: emitDeclarations(globSync('src/{index,internal}.ts')) },
  // Entry points share chunks, so each class and cache exists once. With `treeshake`, Rollup emits the CommonJS chunks.
  splitting: true,
  treeshake: true,
  tsconfig: '../../tools/install/tsconfig.build.json',
  target: 'node20',
  shims: true,
  clean: true,
  silent: true,
  // npm packs no symbolic link, so each package needs a copy.
  onSuccess: () => copyFile('../../LICENSE', 'LICENSE'),
});
