/** Checks the layout of the source files. ESLint checks the imports between packages. */
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, it } from 'vitest';

const root = fileURLToPath(new URL('..', import.meta.url));
const sourcePaths = globSync(['packages/*/src/**/*.ts', 'tools/**/*.{ts,py}', '!**/*.test.ts'], { cwd: root });

/** `tools/bench` has thirteen commands, whose paths the manual shows. */
const getMaxFileCount = (directory: string): number => (directory === 'tools/bench' ? 13 : 12);

/** Lists the relative imports of the file at `path`, including type-only and dynamic ones and re-exports. */
function listImportedPaths(path: string): string[] {
  const { importedFiles } = ts.preProcessFile(readFileSync(root + path, 'utf8'));
  return importedFiles
    .filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => posix.join(posix.dirname(path), fileName.replace(/\.js$/, '.ts')));
}

/** Returns one cycle for each back edge of a depth-first search, as `a -> b -> a`. */
function findCycles(graph: ReadonlyMap<string, readonly string[]>): string[] {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visitNode = (node: string, ancestors: readonly string[]): void => {
    if (ancestors.includes(node)) cycles.push([...ancestors.slice(ancestors.indexOf(node)), node].join(' -> '));
    if (visited.has(node)) return;
    visited.add(node);
    for (const target of graph.get(node) ?? []) visitNode(target, [...ancestors, node]);
  };
  for (const node of graph.keys()) visitNode(node, []);
  return cycles;
}

it('findCycles reports a cycle, and not a shared dependency', () => {
  const graph = new Map(Object.entries({ a: ['b', 'd'], b: ['c', 'd'], c: ['b'], d: [] }));
  expect(findCycles(graph)).toEqual(['b -> c -> b']);
});

it('no source file is in an import cycle, even through type-only imports', () => {
  const graph = new Map(
    sourcePaths.filter((path) => path.endsWith('.ts')).map((path) => [path, listImportedPaths(path)]),
  );
  expect(graph.get('packages/graph/src/runtime/types.ts')).toContain('packages/graph/src/tensor.ts');
  expect(findCycles(graph)).toEqual([]);
});

it('no directory exceeds its maximum number of source files', () => {
  const directories = sourcePaths.map((path) => posix.dirname(path));
  const oversized = [...new Set(directories)].filter(
    (directory) => directories.filter((each) => each === directory).length > getMaxFileCount(directory),
  );
  expect(oversized).toEqual([]);
});
