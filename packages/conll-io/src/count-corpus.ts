import { anchorImplicitMentions } from '@coref/core';
import type { Documents } from './output/write-documents.js';

export interface CorpusCounts {
  documents: number;
  words: number;
  mentions: number;
  clusters: number;
  /** Clusters of one mention. */
  singletons: number;
  /** Mentions that are dropped subjects or other empty nodes. */
  zero: number;
  /** Mentions that are pronouns attached to a word. */
  attached: number;
}

/**
 * Computes corpus statistics in one pass.
 * @param documents An array, or a stream such as `readDocuments` returns.
 */
export async function countCorpus(documents: Documents): Promise<CorpusCounts> {
  const counts = { documents: 0, words: 0, mentions: 0, clusters: 0, singletons: 0, zero: 0, attached: 0 };
  for await (const document of documents) {
    const { words, clusters } = anchorImplicitMentions(document);
    counts.documents++;
    counts.words += words.length;
    counts.clusters += clusters.length;
    for (const { mentions } of clusters) {
      counts.mentions += mentions.length;
      if (mentions.length === 1) counts.singletons++;
      for (const { start, end, kind } of mentions) if (kind || start === end) counts[kind ?? 'zero']++;
    }
  }
  return counts;
}
