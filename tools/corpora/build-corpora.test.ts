import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { globSync } from 'tinyglobby';
import { describe, expect, it, onTestFinished } from 'vitest';
import { buildCorpora } from './build-corpora.js';
import { computeChecksum } from './checksum.js';
import recordedChecksums from './checksums.json';
import { dataFiles } from './data-files.js';
import { GitClient } from './git-client.js';

const FILES = {
  'a.txt': 'one\r\n',
  'é dir/b (1).txt': 'two\n\nñ',
  'empty.txt': '',
  '.gitattributes': '* text eol=crlf\n',
};

/** Creates a local repository whose pinned commit has `FILES`, and whose latest commit changes `a.txt`. */
function createFixture({ allowFilter = true } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'corpora-test-'));
  const directory = join(root, 'owner/name.git');
  const runGit = (...args) =>
    execFileSync('git', ['-C', directory, '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commitFiles = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), content);
      const id = runGit('hash-object', '-w', '--no-filters', path);
      runGit('update-index', '--add', '--cacheinfo', `100644,${id},${path}`);
    }
    runGit('commit', '--no-gpg-sign', '-m', 'Add files');
    return runGit('rev-parse', 'HEAD');
  };
  mkdirSync(directory, { recursive: true });
  runGit('init');
  runGit('config', 'uploadpack.allowFilter', String(allowFilter));
  const repository = { name: 'owner/name', commit: commitFiles(FILES) };
  commitFiles({ 'a.txt': 'changed' });
  const git = new GitClient(pathToFileURL(root).href);
  onTestFinished(() => {
    git.dispose();
    rmSync(root, { recursive: true });
  });
  return { git, repository, outputDirectory: join(root, 'data') };
}

async function collectResults(files, options) {
  const results = [];
  for await (const result of buildCorpora(files, options)) results.push(result);
  return results;
}

describe('GitClient', () => {
  it.each([true, false])('reads the exact bytes of the pinned commit (server allows filters: %s)', (allowFilter) => {
    const { git, repository } = createFixture({ allowFilter });
    expect(git.readTexts(repository, ['a.txt'])).toEqual([FILES['a.txt']]);
    expect(git.readTexts(repository, Object.keys(FILES))).toEqual(Object.values(FILES));
  });

  it('names a missing path, commit or repository', () => {
    const { git, repository } = createFixture();
    expect(() => git.readTexts(repository, ['c.txt'])).toThrow(
      `owner/name has no file "c.txt" at ${repository.commit}`,
    );
    expect(() => git.readTexts({ ...repository, commit: '1'.repeat(40) }, ['a.txt'])).toThrow(/fetch.*1{40}.*failed/);
    expect(() => git.readTexts({ name: 'owner/other', commit: '2'.repeat(40) }, ['a.txt'])).toThrow('owner/other.git');
  });
});

describe('buildCorpora', () => {
  const path = 'corpora/x/dev.conll.gz';
  const checksums = { [path]: computeChecksum(path, FILES['a.txt']) };

  it('builds a file, and only verifies it on the next run', async () => {
    const { repository, ...options } = createFixture();
    const files = [{ path, build: (git) => git.readTexts(repository, ['a.txt'])[0] }];
    expect(await collectResults(files, { ...options, checksums })).toEqual([{ path, status: 'built' }]);
    expect(String(gunzipSync(readFileSync(join(options.outputDirectory, path))))).toBe(FILES['a.txt']);
    expect(await collectResults(files, { ...options, checksums, git: undefined })).toEqual([
      { path, status: 'verified' },
    ]);
  });

  it('writes nothing if the checksum differs, and continues', async () => {
    const options = { ...createFixture(), checksums };
    expect(await collectResults([{ path, build: () => 'other' }, { path: 'wiki/y' }], options)).toEqual([
      { path, status: 'failed', reason: expect.stringContaining(`expected ${checksums[path]}`) },
      { path: 'wiki/y', status: 'unavailable' },
    ]);
    expect(existsSync(options.outputDirectory)).toBe(false);
  });

  it('never replaces an existing file', async () => {
    const { git, outputDirectory } = createFixture();
    mkdirSync(outputDirectory);
    writeFileSync(join(outputDirectory, 'a.txt'), 'edited');
    const options = { git, outputDirectory, checksums: { 'a.txt': computeChecksum('a.txt', 'original') } };
    expect(await collectResults([{ path: 'a.txt', build: () => 'original' }], options)).toMatchObject([
      { status: 'failed' },
    ]);
    expect(readdirSync(outputDirectory)).toEqual(['a.txt']);
    expect(readFileSync(join(outputDirectory, 'a.txt'), 'utf8')).toBe('edited');
  });
});

it('the checksum of JSON Lines ignores only the order of clusters and mentions', () => {
  const hashRecord = (fields) =>
    computeChecksum('a.jsonl.gz', JSON.stringify({ id: 'a', sentences: [['x', 'y']], ...fields }));
  const [x, y, zero] = [
    [0, 1],
    [1, 2],
    [1, 'zero'],
  ];
  const expected = hashRecord({ clusters: [[x, y], [zero]] });
  expect(hashRecord({ clusters: [[zero], [y, x]], speakers: [null] })).toBe(expected);
  for (const change of [
    { clusters: [[x], [y, zero]] },
    { id: 'b' },
    { speakers: ['A'] },
    { sentences: [['x'], ['y']] },
    { ignored: [x] },
  ]) {
    expect(hashRecord({ clusters: [[x, y], [zero]], ...change })).not.toBe(expected);
  }
});

describe('the catalog', () => {
  const paths = dataFiles.map(({ path }) => path);

  it('has one recorded checksum per file', () => {
    expect(paths.toSorted()).toEqual(Object.keys(recordedChecksums));
  });

  it('has every labelled corpus that a recipe names', () => {
    const recipes = globSync('../recipes/**/*.json', { cwd: import.meta.dirname, absolute: true });
    const references = recipes.flatMap(
      (recipe) => readFileSync(recipe, 'utf8').match(/(?<=\$\{COREF_DATA\}\/)(corpora|training)\/[^"]+/g) ?? [],
    );
    expect(references).toContain('corpora/es-ancora/train.conll.gz');
    expect(references.filter((reference) => !paths.includes(reference))).toEqual([]);
  });

  it('lists no document in two splits', () => {
    for (const file of globSync('splits/*.tsv', {
      cwd: import.meta.dirname,
      absolute: true,
      ignore: '**/*transcript*',
    })) {
      const names = readFileSync(file, 'utf8').match(/\t.*/g);
      expect(new Set(names).size, file).toBe(names.length);
    }
  });

  it.skipIf(!process.env.COREF_DATA)('has the checksums of the dev and test files in COREF_DATA', async () => {
    const files = paths.filter((path) => /[/.](dev|test)\./.test(path)).map((path) => ({ path }));
    const results = await collectResults(files, {
      outputDirectory: process.env.COREF_DATA,
      checksums: recordedChecksums,
    });
    expect(results.filter(({ status }) => status === 'failed')).toEqual([]);
    expect(results).toContainEqual({ path: 'corpora/es-ancora/dev.conll.gz', status: 'verified' });
  });
});
