import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { copyInputFixtures, parseJsonLines, runCli } from '#testing/cli/run-cli';
import { trainTinyModel } from '#testing/models/tiny-model';

const getPath = copyInputFixtures();
const model = ['--model', await trainTinyModel(), '--threads', '1'];
const RESOLVED = { clusters: expect.any(Array) };
const matchSubstring = (text: string): unknown => expect.stringContaining(text);

async function resolveFiles(names: string[], ...flags: string[]) {
  const { stdout, ...rest } = await runCli('resolve', ...names.map(getPath), ...model, ...flags);
  return { ...rest, records: parseJsonLines(stdout) };
}

function writeInput(name: string, content: string): string {
  writeFileSync(getPath(name), content);
  return name;
}

async function convertMentions(name: string, ...flags: string[]): Promise<string[][]> {
  const { clusters } = JSON.parse((await runCli('convert', getPath(name), '-f', 'json', ...flags)).stdout);
  return clusters.map(({ mentions }: { mentions: { text: string }[] }) => mentions.map(({ text }) => text));
}

describe('resolve', () => {
  test.each([
    [
      '01-directory',
      1,
      [{ id: 'a.txt' }, { error: matchSubstring('c.txt:1: invalid UTF-8') }, { id: 'd.txt' }, { id: 'e.txt' }],
    ],
    ['01-directory-with-array', 0, [{ id: 'a.txt' }, { id: 'a' }, { id: 'b' }, { id: 'z.txt' }]],
    [
      '01-bad-line.jsonlines',
      1,
      [
        { id: 'a', ...RESOLVED },
        { id: 'b', error: matchSubstring(':2: ') },
        { id: 'c', ...RESOLVED },
      ],
    ],
    ['05-texts.csv', 0, [{ id: '1', text: 'Ann bought a boat. She loves it.' }, { id: '2' }]],
    ['05-texts.tsv', 0, [{ id: '1' }, { id: '2', text: 'She lost a dog. She found it.' }]],
    ['05-doc.rtf', 1, [{ error: matchSubstring('the input is RTF') }]],
    ['05-ascii.pdf', 1, [{ error: matchSubstring('the input is PDF') }]],
    ['05-python-dicts.in', 1, [{ error: matchSubstring("Python's repr") }]],
    ['08-sentences.jsonl', 0, [{ id: 'x', url: 'u', ...RESOLVED }]],
    [
      'arr.json',
      0,
      [
        { id: 'a', ...RESOLVED },
        { id: 'b', ...RESOLVED },
      ],
    ],
    [
      'arr_pretty.json',
      0,
      [
        { id: 'a', ...RESOLVED },
        { id: 'b', ...RESOLVED },
      ],
    ],
    ['label-studio.json', 1, [{ error: matchSubstring('Label Studio') }]],
  ])('%s exits %i with a record for each input', async (name, status, records) => {
    expect(await resolveFiles([name])).toMatchObject({ status, records });
  });

  test('clears an earlier error', async () => {
    const { records } = await resolveFiles(['08-stale-error.jsonl']);
    expect(Object.keys(records[0])).toEqual(['id', 'text', 'clusters']);
  });

  test('keeps the other columns of a table, whatever their names', async () => {
    const name = writeInput('posts.csv', 'mentions;body;error\n@ann;Ada slept.;none\n');
    const { records } = await resolveFiles([name], '--text-column', 'body');
    expect(records).toEqual([{ id: '1', text: 'Ada slept.', mentions: '@ann', error_2: 'none', ...RESOLVED }]);
  });

  test('gives files of one name distinct ids', async () => {
    for (const directory of ['a', 'b']) {
      mkdirSync(getPath(directory));
      writeInput(`${directory}/doc.txt`, 'Ada slept.');
    }
    for (const names of [
      ['a/doc.txt', 'b/doc.txt'],
      ['a', 'b'],
    ]) {
      expect((await resolveFiles(names)).records.map(({ id }) => id)).toEqual(['a/doc.txt', 'b/doc.txt'].map(getPath));
    }
  });

  test('continues after a dangling link and a link to an ancestor', async () => {
    mkdirSync(getPath('links'));
    symlinkSync('gone', getPath('links/a.txt'));
    symlinkSync('.', getPath('links/b'));
    writeInput('links/c.txt', 'Ada slept.');
    expect((await resolveFiles(['links'])).records).toMatchObject([
      { error: matchSubstring('a.txt') },
      { id: 'c.txt' },
    ]);
  });

  test('does not repeat a text that is over the limit', async () => {
    const name = writeInput('long.jsonl', `{"id":1,"text":"${'a'.repeat(2 ** 24 + 1)}"}\n{"text":"Ada slept."}\n`);
    const { records } = await resolveFiles([name]);
    expect(records).toEqual([
      { id: 1, error: matchSubstring('limit') },
      { id: '2', text: 'Ada slept.', ...RESOLVED },
    ]);
  });

  test("names the likely unit of a record's own mentions", async () => {
    const name = writeInput('given.jsonl', '{"text":"😀 Ada slept.","mentions":[{"start":2,"end":5}]}');
    expect((await resolveFiles([name])).records).toMatchObject([{ error: matchSubstring('--offsets codepoint') }]);
    const { records } = await resolveFiles([name], '--offsets', 'codepoint', '--no-find-mentions');
    expect(records).toMatchObject([{ clusters: [{ mentions: [{ start: 2, end: 5, text: 'Ada' }] }] }]);
  });

  test("refuses a line's rewrite in a format that cannot contain it", async () => {
    const name = writeInput('rewrite.jsonl', '{"text":"Ada slept.","options":{"rewrite":true}}');
    const { status, stderr } = await runCli('resolve', getPath(name), '-f', 'conll', ...model);
    expect([status, stderr]).toEqual([1, matchSubstring('rewrite.jsonl:1: options.rewrite: the format "conll"')]);
  });

  test('--no-implicit reaches the resolver', async () => {
    const name = writeInput('zero.jsonl', '{"text":"Slept.","mentions":[{"start":0,"end":5,"kind":"zero"}]}');
    const { records } = await resolveFiles([name], '--no-implicit');
    expect(records).toMatchObject([{ error: matchSubstring('the option implicit is false') }]);
  });
});

