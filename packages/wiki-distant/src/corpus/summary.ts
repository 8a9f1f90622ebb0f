/** The reason that a page produced no document. */
export type DropReason = 'redirect' | 'otherNamespace' | 'noProse' | 'fewLinks' | 'unreadable' | 'otherShard';

export interface WikiSummary {
  pages: number;
  kept: number;
  dropped: Record<DropReason, number>;
  /** Sentences omitted because they contain an unknown template or a formula, in all articles of this shard. */
  droppedSentences: number;
  /** Mentions in the kept articles. */
  mentions: number;
  /** Coreference links in the kept articles: a cluster of n mentions has n - 1. */
  links: number;
  /** The number of those links without enrichment. */
  anchorLinks: number;
}

export function createEmptySummary(): WikiSummary {
  const dropped = { redirect: 0, otherNamespace: 0, noProse: 0, fewLinks: 0, unreadable: 0, otherShard: 0 };
  return { pages: 0, kept: 0, dropped, droppedSentences: 0, mentions: 0, links: 0, anchorLinks: 0 };
}

export function addSummary(total: WikiSummary, { dropped, ...counts }: WikiSummary): void {
  for (const key of Object.keys(counts) as (keyof typeof counts)[]) total[key] += counts[key];
  for (const reason of Object.keys(dropped) as DropReason[]) total.dropped[reason] += dropped[reason];
}
