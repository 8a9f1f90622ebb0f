import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import { writeDocuments } from '@coref/conll-io';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { MAIN_PATH } from '#testing/cli/main-path';
import { parseJsonLines } from '#testing/cli/run-cli';
import { spawnServer } from '#testing/cli/spawn-server';
import { createTempDirectory, createTinyCorpus, createTinyEncoder, createTinyStage } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';

const cwd = createTempDirectory();
const model = ['--model', await trainTinyModel(), '--threads', '1'];
const STORY = 'Ada saw the boat. Bram took the boat. She slept. He left.';
await writeDocuments(join(cwd, 'gold.conll'), createTinyCorpus(10, 7));

const spawnCli = (args) => spawn(process.execPath, [MAIN_PATH, ...args], { cwd });
async function runCliProcess(args, input = '') {
  const child = spawnCli(args);
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    readAll(child.stdout),
    readAll(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status };
}
const writeInput = (name, content) => (writeFileSync(join(cwd, name), content), name);
const createJsonLines = (count) =>
  Array.from({ length: count }, (_, id) => `${JSON.stringify({ id, text: `${STORY} `.repeat(1 + (id % 3)) })}\n`).join(
    '',
  );
const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

describe('resolve', () => {
  it('prints a JSON line for each text file, and text on request', async () => {
    const { stdout, status } = await runCliProcess([
      'resolve',
      writeInput('a.txt', `\ufeff${STORY}\r\n`),
      writeInput('empty.txt', ''),
      ...model,
    ]);
    const [story, empty] = parseJsonLines(stdout);
    expect([status, story.id, story.text, empty]).toEqual([
      0,
      'a.txt',
      `${STORY}\r\n`,
      { id: 'empty.txt', text: '', clusters: [] },
    ]);
    expect(story.clusters[0]).toMatchObject({
      id: 0,
      name: 'Ada',
      mentions: [{ start: 0, end: 3, text: 'Ada' }, { text: 'She' }],
    });
    expect((await runCliProcess(['resolve', '--format', 'text', ...model], STORY)).stdout).toMatch(
      /\[Ada\].* saw \[the boat\]/,
    );
  });

  it('writes an error record for an invalid line or file, preserves large numbers, and exits 1', async () => {
    const lines = [
      `{"id": 12345678901234567890, "text": "${STORY}", "tag": [1.5]}`,
      '{"text": "cut',
      '{"id": "x", "txt": ""}',
      '{"words": ["Iris", "slept", ".", "She", "left", "."]}',
    ];
    const { stdout, status } = await runCliProcess(
      ['resolve', '-', 'missing.txt', '--rewrite', ...model],
      lines.join('\n'),
    );
    expect([status, stdout.slice(0, 27)]).toEqual([1, '{"id":12345678901234567890,']);
    expect(parseJsonLines(stdout)).toMatchObject([
      { tag: [1.5], rewritten: { text: STORY.replace('She', 'Ada').replace('He', 'Bram') } },
      { error: expect.stringContaining('stdin:2: the line is not one JSON object') },
      { id: 'x', error: expect.stringContaining('stdin:3: Expected') },
      { id: '4', clusters: [{ name: 'Iris' }] },
      { error: 'missing.txt: no such file or directory' },
    ]);
  });

  it.each([
    ['is not JSON', Buffer.from('warning: exported in a hurry'), 'not one JSON object'],
    ['is not UTF-8', Buffer.from('{"text": "café"}', 'latin1'), 'invalid UTF-8'],
  ])('loses no other document to a first or a later line that %s', async (_, bad, reason) => {
    const validLine = Buffer.from(`\n{"text": "${STORY} \ufffd"}\n`);
    const { stdout, status } = await runCliProcess(
      ['resolve', ...model],
      Buffer.concat([bad, validLine, bad, validLine]),
    );
    const pair = [{ error: expect.stringContaining(reason) }, { text: `${STORY} \ufffd` }];
    expect([status, parseJsonLines(stdout)]).toMatchObject([1, [...pair, ...pair]]);
  });

  it("applies each line's own options, and answers a line before it reads the next", async () => {
    const child = spawnCli(['resolve', '--singletons', ...model]);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    async function exchangeLine(record) {
      child.stdin.write(`${JSON.stringify(record)}\n`);
      return JSON.parse((await lines.next()).value);
    }
    const text = 'Ada slept.';
    expect((await exchangeLine({ text, options: { singletons: false } })).clusters).toEqual([]);
    expect((await exchangeLine({ text, options: { rewrite: true } })).rewritten.text).toBe(text);
    expect((await exchangeLine({ text, options: { offsets: 'bytes' } })).error).toMatch(
      /^stdin:3: options.offsets: .*'bytes'/,
    );
    expect(await exchangeLine({ text })).toEqual({
      id: '4',
      text,
      clusters: [expect.objectContaining({ name: 'Ada' })],
    });
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([1, null]);
  });

  it('does not load the HTTP framework', () => {
    const script = `process.on('exit', () => console.error(Object.keys(require.cache).join()));`;
    const args = ['--require', join(cwd, writeInput('list-modules.cjs', script)), MAIN_PATH, 'resolve', ...model];
    const { stderr } = spawnSync(process.execPath, args, { input: STORY, encoding: 'utf8' });
    expect(stderr).toMatch(/node_modules.commander/);
    expect(stderr).not.toMatch(/node_modules.express/);
  });

  it('partitions the documents into shards', async () => {
    const [whole, ...shards] = await Promise.all(
      [[], ['--shard', '1/2'], ['--shard', '2/2']].map((flags) =>
        runCliProcess(['resolve', ...flags, ...model], createJsonLines(5)),
      ),
    );
    expect(shards.map(({ stdout }) => parseJsonLines(stdout))).toEqual(
      [0, 1].map((rest) => parseJsonLines(whole.stdout).filter(({ id }) => id % 2 === rest)),
    );
  });

  it('leaves no output when killed, and resumes without recomputing finished documents', async () => {
    const input = createJsonLines(6);
    const journal = join(cwd, '.out.jsonl.resume');
    const child = spawnCli(['resolve', '--out', 'out.jsonl', ...model]);
    child.stdin.write(createJsonLines(4));
    await waitUntil(() => existsSync(journal) && /^(.*\n){3}.*\}\w{64}$/.test(readFileSync(journal, 'utf8')));
    child.kill('SIGKILL');
    await once(child, 'close');
    expect(existsSync(join(cwd, 'out.jsonl'))).toBe(false);

    // A changed name shows which results came from the journal. Its last line is truncated, as by a kill during a write.
    writeFileSync(journal, readFileSync(journal, 'utf8').replaceAll('"name":"Ada"', '"name":"Old"').slice(0, -9));
    expect((await runCliProcess(['resolve', '--out', 'out.jsonl', ...model], input)).status).toBe(0);
    const resumed = readFileSync(join(cwd, 'out.jsonl'), 'utf8');
    expect(parseJsonLines(resumed).map(({ clusters }) => clusters[0].name)).toEqual([
      'Old',
      'Old',
      'Old',
      'Ada',
      'Ada',
      'Ada',
    ]);
    expect(resumed.replaceAll('"Old"', '"Ada"')).toBe((await runCliProcess(['resolve', ...model], input)).stdout);
    expect(readdirSync(cwd).filter((name) => name.includes('out.jsonl'))).toEqual(['out.jsonl']);
  });

  it('exits 0 when standard output is closed', async () => {
    const child = spawnCli(['resolve', writeInput('many.jsonl', createJsonLines(3000)), ...model]);
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await Promise.all([readAll(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
  });

  it.each([
    [2, 'would overwrite gold.conll', ['gold.conll', '--out', './gold.conll']],
    [2, 'such as 2/8', ['--shard', '0/2']],
    [2, 'from 0 to 1', ['--threshold', '2']],
    [2, 'requires --format json', ['--rewrite', '--format', 'html']],
    [1, 'neither a directory nor', ['--model', './nowhere']],
    [1, 'cannot write', ['--out', 'no/such/directory.json']],
  ])('exits %i with "%s"', async (status, message, flags) => {
    expect(await runCliProcess(['resolve', ...flags, ...model], STORY)).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

it('evaluate matches score on its own predictions and on those of resolve', async () => {
  const evaluated = await runCliProcess(['evaluate', 'gold.conll', '--json', '--out', 'predicted.conll', ...model]);
  expect(JSON.parse(evaluated.stdout).conll.f1).toBeGreaterThan(0.9);
  await runCliProcess(['resolve', 'gold.conll', '--singletons', '--out', 'resolved.conll', ...model]);
  for (const name of ['predicted.conll', 'resolved.conll'])
    expect((await runCliProcess(['score', 'gold.conll', name, '--json'])).stdout).toBe(evaluated.stdout);
  expect((await runCliProcess(['evaluate', 'gold.conll', '--gold-mentions', ...model])).stdout).toMatch(
    /^Exact spans, with singletons\n.*\nMentions +100.00 +100.00/,
  );
});

it('serve listens on loopback, finishes its requests on SIGTERM, and exits 0', async () => {
  const { url, child } = await spawnServer(model);
  onTestFinished(() => child.kill('SIGKILL'));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const body = JSON.stringify(Array(300).fill(STORY));
  const response = fetch(`${url}/resolve`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body });
  await waitUntil(async () => (await (await fetch(`${url}/health`)).json()).pending > 0);
  const exit = once(child, 'exit');
  child.kill('SIGTERM');
  expect((await (await response).json()).map(({ clusters }) => clusters[0].name)).toEqual(Array(300).fill('Ada'));
  expect(await exit).toEqual([0, null]);
});

it('serve exits 1 without listening if the model does not load', async () => {
  const { stdout, stderr, status } = await runCliProcess(['serve', '--port', '0', '--model', './nowhere']);
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('./nowhere')]);
});

it('download prints the encoder directory, and doctor the versions', async () => {
  expect(
    statSync(
      join((await runCliProcess(['download', ...model.slice(0, 2)])).stdout.trim(), 'model.safetensors'),
    ).isFile(),
  ).toBe(true);
  expect((await runCliProcess(['doctor'])).stdout).toMatch(/ONNX Runtime +1\.\d+.*\nCPU .*\nCUDA .*\n[^]*Cache /);
});

describe('train', () => {
  const corpus = { train: 'gold.conll', dev: 'gold.conll' };
  const { corpora, ...settings } = createTinyStage(createTinyEncoder(), { epochs: 12 });

  it('resumes after a kill to the same weights', async () => {
    const recipe = writeInput('recipe.json', JSON.stringify({ ...settings, corpora: [{ ...corpora[0], ...corpus }] }));
    const getArgs = (out) => ['train', recipe, '--out', out, '--threads', '1'];
    const child = spawnCli(getArgs('killed'));
    await waitUntil(() => existsSync(join(cwd, 'killed/checkpoint.safetensors')));
    child.kill('SIGKILL');
    await once(child, 'close');
    expect(JSON.parse(readFileSync(join(cwd, 'killed/training.json'), 'utf8')).finished).toBe(false);
    const [whole, resumed] = await Promise.all(['whole', 'killed'].map((out) => runCliProcess(getArgs(out))));
    expect(whole.stdout).toMatch(/^Saved in whole. Epoch \d+, dev CoNLL F1: stories/);
    expect([resumed.status, resumed.stderr]).toEqual([0, expect.not.stringContaining('Epoch 1,')]);
    const readBothRuns = (name) => ['killed', 'whole'].map((out) => readFileSync(join(cwd, out, name)));
    expect(Buffer.compare(...readBothRuns('weights.safetensors'))).toBe(0);
    const [first, second] = readBothRuns('training.json').map(JSON.parse);
    expect(first).toEqual(second);
  });

  it('runs an experiment to a table and a page, and names an unknown key', async () => {
    const experiment = {
      defaults: { ...settings, epochs: 1 },
      corpora: { gold: { ...corpus, test: 'gold.conll' } },
      stages: { one: { corpora: ['gold'] } },
      compare: { corpus: 'gold' },
    };
    const { stdout } = await runCliProcess([
      'train',
      writeInput('experiment.json', JSON.stringify(experiment)),
      '--out',
      'experiment',
    ]);
    expect(stdout).toMatch(/^CoNLL F1 on gold +Dev +Test +95% interval\none +[\d.]+ +[\d.]+ +[\d.]+ to /);
    expect(readFileSync(join(cwd, 'experiment/report.html'), 'utf8')).toContain('<polyline');
    const wrong = await runCliProcess([
      'train',
      writeInput('wrong.json', JSON.stringify({ ...experiment, epocs: 1 })),
      '--out',
      'wrong',
    ]);
    expect([wrong.status, wrong.stderr]).toEqual([1, expect.stringContaining('"epocs"')]);
  });
});
