import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { Document } from '@coref/core';

/** The argument vector that starts the built `coref` command. */
export const COREF_COMMAND = [
  process.execPath,
  fileURLToPath(new URL('../../../packages/cli/dist/main.js', import.meta.url)),
];

export const HARDWARE = `${cpus().length} × ${cpus()[0].model}, Node ${process.version}`;

/** Removed when the process exits. */
export const TEMP_DIRECTORY = mkdtempSync(join(tmpdir(), 'coref-bench-'));
process.on('exit', () => rmSync(TEMP_DIRECTORY, { recursive: true }));

/** Returns the path of a file's decompressed copy, so that both programs read the same bytes. */
export function decompressFile(path: string): string {
  if (!path.endsWith('.gz')) return path;
  const copy = join(mkdtempSync(join(TEMP_DIRECTORY, 'input-')), basename(path, '.gz'));
  writeFileSync(copy, gunzipSync(readFileSync(path)));
  return copy;
}

export function countWords(documents: readonly Document[]): number {
  return documents.reduce((sum, { words }) => sum + words.length, 0);
}

export async function measureSeconds(task: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

/** Runs a command `runCount` times, and returns the median wall time with that run's standard output. */
export function timeProcess([program, ...args]: string[], runCount: number): { seconds: number; output: string } {
  const results = Array.from({ length: runCount }, () => {
    const start = performance.now();
    const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
    if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, output: stdout };
  });
  return results.sort((a, b) => a.seconds - b.seconds)[runCount >> 1];
}

/** Prints two programs' times side by side, with a summary of each output. */
export function printComparison(
  peerName: string,
  peerResult: { seconds: number; summary: string },
  ownResult: typeof peerResult,
): void {
  console.log(HARDWARE);
  for (const [name, { seconds, summary }] of [
    [peerName, peerResult],
    ['coref', ownResult],
  ] as const) {
    console.log(`${name.padEnd(12)}${seconds.toFixed(2).padStart(7)} s  ${summary}`);
  }
  console.log(`${(peerResult.seconds / ownResult.seconds).toFixed(1)} times as fast`);
}
