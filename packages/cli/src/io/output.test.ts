import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MAIN_PATH } from '#testing/cli/main-path';
import { copyInputFixtures, parseJsonLines, readTree, runCli } from '#testing/cli/run-cli';
import { trainTinyModel } from '#testing/models/tiny-model';

const getPath = copyInputFixtures();
const model = ['--model', await trainTinyModel(), '--threads', '1'];
const [key, response, goldDirectory] = ['03-key.jsonl', '03-response.jsonl', '03-gold-directory'].map(getPath);
const gold = join(goldDirectory, 'gold.jsonl');
const [symbolicLink, hardLink, readOnly] = ['symbolic.jsonl', 'hard.jsonl', 'read-only.jsonl'].map(getPath);
symlinkSync(gold, symbolicLink);
linkSync(gold, hardLink);
writeFileSync(readOnly, 'old');
chmodSync(readOnly, 0o444);

test.each([
  ['would overwrite', 'score', key, response, '--html', key],
  ['would overwrite', 'score', key, key, '--compare', response, '--html', response],
  ['would overwrite', 'evaluate', goldDirectory, '-o', gold],
  ['would overwrite', 'evaluate', goldDirectory, '-o', symbolicLink],
  ['would overwrite', 'resolve', hardLink, '-o', gold],
  ['would overwrite', 'convert', symbolicLink, '-o', gold],
  ['read-only', 'convert', key, '-o', readOnly],
  ['is a directory', 'convert', key, '-o', goldDirectory],
  ['extension .csv', 'resolve', key, '-o', getPath('out.csv')],
  ['extension .xlsx', 'evaluate', key, '-o', getPath('out.xlsx')],
  ['.bz2 is not supported', 'resolve', key, '-f', 'json', '-o', getPath('out.jsonl.bz2')],
  ['ends in .html', 'score', key, response, '--html', getPath('page.pdf')],
])('refuses with "%s": %s %#', async (message, ...args) => {
  const before = readTree(getPath('.'));
  expect(await runCli(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(readTree(getPath('.'))).toEqual(before);
});

test.each([
  ['standard input', ['-', '-o', gold], 0, 'r'],
  ['standard output', [gold], 1, 'a'],
])('refuses an input that is %s', (message, args, descriptor, flags) => {
  const [before, file] = [readFileSync(gold, 'utf8'), openSync(gold, flags)];
  onTestFinished(() => closeSync(file));
  const stdio = [0, 1, 2].map((each) => (each === descriptor ? file : 'pipe'));
  const { status, stderr } = spawnSync(process.execPath, [MAIN_PATH, 'convert', ...args], { stdio, encoding: 'utf8' });
  expect([status, stderr, readFileSync(gold, 'utf8')]).toEqual([2, expect.stringContaining(message), before]);
});

test.runIf(existsSync('/dev/shm'))('refuses an input under /dev/shm', async () => {
  const directory = mkdtempSync('/dev/shm/coref-');
  onTestFinished(() => rmSync(directory, { recursive: true }));
  copyFileSync(gold, join(directory, 'gold.jsonl'));
  expect((await runCli('evaluate', directory, '-o', join(directory, 'gold.jsonl'))).status).toBe(2);
});

test('a failed run keeps an older output, and names its partial results', async () => {
  const old = getPath('old.jsonl');
  writeFileSync(old, 'old');
  for (const name of ['old.partial.jsonl', 'old.partial-2.jsonl']) {
    const { status, stderr } = await runCli('resolve', getPath('typo.jsonl'), key, '-o', old, ...model);
    expect([status, stderr, readFileSync(old, 'utf8')]).toEqual([1, expect.stringContaining(getPath(name)), 'old']);
    expect(parseJsonLines(readFileSync(getPath(name), 'utf8'))).toHaveLength(4);
  }
});

test('a new JSON Lines output with error records takes its name', async () => {
  const { status } = await runCli('resolve', getPath('01-directory'), '-o', getPath('new.jsonl'), ...model);
  expect([status, parseJsonLines(readFileSync(getPath('new.jsonl'), 'utf8')).length]).toEqual([1, 4]);
});
