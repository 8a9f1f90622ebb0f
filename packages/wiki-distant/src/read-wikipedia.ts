import { availableParallelism, tmpdir } from 'node:os';
import { InputError, type Document } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import type { Shard } from './corpus/parse-pages.js';
import { unpackDocument } from './corpus/serialization.js';
import { RedirectTableBuilder } from './corpus/redirects.js';
import { Spool } from './corpus/spool.js';
import { addSummary, createEmptySummary, type WikiSummary } from './corpus/summary.js';
import { validateInteger } from './validate-integer.js';
import { WorkerPool } from './worker-pool.js';
import { readDumpParts, type DumpPart } from './read-dump-parts.js';

export interface WikiProgress {
  /** Articles are linked only after the whole dump is read, when all redirects are known. */
  phase: 'reading' | 'linking';
  /** The progress count: bytes of the dump while reading, then batches of articles. */
  done: number;
  /** The final value of `done`. Undefined while a stream is read. */
  total?: number;
}

export interface WikiOptions {
  /** Drops articles with fewer coreference links. Default: 1, which drops those with only singletons. */
  minLinks?: number;
  /**
   * Also marks the bold names in the first paragraph, and later unambiguous string matches of a mention. Default:
   * false.
   */
  enrich?: boolean;
  /**
   * Skips tokenization: `words` has one word per mention and no others. Faster, and sufficient for output with
   * character offsets, but not for training. Default: false.
   */
  onlyMentionWords?: boolean;
  /** Yields only this shard of the articles. Every shard reads the whole dump for its redirects. */
  shard?: Shard;
  /** The number of worker threads, which does not affect the result. Default: one per core. */
  threads?: number;
  /** The directory for the spool file of parsed articles. Default: the system's temporary directory. */
  tempDir?: string;
  onProgress?: (progress: WikiProgress) => void;
  /** Aborts the iteration with its reason, before the next batch of pages or the next document. */
  signal?: AbortSignal;
}

/** The documents of a dump, in its order. The stream can be iterated only once. */
export interface WikiCorpus extends AsyncIterable<Document> {
  /** The counts so far. */
  readonly summary: WikiSummary;
}

/** Thrown after the last document of a truncated or corrupt dump. The documents before it are valid. */
export class IncompleteDumpError extends InputError {
  override name = 'IncompleteDumpError';
}

/**
 * Converts a MediaWiki XML export to documents whose mentions are its links.
 * @param dump A path or a byte stream, or an array of them for a dump in several parts.
 * @returns A stream of documents. It throws `IncompleteDumpError` at the end of a truncated or corrupt dump.
 * @throws InputError if `dump` or an option is invalid.
 */
export function readWikipedia(dump: DumpPart | readonly DumpPart[], options: WikiOptions = {}): WikiCorpus {
  validateOptions(options);
  const isPart = (part: unknown): boolean => typeof part === 'string' || Symbol.asyncIterator in Object(part);
  validateArgument('dump', dump, [dump].flat().every(isPart), 'a path, a byte stream or an array of them');
  const summary = createEmptySummary();
  const documents = generateDocuments([dump].flat(), options, summary);
  return { summary, [Symbol.asyncIterator]: () => documents };
}

function validateOptions({ shard, threads, minLinks }: WikiOptions): void {
  validateInteger('threads', threads ?? 1, 1);
  validateInteger('minLinks', minLinks ?? 0, 0);
  if (!shard) return;
  validateInteger('shard.count', shard.count, 1);
  validateInteger('shard.index', shard.index, 1, shard.count);
}

async function* generateDocuments(
  parts: readonly DumpPart[],
  options: WikiOptions,
  summary: WikiSummary,
): AsyncGenerator<Document> {
  const { threads = availableParallelism(), tempDir = tmpdir(), onProgress, signal } = options;
  const { minLinks = 1, enrich = false, onlyMentionWords = false } = options;
  signal?.throwIfAborted();
  const spool = await Spool.create(tempDir);
  const pool = new WorkerPool(threads);
  try {
    const redirects = new RedirectTableBuilder();
    const errors: InputError[] = [];
    let lang: string | undefined;
    const batches = readDumpParts(parts, pool, {
      shard: options.shard,
      onProgress: (done, total) => onProgress?.({ phase: 'reading', done, total }),
      onError: (error) => errors.push(error),
    });
    for await (const batch of batches) {
      signal?.throwIfAborted();
      for (const [title, target] of batch.redirects) redirects.addRedirect(title, target);
      await spool.appendRecord(batch.articles);
      addSummary(summary, batch.summary);
      lang = batch.lang;
    }
    if (summary.pages === 0 && errors.length > 0) throw errors[0];

    const jobs = (async function* () {
      for await (const articles of spool.readRecords()) {
        yield { articles, redirects: redirects.table, lang, minLinks, enriched: enrich, onlyMentionWords };
      }
    })();
    let done = 0;
    for await (const batch of pool.mapTask('linkArticles', jobs)) {
      addSummary(summary, batch.summary);
      signal?.throwIfAborted();
      for (const document of batch.documents) {
        yield unpackDocument(document);
        signal?.throwIfAborted();
      }
      onProgress?.({ phase: 'linking', done: ++done, total: spool.length });
    }
    if (errors.length > 0) {
      const [{ reason, file }, ...others] = errors;
      const reasons = [reason, ...others.map((error) => (error.file === file ? error.reason : error.message))];
      throw new IncompleteDumpError(`${reasons.join(', and ')}; the complete articles were kept`, { file });
    }
  } finally {
    await Promise.all([pool.close(), spool.close()]);
  }
}
