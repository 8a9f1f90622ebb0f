import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CorefError } from '@coref/core';
import type { Repository } from './repositories.js';

interface PartialClone {
  directory: string;
  objectIdByPath: Map<string, string>;
}

const FETCH_ARGUMENTS = ['fetch', '--quiet', '--no-tags', '--filter=blob:none', 'origin'];

function runGit(directory: string, args: string[], input = ''): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', ['--git-dir', directory, ...args], {
    input,
    maxBuffer: Infinity,
    // GitHub asks for a password when a repository no longer exists.
    env: { ...process.env, GIT_TERMINAL_PROMPT: '0' },
  });
  if (status === 0) return stdout;
  throw new CorefError(`git ${args.join(' ')} failed: ${stderr?.toString().trim() || error?.message}`, {
    cause: error,
  });
}

/** Splits the output of `git cat-file --batch`: for each object a line `ID TYPE SIZE`, the content and a line feed. */
function splitBatchOutput(output: Buffer): Buffer[] {
  const contents: Buffer[] = [];
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf('\n', offset) + 1;
    const end = start + Number(output.toString('latin1', offset, start).split(' ')[2]);
    contents.push(output.subarray(start, end));
    offset = end + 1;
  }
  return contents;
}

/**
 * Reads files of pinned commits, and downloads only those files. There is no work tree, so neither `core.autocrlf` nor
 * a repository's attributes change the bytes.
 */
export class GitClient {
  readonly #directory = mkdtempSync(join(tmpdir(), 'coref-corpora-'));
  readonly #clones = new Map<string, PartialClone>();

  /** @param baseUrl A repository's URL is `${baseUrl}/OWNER/NAME.git`. */
  constructor(private readonly baseUrl: string) {}

  #cloneRepository({ name, commit }: Repository): PartialClone {
    const cached = this.#clones.get(commit);
    if (cached) return cached;
    const directory = mkdtempSync(join(this.#directory, 'clone-'));
    runGit(directory, ['init', '--quiet', '--bare']);
    runGit(directory, ['remote', 'add', '--', 'origin', `${this.baseUrl.replace(/\/$/, '')}/${name}.git`]);
    runGit(directory, [...FETCH_ARGUMENTS, '--depth=1', commit]);
    const entries = runGit(directory, ['ls-tree', '-r', '-z', commit])
      .toString()
      .matchAll(/blob (\w+)\t([^\0]+)/g);
    const clone = { directory, objectIdByPath: new Map(Array.from(entries, ([, id, path]) => [path, id])) };
    this.#clones.set(commit, clone);
    return clone;
  }

  /**
   * Returns the content of each of `paths`, with one request for all of them.
   * @throws CorefError if Git fails or the commit lacks a path.
   */
  readFiles(repository: Repository, paths: readonly string[]): Buffer[] {
    if (paths.length === 0) return [];
    const { directory, objectIdByPath } = this.#cloneRepository(repository);
    const missingPath = paths.find((path) => !objectIdByPath.has(path));
    if (missingPath) throw new CorefError(`${repository.name} has no file "${missingPath}" at ${repository.commit}`);
    const objectIds = paths.map((path) => `${objectIdByPath.get(path)}\n`).join('');
    // Negotiation would tell the server that the clone has the commit, and therefore its blobs.
    runGit(directory, ['-c', 'fetch.negotiationAlgorithm=noop', ...FETCH_ARGUMENTS, '--stdin'], objectIds);
    return splitBatchOutput(runGit(directory, ['cat-file', '--batch'], objectIds));
  }

  /** `readFiles`, decoded as UTF-8. */
  readTexts(repository: Repository, paths: readonly string[]): string[] {
    return this.readFiles(repository, paths).map(String);
  }

  /** Deletes the clones. */
  dispose(): void {
    rmSync(this.#directory, { recursive: true, force: true });
  }
}
