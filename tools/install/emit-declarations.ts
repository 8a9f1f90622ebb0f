import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const OUTPUT_DIRECTORY = '.declarations';

/**
 * Emits the declarations of the package in the working directory with TypeScript's native compiler, which is about ten
 * times as fast as the one that tsup would call.
 * @returns the declaration file of each of `sources`, by entry name
 */
export function emitDeclarations(sources: readonly string[]): Record<string, string> {
  rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
  mkdirSync(OUTPUT_DIRECTORY);
  const project = join(OUTPUT_DIRECTORY, 'tsconfig.json');
  const compilerOptions = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: '../src',
    outDir: '.',
  };
  const files = sources.map((source) => resolve(source));
  writeFileSync(project, JSON.stringify({ extends: '../../../tsconfig.base.json', compilerOptions, files }));
  execFileSync(process.execPath, ['../../node_modules/typescript-native/bin/tsc', '-p', project], { stdio: 'inherit' });
  const names = sources.map((source) => basename(source, '.ts'));
  return Object.fromEntries(names.map((name) => [name, `${OUTPUT_DIRECTORY}/${name}.d.ts`]));
}
