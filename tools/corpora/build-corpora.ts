import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { writeText } from '@coref/conll-io';
import { computeChecksum } from './checksum.js';
import type { GitClient } from './git-client.js';

/** A file of the data directory. */
export interface DataFile {
  /** Relative to the data directory. */
  path: string;
  /** Returns the uncompressed content. Undefined if the file has no converter, so that it can only be verified. */
  build?: (git: GitClient) => string | Promise<string>;
}

export interface BuildResult {
  path: string;
  /** `verified`: it existed and has the recorded checksum. `unavailable`: it neither exists nor has a converter. */
  status: 'built' | 'verified' | 'unavailable' | 'failed';
  reason?: string;
}

export interface BuildOptions {
  outputDirectory: string;
  /** The expected result of `computeChecksum`, by path. */
  checksums: Record<string, string>;
  git: GitClient;
}

function readDataFile(path: string): string {
  const bytes = readFileSync(path);
  return String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

async function buildFile({ path, build }: DataFile, options: BuildOptions): Promise<BuildResult['status']> {
  const outputPath = join(options.outputDirectory, path);
  const verifyContent = (content: string, remedy: string): void => {
    const [actual, expected] = [computeChecksum(path, content), options.checksums[path]];
    if (actual !== expected) throw new Error(`checksum is ${actual}, expected ${expected}; ${remedy}`);
  };
  if (existsSync(outputPath)) {
    verifyContent(readDataFile(outputPath), 'the existing file is unchanged; move it away to rebuild it');
    return 'verified';
  }
  if (!build) return 'unavailable';
  const content = await build(options.git);
  verifyContent(content, 'the converted file was not written');
  mkdirSync(dirname(outputPath), { recursive: true });
  await writeText(outputPath, [content]);
  return 'built';
}

/** Builds the missing files and verifies the existing ones, which are never replaced. Continues after a failure. */
export async function* buildCorpora(files: readonly DataFile[], options: BuildOptions): AsyncGenerator<BuildResult> {
  for (const file of files) {
    yield await buildFile(file, options).then(
      (status): BuildResult => ({ path: file.path, status }),
      (error: Error): BuildResult => ({ path: file.path, status: 'failed', reason: error.message }),
    );
  }
}

/** The corpus that a file belongs to: `en-gum` for `corpora/en-gum/dev.conllu.gz` and `training/en-gum.dev.jsonl.gz`. */
export function getCorpusName({ path }: DataFile): string {
  return path.split(/[/.]/)[1];
}
