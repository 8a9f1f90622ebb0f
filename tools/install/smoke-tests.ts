/** Smoke tests of an installed package. Each throws on failure. */
import { deepEqual, ok } from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Resolution } from '@coref/resolver';
import { checkExampleOutput, extractExamples } from '../testing/markdown-examples.js';
import type { Project } from './project.js';
import { root, type Package } from './workspace.js';

const TEXT = 'Marie Curie discovered radium. She studied it for years.';

/** Evaluates an expression of `api` through both `import` and `require`, and checks that the values are equal. */
async function evaluateExpression<T>(
  project: Project,
  node: string,
  specifier: string,
  expression: string,
): Promise<T> {
  const print = `Promise.resolve(${expression}).then((value) => console.log(JSON.stringify(value)));`;
  const files = [
    project.writeFile('use.mjs', `import * as api from '${specifier}';\n${print}`),
    project.writeFile('use.cjs', `const api = require('${specifier}');\n${print}`),
  ];
  const values: T[] = [];
  for (const file of files) values.push(JSON.parse(await project.runCommand(['node', file], node)));
  deepEqual(values[0], values[1]);
  return values[0];
}

function checkResolution({ clusters }: Resolution): void {
  const chains = clusters.map(({ mentions }) => mentions.map(({ text }) => text).join('='));
  ok(chains.includes('Marie Curie=She'), `Expected the cluster Marie Curie=She; found ${chains}`);
}

export type SmokeTest = (project: Project, node: string, specifier: string) => Promise<void>;

export const checkExports: SmokeTest = async (project, node, specifier) => {
  ok((await evaluateExpression<string[]>(project, node, specifier, 'Object.keys(api).sort()')).length > 0);
};

/** Tests for the packages that resolve their own files at run time: a worker, the weights or an executable. */
export const smokeTests: Record<string, SmokeTest | undefined> = {
  async resolver(project, node, specifier) {
    // `small` loads its encoder from the package, and the default model from the hub cache.
    for (const resolver of ['api', "new api.Resolver({ model: 'small' })"])
      checkResolution(await evaluateExpression(project, node, specifier, `${resolver}.resolve('${TEXT}')`));
  },
  async 'wiki-distant'(project, node, specifier) {
    const dump = JSON.stringify(join(root.directory, 'docs/examples/wiki.xml'));
    const ids = `(async (ids) => { for await (const { id } of api.readWikipedia(${dump}, { threads: 2 })) ids.push(id); return ids; })([])`;
    ok((await evaluateExpression<string[]>(project, node, specifier, ids)).length > 0);
  },
  async cli(project, node) {
    const command = [
      join(project.directory, 'node_modules/.bin/coref'),
      'resolve',
      project.writeFile('text.txt', TEXT),
    ];
    checkResolution(JSON.parse(await project.runCommand(command, node)));
  },
};

/** Type-checks a valid and an invalid call of the resolver, and the declaration files themselves. */
export async function checkTypes(project: Project, specifier: string): Promise<void> {
  const code = `import { resolve } from '${specifier}';
    export const start: Promise<number> = resolve('text').then(({ clusters }) => clusters[0].mentions[0].start);
    // @ts-expect-error
    resolve(7);`;
  const files = ['use.mts', 'use.cts'].map((name) => project.writeFile(name, code));
  const types = ['--typeRoots', join(root.directory, 'node_modules/@types'), '--types', 'node'];
  await project.runCommand([
    'node',
    join(root.directory, 'node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    ...types,
    ...files,
  ]);
}

/** Runs the TypeScript examples of a package's installed README, with the repository's example files beside them. */
export async function runReadmeExamples(project: Project, node: string, { name }: Package): Promise<void> {
  cpSync(join(root.directory, 'docs/examples'), join(project.directory, 'docs/examples'), { recursive: true });
  const readme = readFileSync(join(project.directory, 'node_modules', name, 'README.md'), 'utf8');
  const examples = extractExamples(readme).filter(({ language }) => language === 'ts');
  ok(examples.length > 0, `The README of ${name} has no ts example`);
  for (const { code } of examples) {
    checkExampleOutput(code, await project.runCommand(['node', project.writeFile('example.mjs', code)], node));
  }
}
