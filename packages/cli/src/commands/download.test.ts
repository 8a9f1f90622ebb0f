import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { readFiles, createTempDirectory, createTinyEncoder, createTinyStage } from '#testing/tiny';
import { useMockHub } from '#testing/hub/use-mock-hub';
import { train } from '@coref/train';
import { run } from '../program.js';

const files = readFiles(createTinyEncoder());
useMockHub(() => files);
let output = '';

beforeEach(() => {
  for (const stream of [process.stdout, process.stderr]) {
    vi.spyOn(stream, 'write').mockImplementation((text) => Boolean((output += String(text))));
  }
});
afterEach(() => vi.restoreAllMocks());

async function runCommand(...args: string[]): Promise<{ status: number; output: string }> {
  output = '';
  return { status: await run(args), output };
}

it('download repairs a truncated encoder, which doctor reports, and fails when offline', async () => {
  const { folder, model } = await train(createTinyStage('acme/tiny', { epochs: 1 }), {
    out: createTempDirectory(),
    threads: 1,
  });
  const weightsPath = join(model.encoder.directory, 'model.safetensors');
  truncateSync(weightsPath, 100);
  expect((await runCommand('doctor', '--model', folder)).output).toContain('`coref download` fetches it');

  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await runCommand('download', '--model', folder)).toEqual({
    status: 1,
    output: expect.stringContaining('corrupt'),
  });
  vi.stubEnv('HF_HUB_OFFLINE', '');
  expect((await runCommand('download', '--model', folder)).status).toBe(0);
  expect(readFileSync(weightsPath).equals(files['model.safetensors'])).toBe(true);
});

it("doctor prints a model's own error", async () => {
  expect((await runCommand('doctor', '--model', './nowhere')).output).toContain('"./nowhere" is neither a directory');
  const directory = createTempDirectory();
  for (const name of ['model.json', 'weights.safetensors']) writeFileSync(join(directory, name), '{');
  expect((await runCommand('doctor', '--model', directory)).output).toContain(`${join(directory, 'model.json')}: `);
});
