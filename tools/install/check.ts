/**
 * Installs each package from its tarball, and the repository's last commit from a git URL, each into an empty project.
 *
 *     npm run test:install -- [--node PATH]... [--only tarballs|git] [--quick]
 */
import { deepEqual, ok, rejects } from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command, Option } from 'commander';
import pMap from 'p-map';
import { Project } from './project.js';
import { checkExports, checkTypes, runReadmeExamples, smokeTests } from './smoke-tests.js';
import { getShortName, listWithDependencies, packages, root, SCOPE, standalonePackages } from './workspace.js';
import type { Package } from './workspace.js';

const CONCURRENCY = 2;

const {
  node: nodes,
  only,
  quick,
} = new Command('test:install')
  .option('--node <path>', 'also run with this Node executable', (path, all: string[]) => [...all, resolve(path)], [
    process.execPath,
  ])
  .addOption(new Option('--only <source>').choices(['tarballs', 'git']))
  .addOption(
    new Option('--quick', 'install only the resolver and the standalone packages, and skip publint and attw').implies({
      only: 'tarballs',
    }),
  )
  .parse()
  .opts<{ node: string[]; only?: string; quick?: boolean }>();

// A mock registry for the `@coref` scope. Any request to it is a failure.
const requests: (string | undefined)[] = [];
const registry = createServer((request, response) => {
  requests.push(request.url);
  response.writeHead(404).end();
});
await once(registry.listen(0, '127.0.0.1'), 'listening');

const temporaryDirectory = mkdtempSync(join(tmpdir(), 'coref-install-'));
const env = {
  // `npm run` exports the checkout's npm configuration, which a user's project does not have.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  FORCE_COLOR: undefined,
  ONNXRUNTIME_NODE_INSTALL: 'skip',
  'npm_config_@coref:registry': `http://127.0.0.1:${(registry.address() as AddressInfo).port}`,
};
const tools = new Project(temporaryDirectory, env);

async function packTarball({ directory }: Package): Promise<string> {
  const output = await tools.runCommand(['npm', 'pack', '--silent', '--ignore-scripts', directory]);
  const tarball = join(tools.directory, output.trim());
  if (!quick) {
    await tools.runCommand(['publint', '--strict', tarball]);
    await tools.runCommand(['attw', '--no-definitely-typed', tarball]);
  }
  return tarball;
}

/** Installs `specs` into a new project, and tests each package of `specifiers` through its import specifier. */
async function testInstallation(target: Package, specs: string[], specifiers: Map<Package, string>): Promise<void> {
  const project = new Project(temporaryDirectory, env);
  // Given several tarballs at once, npm requests their dependencies from the registry even if they are among them.
  for (const spec of specs) {
    await project.runCommand([
      'npm',
      'install',
      '--prefer-offline',
      '--no-audit',
      '--no-fund',
      '--allow-git=root',
      spec,
    ]);
  }
  deepEqual(requests, []);
  ok(existsSync(join(project.directory, 'node_modules', target.name, 'LICENSE')), `${target.name} has no LICENSE`);
  for (const [part, specifier] of specifiers) {
    const shortName = getShortName(part);
    if (shortName === 'resolver') await checkTypes(project, specifier);
    for (const node of nodes) {
      await checkExports(project, node, specifier);
      await smokeTests[shortName]?.(project, node, specifier);
      if (standalonePackages.includes(target)) await runReadmeExamples(project, node, target);
    }
  }
  rmSync(project.directory, { recursive: true });
  console.log(`${target.name}: passed`);
}

async function testTarballs(): Promise<void> {
  const targets = packages.filter(
    (each) => !quick || standalonePackages.includes(each) || getShortName(each) === 'resolver',
  );
  const required = new Set(targets.flatMap(listWithDependencies));
  const options = { concurrency: CONCURRENCY, stopOnError: false };
  const tarballs = new Map(await pMap(required, async (each) => [each, await packTarball(each)] as const, options));
  const testTarball = (target: Package) => {
    const specs = listWithDependencies(target).map((dependency) => tarballs.get(dependency) as string);
    return testInstallation(target, specs, new Map([[target, target.name]]));
  };
  await pMap(targets, testTarball, options);
}

async function testGitUrl(): Promise<void> {
  await packTarball(root);
  const clone = join(temporaryDirectory, 'clone');
  await tools.runCommand(['git', 'clone', root.directory, clone]);
  const getSpecifier = ({ name }: Package) =>
    name === `${SCOPE}resolver` ? root.name : name.replace(SCOPE, `${root.name}/`);
  const specs = [`git+${pathToFileURL(clone)}`];
  await testInstallation(root, specs, new Map(packages.map((each) => [each, getSpecifier(each)])));
}

try {
  await rejects(tools.runCommand(['npm', 'view', `${SCOPE}core`]));
  ok(requests.splice(0).length > 0, `npm did not use the mock registry for ${SCOPE}core`);
  for (const node of nodes) console.log(`Node ${(await tools.runCommand(['node', '--version'], node)).trim()}`);
  if (only !== 'git') await testTarballs();
  if (only !== 'tarballs') await testGitUrl();
} finally {
  registry.close();
  rmSync(temporaryDirectory, { recursive: true, force: true });
}
