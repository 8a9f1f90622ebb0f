import { mergeMultiwordTokens } from '../corefud/surface-words.js';
import { decode } from '../decoder/decode.js';
import type { DecodeOptions } from '../decoder/decode.js';
import type { Cluster, Document } from '../document/types.js';
import { toSentenceCase } from '../text/sentence-case.js';
import type { Scorer } from './types.js';

/**
 * Decodes a document in the form that models are trained on: multiword tokens are merged and upper case is normalized.
 * Evaluation and serving both call this. Overlapping calls share the scorer's batches.
 * @param options `goldMentions` gives the decoder the mentions of `document.clusters`.
 * @returns Clusters over the words of `document`.
 */
export async function predictClusters(
  scorer: Scorer,
  document: Document,
  { goldMentions, ...options }: DecodeOptions & { goldMentions?: boolean } = {},
): Promise<Cluster[]> {
  // `options.mentions` index the document's own words, so its multiword tokens then stay split.
  if (options.mentions?.length) return decode(scorer, toSentenceCase(document), options);
  const { document: surface, restoreClusters } = mergeMultiwordTokens(document);
  const mentions = goldMentions
    ? surface.clusters
        .flatMap((cluster) => cluster.mentions)
        .map(({ start, end, kind }) => ({ start, end, ...(kind && { kind }) }))
    : undefined;
  return restoreClusters(await decode(scorer, toSentenceCase(surface), { mentions, ...options }));
}
