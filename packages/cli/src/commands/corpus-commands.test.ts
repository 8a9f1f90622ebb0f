import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { runCli } from '#testing/cli/run-cli';

const directory = mkdtempSync(join(tmpdir(), 'coref-cli-'));
afterAll(() => rmSync(directory, { recursive: true }));

function writeInput(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

function formatConll(count, cells) {
  const rows = ['Ann', 'said', 'she', 'left'].map((word, index) => `d 0 ${index} ${word} ${cells[index]}\n`).join('');
  return Array.from({ length: count }, (_, id) => `#begin document (d${id}); part 000\n${rows}\n#end document\n`).join(
    '',
  );
}

const main = fileURLToPath(new URL('../main.ts', import.meta.url));
const GOLD = ['(0)', '-', '(0)', '(1)'];
const key = writeInput('key.conll', formatConll(10, GOLD));
const response = writeInput('response.conll', formatConll(10, ['(0)', '-', '(0)', '-']));

test('score prints a table with the match criterion, or JSON', async () => {
  const { stdout } = await runCli('score', key, response);
  expect(stdout).toMatch(/^Exact spans, with singletons\n.*\nMentions +66.67 +100.00 +80.00\n/);
  expect(stdout).toMatch(/\nCoNLL +82.22\n$/);
  const report = JSON.parse((await runCli('score', key, response, '--json', '--no-singletons')).stdout);
  expect(Object.keys(report)).toEqual(['mentions', 'muc', 'bcub', 'ceafm', 'ceafe', 'blanc', 'lea', 'conll']);
  expect([report.bcub, report.conll]).toEqual([{ recall: 1, precision: 1, f1: 1 }, { f1: 1 }]);
});

test('score adds documents, intervals, a significance test and an HTML page', async () => {
  const page = join(directory, 'errors.html');
  const { stdout } = await runCli(
    'score',
    key,
    response,
    '--per-document',
    '--confidence',
    '--compare',
    key,
    '--html',
    page,
  );
  expect(stdout).toMatch(/\nd9 +80.00 .* 82.22\n/);
  expect(stdout).toMatch(/\nCoNLL +82.22 +82.22 +82.22\n/);
  expect(stdout).toMatch(/\nCoNLL +82.22 +100.00 +17.78 +0.00\d\d\n$/);
  expect(readFileSync(page, 'utf8')).toContain('Missed mentions');
});

test('score reports a missing document, and --strict refuses it', async () => {
  const short = writeInput('short.conll', formatConll(9, GOLD));
  const message = `the response lacks 1 of the key's documents: "d9"\n`;
  expect(await runCli('score', key, short, '--confidence')).toMatchObject({
    status: 0,
    stderr: `coref: warning: ${message}`,
  });
  expect(await runCli('score', key, short, '--strict')).toEqual({ status: 1, stdout: '', stderr: `coref: ${message}` });
});

test("score takes e2e-coref's gold as the key and its predictions as the response", async () => {
  const both = writeInput(
    'both.jsonlines',
    '{"doc_key":"a","sentences":[["x","y"]],"clusters":[[[0,0],[1,1]]],"predicted_clusters":[[[0,0]]]}',
  );
  expect(JSON.parse((await runCli('score', both, both, '--json')).stdout).mentions.recall).toBe(0.5);
});

test.each([
  ['score', '-', '-'],
  ['score', key, key, '--match', 'fuzzy'],
  ['score', key, key, '--blocks', '5'],
  ['convert', key, '--format', 'xml'],
])('a usage error exits 2: %#', async (...args) => {
  expect((await runCli(...args)).status).toBe(2);
});

test('stats sums the counts of its files', async () => {
  expect((await runCli('stats', key, response, '--json')).stdout).toBe(
    '{"documents":20,"words":80,"mentions":50,"clusters":30,"singletons":10,"zero":0,"attached":0}\n',
  );
  expect((await runCli('stats', key, response)).stdout).toMatch(/\ntotal +20 +80 +50 +30 +10 +0 +0\n$/);
});

test.each([
  ['out.conllu', [], '# newdoc id = d0'],
  ['out.jsonlines', [], '{"doc_key":"d0_0"'],
  ['out.txt', [], '==> d0 <==\n[Ann]₁'],
  ['out.HTML', [], '<!doctype html>'],
  ['out', [], '{"id":"d0"'],
  ['out.json', ['--format', 'semeval'], '#begin document d0'],
])('convert chooses the format of %s %j', async (name, flags, start) => {
  await runCli('convert', key, '--out', join(directory, name), ...flags);
  expect(readFileSync(join(directory, name), 'utf8').slice(0, start.length)).toBe(start);
});

test('convert warns about dropped mentions, also for a view', async () => {
  const zero = writeInput('zero.conllu', '1\tVino\t_\t_\t_\t_\t0\t_\t_\t_\n1.1\t_\t_\t_\t_\t_\t_\t_\t_\tEntity=(e1)\n');
  for (const format of ['conll', 'text']) {
    expect(await runCli('convert', zero, '--format', format)).toMatchObject({
      status: 0,
      stderr: 'coref: warning: zero mentions dropped: 1\n',
    });
  }
});

test('convert refuses to write over its input, and writes the readable part of a broken one under another name', async () => {
  const same = writeInput('same.conll', formatConll(2, GOLD));
  expect((await runCli('convert', same, '--out', same)).status).toBe(2);
  expect(readFileSync(same, 'utf8')).toBe(formatConll(2, GOLD));
  const broken = writeInput('broken.conll', formatConll(2, GOLD) + formatConll(1, ['(0', '-', '-', '-']));
  const before = readdirSync(directory);
  expect(await runCli('convert', broken, '--out', join(directory, 'half.json'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(':16: '),
  });
  expect(readdirSync(directory)).toEqual([...before, 'half.partial.json'].sort());
});

test('reads standard input, and exits 0 when standard output is closed', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', main, 'convert', '-']);
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  child.stdin.on('error', () => {}).end(formatConll(3000, GOLD));
  let start = '';
  child.stdout.once('data', (text) => {
    start += text;
    child.stdout.destroy();
  });
  expect([...(await once(child, 'close')), stderr]).toEqual([0, null, '']);
  expect(start).toMatch(/^\{"id":"d0"/);
});

test('score runs where no native library can load, so without ONNX Runtime', () => {
  const noAddons = 'data:text/javascript,process.dlopen = () => process.exit(9)';
  const printed = execFileSync(process.execPath, ['--import', 'tsx', '--import', noAddons, main, 'score', key, key]);
  expect(String(printed)).toMatch(/CoNLL +100.00/);
});

test('score, stats and convert handle implicit mentions', async () => {
  const createLine = (host) =>
    JSON.stringify({
      id: 'a',
      sentences: [['Ana', 'dijo', 'que', 'ella', 'vendría']],
      clusters: [
        [
          [0, 1],
          [3, 4],
          [host, 'zero'],
        ],
      ],
    });
  const [gold, predicted] = [
    writeInput('gold.tokenized', createLine(4)),
    writeInput('predicted.tokenized', createLine(1)),
  ];
  const getRecall = async (...flags) =>
    JSON.parse((await runCli('score', gold, predicted, '--json', ...flags)).stdout).mentions.recall;
  expect([await getRecall(), await getRecall('--no-implicit')]).toEqual([2 / 3, 1]);
  expect(JSON.parse((await runCli('stats', gold, '--json')).stdout)).toMatchObject({ mentions: 3, zero: 1 });
  expect((await runCli('convert', gold, '--format', 'text')).stdout).toContain('[∅]₁vendría');
  expect((await runCli('convert', gold, '--format', 'conll')).stderr).toContain('zero mentions dropped: 1');
});
