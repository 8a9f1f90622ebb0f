import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEMP_DIRECTORY } from './timing.js';

/** Writes a dump of at least `megabytes`: the pages of a plain XML sample, repeated under new titles and ids. */
export function createRepeatedDump(sample: string, megabytes: number): { path: string; megabytes: number } {
  const xml = readFileSync(sample, 'utf8');
  const start = xml.indexOf('  <page>');
  if (start < 0) throw new Error(`${sample} is not an uncompressed MediaWiki export`);
  const pages = xml.slice(start, xml.lastIndexOf('</page>')) + '</page>\n';
  const path = join(TEMP_DIRECTORY, 'dump.xml');
  writeFileSync(path, xml.slice(0, start));
  let bytes = 0;
  for (let copy = 1; bytes < megabytes * 1e6; copy++) {
    const renamed = Buffer.from(pages.replaceAll('</title>', ` ${copy}</title>`).replaceAll('<id>', `<id>${copy}000`));
    appendFileSync(path, copy === 1 ? pages : renamed);
    bytes += renamed.length;
  }
  appendFileSync(path, '</mediawiki>\n');
  return { path, megabytes: bytes / 1e6 };
}

/** Runs a command with its standard output discarded, and returns its wall time and standard error. */
export function timeWithoutOutput([program, ...args]: string[]): { seconds: number; errors: string } {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) throw error ?? new Error(`${program} failed: ${stderr}`);
  return { seconds: (performance.now() - start) / 1000, errors: stderr };
}