describe('convert', () => {
  test('keeps fields, or names them', async () => {
    const path = getPath('03-fields.jsonl');
    const { stdout } = await runCli('convert', path, '-f', 'json');
    expect(JSON.parse(stdout)).toEqual({ ...JSON.parse(readFileSync(path, 'utf8')), clusters: [] });
    expect((await runCli('convert', path, '-f', 'conll')).stderr).toContain('fields dropped: url, label, mentions');
  });

  test.each([
    ['04-python-offsets.jsonl', 'codepoint'],
    ['04-inclusive-ends.jsonl', 'utf16-inclusive'],
  ])('%s needs --offsets %s', async (name, unit) => {
    expect(await runCli('convert', getPath(name))).toEqual({
      status: 1,
      stdout: '',
      stderr: matchSubstring(`--offsets ${unit} `),
    });
    expect(await convertMentions(name, '--offsets', unit)).toEqual([['Ann', 'she']]);
  });

  test.each([
    ['inception-name-with-space.conll', [['Ines', 'her'], ['her hat']]],
    ['inception-name-with-number.conll', [['Ines', 'her'], ['her hat']]],
    ['inside-ids.conll', [['De oude haven', 'hij']]],
    [
      'preco.jsonl',
      [
        ['Ines', 'She'],
        ['a glove', 'it'],
      ],
    ],
    ['wl-coref.jsonlines', [['Ines', 'her']]],
  ])('reads %s', async (name, mentions) => {
    expect(await convertMentions(name)).toEqual(mentions);
  });
});

test('score warns that only the key has singletons', async () => {
  const key = getPath('03-key.jsonl');
  await runCli('resolve', key, '-o', getPath('predicted.jsonl'), ...model);
  expect((await runCli('score', key, getPath('predicted.jsonl'))).stderr).toContain('only the key has singletons');
  expect((await runCli('score', key, getPath('predicted.jsonl'), '--no-singletons')).stderr).toBe('');
});

test('--version prints the version', async () => {
  expect(await runCli('--version')).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+.*\n$/),
    stderr: '',
  });
});
