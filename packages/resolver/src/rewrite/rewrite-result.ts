import type { Document } from '@coref/core';
import { createSpanConverter } from '../clusters/describe-clusters.js';
import type { Prepared } from '../input/prepare-document.js';
import type { ResolveOptions } from '../types.js';
import { rewriteDocument } from './rewrite-document.js';
import type { Rewritten } from './types.js';

export function requestsRewrite({ rewrite, rewriteMode, rewriteThreshold }: ResolveOptions): boolean {
  return rewrite ?? (rewriteMode !== undefined || rewriteThreshold !== undefined);
}

/**
 * Computes a result's `rewritten`, with offsets in the unit `options.offsets`.
 * @param document The decoded document: the result's clusters first, then any singletons that the result omits.
 * @returns Undefined if `options` do not request a rewrite.
 */
export function rewriteResult(
  document: Document,
  { lang, protectedRanges }: Prepared,
  options: ResolveOptions,
  hasSingletons: boolean,
): Rewritten | undefined {
  const { rewriteMode: mode, rewriteThreshold: threshold, offsets = 'utf16' } = options;
  if (!requestsRewrite(options)) return undefined;
  const rewritten = rewriteDocument(document, {
    lang: lang ?? options.lang,
    mode,
    threshold,
    protectedRanges,
    hasSingletons: hasSingletons && options.findMentions !== false,
  });
  if (offsets === 'utf16') return rewritten;
  const { text, edits, skipped } = rewritten;
  const [convertOriginal, convertRewritten] = [document.text, text].map((each) => createSpanConverter(each, offsets));
  return {
    ...rewritten,
    length: convertRewritten({ start: 0, end: text.length }).end,
    edits: edits.map((edit) => ({
      ...edit,
      original: convertOriginal(edit.original),
      rewritten: convertRewritten(edit.rewritten),
    })),
    skipped: skipped.map((mention) => ({ ...mention, original: convertOriginal(mention.original) })),
  };
}
