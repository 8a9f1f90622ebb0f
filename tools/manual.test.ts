/** Runs the `ts` and `sh` examples of every page, and type-checks the former. */
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { runCli } from '#testing/cli/run-cli';
import { checkExampleOutput, extractExamples } from '#testing/markdown-examples';
import { createTempDirectory } from '#testing/tiny';

const root = fileURLToPath(new URL('..', import.meta.url));
const pages = globSync(['*.md', 'docs/**/*.md', 'packages/*/README.md', 'packages/models/data/*/README.md'], {
  cwd: root,
});
const NEEDS_ENCODER = /\b(resolve|Resolver|loadScorer|loadModel|Encoder|train|evaluate|download)\b|-- export/;

/** Symlinks the checkout into a temporary directory, so that examples write no files into the real one. */
function createWorkingDirectory() {
  const directory = createTempDirectory();
  for (const name of ['docs', 'node_modules', 'package.json', 'packages', 'tools'])
    symlinkSync(join(root, name), join(directory, name));
  return directory;
}

describe.each(pages)('%s', (page) => {
  const text = readFileSync(join(root, page), 'utf8');
  const cwd = createWorkingDirectory();

  for (const [index, { language, code }] of extractExamples(text).entries()) {
    it.skipIf(NEEDS_ENCODER.test(code) && !process.env.COREF_DATA)(
      `runs example ${index + 1}`,
      { timeout: 600_000 },
      async () => {
        writeFileSync(join(cwd, 'example.mjs'), code);
        const [program, ...args] =
          language === 'ts' ? [process.execPath, 'example.mjs'] : ['bash', '-eo', 'pipefail', '-c', code];
        const { stdout } = await promisify(execFile)(program, args, {
          cwd,
          env: { ...process.env, FORCE_COLOR: undefined },
        });
        checkExampleOutput(code, stdout);
      },
    );
  }

  it('links only to files that exist', () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(root, dirname(page), target)))).toEqual([]);
  });
});

it("the README's first command prints the output that follows it", async () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  const [, path, expected] = /coref -- resolve (\S+) --model small\n```\s+```text\n([^`]+)```/.exec(readme) ?? [];
  // `text` is the default format on a terminal. The README wraps its lines.
  const { stdout } = await runCli('resolve', join(root, path), '--model', 'small', '--format', 'text');
  expect(stdout.split(/\s+/)).toEqual(expected.split(/\s+/));
});

it('every TypeScript example passes the type checker', { timeout: 600_000 }, () => {
  const sources = new Map<string, string>();
  for (const page of pages) {
    for (const [index, { language, code }] of extractExamples(readFileSync(join(root, page), 'utf8')).entries()) {
      if (language === 'ts') sources.set(join(root, `${page}.${index + 1}.mts`), code);
    }
  }
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  // The examples also run as JavaScript, so they have neither type annotations nor non-null assertions.
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, root).options, strict: false };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => sources.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...sources.keys()], options, host);
  const files = program.getSourceFiles().filter(({ fileName }) => sources.has(fileName));
  expect(files).toHaveLength(sources.size);
  const diagnostics = files.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
  expect(ts.formatDiagnostics(diagnostics, host)).toBe('');
});
