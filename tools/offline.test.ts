/** `small` is in the package, so every command that takes it must work with an empty cache and no hub. */
import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, afterEach, expect, it } from 'vitest';
import { MAIN_PATH } from '#testing/cli/main-path';
import { startMockHub } from '#testing/hub/mock-hub';
import { createTempDirectory } from '#testing/tiny';

const getExamplePath = (name) => fileURLToPath(new URL(`../docs/examples/${name}`, import.meta.url));

const hub = await startMockHub({});
const drainRequestUrls = () => hub.requests.splice(0).map(({ url }) => url);
afterAll(() => hub.close());
afterEach(() => expect(drainRequestUrls()).toEqual([]));

/** Runs `coref` in `directory`, with a Hugging Face cache there and the mock hub, and returns its standard output. */
async function runCommand(directory, ...args) {
  const env = { HF_HOME: join(directory, 'cache'), HF_ENDPOINT: hub.url };
  return (await promisify(execFile)(process.execPath, [MAIN_PATH, ...args], { cwd: directory, env })).stdout;
}

it('resolves, and writes no file', async () => {
  const directory = createTempDirectory();
  const { clusters } = JSON.parse(
    await runCommand(directory, 'resolve', getExamplePath('english.txt'), '--model', 'small'),
  );
  expect(clusters[0].mentions.map(({ text }) => text)).toEqual(['Marie Curie', 'she', 'her', 'her']);
  expect(readdirSync(directory)).toEqual([]);
});

it('fine-tunes, and the result loads', async () => {
  const directory = createTempDirectory();
  const corpora = [{ name: 'plant', train: getExamplePath('train.jsonl'), scheme: 'full' }];
  writeFileSync(join(directory, 'recipe.json'), JSON.stringify({ start: 'small', corpora, epochs: 1 }));
  await runCommand(directory, 'train', 'recipe.json', '--out', 'tuned');
  const report = await runCommand(directory, 'evaluate', getExamplePath('train.jsonl'), '--model', 'tuned', '--json');
  expect(JSON.parse(report).conll.f1).toBeGreaterThan(0.7);
});

it('requests the encoder of the default model', async () => {
  await expect(runCommand(createTempDirectory(), 'download')).rejects.toThrow('xlm-roberta-base');
  expect(drainRequestUrls()).toContainEqual(expect.stringContaining('xlm-roberta-base'));
});
