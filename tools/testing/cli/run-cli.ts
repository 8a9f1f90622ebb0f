import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';
import { run } from '../../../packages/cli/src/program.js';
import { createTempDirectory } from '../tiny.js';

export interface CliResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs `coref` in this process and captures its output. */
export async function runCli(...args: string[]): Promise<CliResult> {
  const printed = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => {
      printed[name] += text;
      return true;
    }),
  );
  try {
    return { status: await run(args), ...printed };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

/** Copies `tools/fixtures/inputs` to a temporary directory, and returns a function that resolves names in it. */
export function copyInputFixtures(): (name: string) => string {
  const directory = createTempDirectory();
  cpSync(fileURLToPath(new URL('../../fixtures/inputs', import.meta.url)), directory, { recursive: true });
  return (name) => join(directory, name);
}

export function parseJsonLines(text: string): Record<string, unknown>[] {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Returns the content of every file under `directory`, by relative path. */
export function readTree(directory: string): Record<string, string> {
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(directory, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(directory, name), 'latin1')]));
}
