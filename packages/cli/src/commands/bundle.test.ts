import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { download, loadScorer, resolveWith } from '@coref/resolver';
import { train } from '@coref/train';
import { afterEach, expect, it, vi } from 'vitest';
import { createTempDirectory, createTinyStage } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';
import { startMockHub } from '#testing/hub/mock-hub';
import { run } from '../program.js';

const STORY = 'Ada saw the boat. Bram took the boat. She slept. He left.';
const EXPECTED_CLUSTERS = [
  ['Ada', 'She'],
  ['the boat', 'the boat'],
  ['Bram', 'He'],
];
const model = await trainTinyModel();

async function resolveStory(source) {
  const { clusters } = await resolveWith(await loadScorer({ model: source, threads: 1 }), STORY);
  return clusters.map(({ mentions }) => mentions.map(({ text }) => text));
}

function writeInput(name, text) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, text);
  return path;
}

async function runBundle(...args) {
  const directory = createTempDirectory();
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockReturnValue(true),
  );
  const status = await run(['bundle', ...args, '-o', directory]);
  const output = [stdout, stderr].flatMap((spy) => spy.mock.calls.map(([text]) => text)).join('');
  vi.restoreAllMocks();
  return { directory, status, output };
}

afterEach(() => vi.unstubAllEnvs());

it('trims the vocabulary by text files or by a list, and resolves alone and in an ensemble', async () => {
  const counted = await runBundle(model, writeInput('story.txt', STORY), '--vocabulary-size', '181');
  const listed = await runBundle(model, '--tokens', writeInput('tokens.txt', STORY.split(/ |(?=\.)/).join('\r\n')));
  expect(counted.output).toContain('2 layers and 181 tokens');
  expect(listed.output).toContain('2 layers and 14 tokens');
  for (const source of [counted.directory, listed.directory, [model, counted.directory, listed.directory]])
    expect(await resolveStory(source)).toEqual(EXPECTED_CLUSTERS);
});

it.each([
  [['accurate'], 2, 'one member at a time'],
  [[model, 'story.txt'], 2, 'require --vocabulary-size'],
  [[model, '--tokens', 'tokens.txt', '--vocabulary-size', '200'], 2, 'cannot be used with'],
  [[model, 'missing.txt', '--vocabulary-size', '200'], 1, 'missing.txt'],
])('refuses %j', async (args, expectedStatus, message) => {
  const { directory, status, output } = await runBundle(...args);
  expect([status, readdirSync(directory)]).toEqual([expectedStatus, []]);
  expect(output).toContain(message);
});

it('fine-tunes from a bundle, with it as the teacher, into a model that outlives it', async () => {
  const { directory } = await runBundle(model);
  const stage = createTinyStage(undefined, { architecture: {}, start: directory, teacher: [directory], epochs: 1 });
  const { folder } = await train(
    { ...stage, learningRate: { encoder: 1e-4, heads: 1e-4 } },
    { out: createTempDirectory(), threads: 1 },
  );
  const moved = createTempDirectory();
  cpSync(folder, moved, { recursive: true });
  for (const path of [directory, folder]) rmSync(path, { recursive: true });
  expect(await resolveStory(moved)).toEqual(EXPECTED_CLUSTERS);
});

it('downloads a bundle from a hub repository, and then loads it offline', async () => {
  const { directory } = await runBundle(model);
  const hub = await startMockHub(
    Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name))])),
  );
  for (const name of ['HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE', 'HF_TOKEN', 'HF_HUB_OFFLINE']) vi.stubEnv(name, '');
  vi.stubEnv('HF_HOME', createTempDirectory());
  vi.stubEnv('HF_ENDPOINT', hub.url);
  const [fetched] = await download({ model: 'acme/tiny' }).finally(hub.close);
  expect(fetched.encoderDirectory).toBe(fetched.directory);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await resolveStory('acme/tiny')).toEqual(EXPECTED_CLUSTERS);
});
