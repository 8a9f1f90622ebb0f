import { InputError } from '@coref/core';
import { readSite, type Site } from './site.js';

const BATCH_BYTES = 1 << 18;
const MAX_HEADER_BYTES = 1 << 20;
/** MediaWiki limits a revision to 2 MiB, which escaping can make six times longer. */
const MAX_PAGE_MIB = 32;
const PAGE_START = '<page>';
const PAGE_END = '</page>';

/** The XML of several complete pages. */
export interface PageBatch {
  site: Site;
  xml: Uint8Array;
}

/**
 * Splits an export at page boundaries. If it is truncated or corrupt, all complete pages are yielded before the error.
 */
export async function* splitIntoBatches(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<PageBatch> {
  let site: Site | undefined;
  let buffered: Uint8Array[] = [];
  let bufferedBytes = 0;
  let flushThreshold = BATCH_BYTES;

  function* flushPages(isLast: boolean): Generator<PageBatch> {
    const xml = Buffer.concat(buffered);
    if (!site) {
      const firstPageOffset = xml.indexOf(PAGE_START);
      if (firstPageOffset < 0 && !isLast && bufferedBytes < MAX_HEADER_BYTES) return;
      site = readSite(xml.subarray(0, firstPageOffset < 0 ? MAX_HEADER_BYTES : firstPageOffset));
    }
    const lastEndTagOffset = xml.lastIndexOf(PAGE_END);
    const end = lastEndTagOffset < 0 ? 0 : lastEndTagOffset + PAGE_END.length;
    buffered = [xml.subarray(end)];
    bufferedBytes -= end;
    if (end > 0) yield { site, xml: xml.subarray(0, end) };
  }

  try {
    for await (const chunk of chunks) {
      buffered.push(chunk);
      bufferedBytes += chunk.length;
      if (bufferedBytes < flushThreshold) continue;
      yield* flushPages(false);
      flushThreshold = Math.min(Math.max(BATCH_BYTES, 2 * bufferedBytes), MAX_PAGE_MIB << 20);
      if (bufferedBytes > MAX_PAGE_MIB << 20) {
        throw new InputError(`a page is larger than ${MAX_PAGE_MIB} MiB; use a pages-articles dump, without history`);
      }
    }
  } catch (error) {
    if (Buffer.concat(buffered).includes(PAGE_END)) yield* flushPages(true);
    throw error;
  }
  yield* flushPages(true);
  const rest = Buffer.concat(buffered);
  if (rest.includes(PAGE_START) || !rest.includes('</mediawiki>')) throw new InputError('the dump is truncated');
}

/** Yields the XML of each page in a batch, including pages without a start or end tag. */
export function* splitIntoPages(batch: Uint8Array): Generator<Buffer> {
  const xml = Buffer.from(batch.buffer, batch.byteOffset, batch.length);
  for (let offset = 0; offset < xml.length;) {
    const end = xml.indexOf(PAGE_END, offset) + PAGE_END.length;
    const segment = xml.subarray(offset, end);
    let start = Math.max(0, segment.indexOf(PAGE_START));
    for (let next; (next = segment.indexOf(PAGE_START, start + 1)) >= 0; start = next)
      yield segment.subarray(start, next);
    yield segment.subarray(start);
    offset = end;
  }
}
