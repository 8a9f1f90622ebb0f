import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { packages, root, SCOPE, standalonePackages, listWithDependencies } from './workspace.js';

/** Lists the packages that the built files import. An undeclared one resolves in the workspace but not when installed. */
function listImports(directory) {
  const code = globSync('dist/**/*.{js,ts}', { cwd: directory, absolute: true }).map((path) =>
    readFileSync(path, 'utf8'),
  );
  const specifiers = code
    .join('\n')
    .matchAll(/(?:^(?:import|export|\}).* from |^import |\bimport\()['"]((?:@[\w-]+\/)?\w[\w-]*)/gm);
  return [...new Set([...specifiers].map(([, name]) => name))].filter((name) => !isBuiltin(name) && name !== 'node');
}

it.each([...packages, root])('$name declares all that it imports', ({ name, directory, dependencies }) => {
  expect(listImports(directory).filter((each) => each !== name && !(each in dependencies))).toEqual([]);
});

it("the root's dependencies are the union of the packages' external dependencies", () => {
  const outside = packages
    .flatMap(({ dependencies }) => Object.entries(dependencies))
    .filter(([name]) => !name.startsWith(SCOPE));
  expect(new Set(Object.entries(root.dependencies).map(String))).toEqual(new Set(outside.map(String)));
  expect(listImports(root.directory)).toContain('onnxruntime-node');
});

it('all packages have one version, and depend on each other at that version', () => {
  const requested = packages.flatMap(({ dependencies }) => packages.flatMap(({ name }) => dependencies[name] ?? []));
  expect(new Set([...requested, ...packages.map(({ version }) => version)])).toEqual(new Set([root.version]));
});

it.each(['metrics', 'conll-io', 'wiki-distant', 'view'])('%s installs without ONNX Runtime', (short) => {
  const needed = listWithDependencies(packages.find(({ name }) => name === SCOPE + short));
  expect(needed.flatMap(({ dependencies }) => Object.keys(dependencies))).not.toContain('onnxruntime-node');
});

it.each([...packages, root])('$name excludes the Node versions that cannot require an ES module', ({ directory }) => {
  const { engines } = JSON.parse(readFileSync(`${directory}/package.json`, 'utf8')) as { engines: { node: string } };
  expect(engines.node).toBe('^20.19.0 || >=22.12.0');
});

it.each(packages)('$name exports ./internal if and only if it has that entry point', ({ directory }) => {
  const { exports } = JSON.parse(readFileSync(`${directory}/package.json`, 'utf8'));
  expect('./internal' in exports).toBe(existsSync(`${directory}/src/internal.ts`));
});

it.each(standalonePackages)("$name's README documents every runtime export", async ({ directory }) => {
  const readme = readFileSync(`${directory}/README.md`, 'utf8');
  const names = Object.keys(await import(`${directory}/src/index.ts`));
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(readme))).toEqual([]);
});
