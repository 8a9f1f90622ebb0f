import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';
import { run } from '../program.js';

it('exports exactly one model, and only to a new or empty directory', async () => {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const directory = join(createTempDirectory(), 'new', 'model');
  const model = ['--model', await trainTinyModel()];
  expect(await run(['export', ...model])).toBe(2);
  expect(await run(['export', ...model, ...model, '--out', directory])).toBe(2);
  expect(await run(['export', '--model', 'accurate', '--out', directory])).toBe(2);
  expect(await run(['export', ...model, '--out', directory])).toBe(0);
  expect(readdirSync(directory)).toEqual(expect.arrayContaining(['words.onnx', 'pairs.onnx', 'settings.json']));
  expect(await run(['export', ...model, '--out', directory])).toBe(1);
  expect(stderr).toHaveBeenLastCalledWith(`coref: ${directory}: the output directory is not empty\n`);
});
