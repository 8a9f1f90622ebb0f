import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { InputError } from '@coref/core';
import type { ParsedPages, Shard } from './corpus/parse-pages.js';
import { splitIntoBatches } from './dump/batches.js';
import { decompressDump } from './dump/decompress.js';
import type { WorkerPool } from './worker-pool.js';

const READ_CHUNK_BYTES = 1 << 18;

/** One MediaWiki XML export, as a path or a byte stream. */
export type DumpPart = string | AsyncIterable<Uint8Array>;

interface ReadOptions {
  shard?: Shard;
  /** `totalBytes` is undefined if any part is a stream. */
  onProgress: (readBytes: number, totalBytes?: number) => void;
  /** Receives the errors that affect one part only. The other parts are still read. */
  onError: (error: InputError) => void;
}

/**
 * Yields the parsed pages of every part, in order.
 * @throws InputError if the parts overlap or belong to wikis of different languages
 */
export async function* readDumpParts(
  parts: readonly DumpPart[],
  pool: WorkerPool,
  { shard, onProgress, onError }: ReadOptions,
): AsyncGenerator<ParsedPages> {
  if (parts.length === 0) throw new InputError('dump: expected at least one part, received an empty array');
  const totalBytes = await getTotalBytes(parts);
  let readBytes = 0;

  async function* readBytesOfPart(part: DumpPart): AsyncGenerator<Uint8Array> {
    for await (const chunk of typeof part === 'string'
      ? createReadStream(part, { highWaterMark: READ_CHUNK_BYTES })
      : part) {
      yield chunk;
      onProgress((readBytes += chunk.length), totalBytes);
    }
  }

  async function* parsePart(part: DumpPart, file?: string): AsyncGenerator<ParsedPages> {
    const xml = decompressDump(readBytesOfPart(part), (blocks) => pool.mapTask('decodeBzip2Block', blocks));
    const jobs = (async function* () {
      for await (const batch of splitIntoBatches(xml)) yield { ...batch, shard };
    })();
    let hasUnreadablePage = false;
    try {
      for await (const batch of pool.mapTask('parsePages', jobs)) {
        if (batch.errorReason && !hasUnreadablePage) onError(new InputError(batch.errorReason, { file }));
        hasUnreadablePage ||= batch.errorReason !== undefined;
        yield batch;
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      onError(new InputError(error.reason, { file, cause: error }));
    }
  }

  const partNameByFirstTitle = new Map<string, string>();
  let lang: string | undefined;
  for (const [index, part] of parts.entries()) {
    const file = typeof part === 'string' ? part : undefined;
    let firstTitle: string | undefined;
    for await (const batch of parsePart(part, file)) {
      lang ??= batch.lang;
      if (batch.lang !== undefined && batch.lang !== lang) {
        throw new InputError(`expected a part of the "${lang}" wiki, found one of the "${batch.lang}" wiki`, { file });
      }
      const duplicate = batch.titles.find((title) => partNameByFirstTitle.has(title));
      if (duplicate !== undefined) {
        const otherPart = partNameByFirstTitle.get(duplicate);
        throw new InputError(`article "${duplicate}" is also in ${otherPart}; parts must not overlap`, { file });
      }
      firstTitle ??= batch.titles[0];
      yield batch;
    }
    if (firstTitle !== undefined) partNameByFirstTitle.set(firstTitle, file ?? `part ${index + 1}`);
  }
}

/** Returns the total size, or undefined if a part is a stream. Throws early for a missing path or a directory. */
async function getTotalBytes(parts: readonly DumpPart[]): Promise<number | undefined> {
  let totalBytes = 0;
  for (const part of parts) {
    const stats = typeof part === 'string' ? await stat(part) : undefined;
    if (stats?.isDirectory()) {
      throw new InputError('is a directory; pass the dump files that it contains', { file: part as string });
    }
    totalBytes += stats?.isFile() ? stats.size : NaN;
  }
  return Number.isNaN(totalBytes) ? undefined : totalBytes;
}
