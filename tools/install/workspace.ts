import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const SCOPE = '@coref/';

export interface Package {
  directory: string;
  name: string;
  version: string;
  files: string[];
  dependencies: Record<string, string>;
}

function readPackage(directory: string): Package {
  return { dependencies: {}, ...JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')), directory };
}

export const root = readPackage(fileURLToPath(new URL('../..', import.meta.url)));

export const packages = readdirSync(join(root.directory, 'packages'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => readPackage(join(root.directory, 'packages', name)));

/** Returns a package and its transitive workspace dependencies, in topological order. */
export function listWithDependencies(start: Package): Package[] {
  const direct = packages.filter(({ name }) => name in start.dependencies);
  return [...new Set([...direct.flatMap(listWithDependencies), start])];
}

export function getShortName({ name }: Package): string {
  return name.slice(SCOPE.length);
}

/** The packages that are designed to be used on their own. Each README lists every export and has a runnable example. */
export const standalonePackages = packages.filter((each) =>
  ['conll-io', 'metrics', 'wiki-distant', 'encoder', 'span-model', 'ensemble'].includes(getShortName(each)),
);
