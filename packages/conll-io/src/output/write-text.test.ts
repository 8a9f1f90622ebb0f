import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTemporaryDirectory } from '../../test/helpers.js';
import { writeText } from './write-text.js';

test('a failure keeps the existing file and leaves no temporary file', async () => {
  const directory = createTemporaryDirectory({ out: 'old' });
  async function* generateThenThrow() {
    yield 'half';
    throw new Error('broken');
  }
  for (const name of ['out', 'new', 'new.gz'])
    await expect(writeText(join(directory, name), generateThenThrow())).rejects.toThrow('broken');
  expect(readdirSync(directory)).toEqual(['out']);
  expect(readFileSync(join(directory, 'out'), 'utf8')).toBe('old');
});

test.skipIf(process.platform === 'win32')('preserves a symbolic link and the file mode', async () => {
  const directory = createTemporaryDirectory({ out: 'old' });
  const [file, link] = [join(directory, 'out'), join(directory, 'link')];
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await writeText(link, ['new']);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    'new',
    0o600,
    true,
  ]);
});

test('names the requested path in a write error', async () => {
  const path = join(createTemporaryDirectory({}), 'no', 'out');
  await expect(writeText(path, ['x'])).rejects.toThrow(`cannot write ${path}: ENOENT: no such file or directory`);
});
