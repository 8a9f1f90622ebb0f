/** The sparse contingency table of one side's clusters (rows) against the other's. Every metric is a sum over it. */
export interface ContingencyTable {
  /** The row clusters, with each matched mention's id replaced by its partner's. */
  clusters: number[][];
  /** For each row, the intersection size by column index. */
  overlaps: Map<number, number>[];
  /** Like `overlaps`, but a mention in several column clusters counts only for the last. */
  exclusiveOverlaps: Map<number, number>[];
  /** The number of distinct mentions that both sides have. */
  matchedCount: number;
}

/** Maps each mention id to the ascending indices of the clusters that contain it. */
export function mapMentionsToClusters(clusters: number[][]): Map<number, number[]> {
  const clustersByMention = new Map<number, number[]>();
  for (const [index, ids] of clusters.entries()) {
    for (const id of ids) {
      const indices = clustersByMention.get(id);
      if (!indices) clustersByMention.set(id, [index]);
      else if (indices[indices.length - 1] !== index) indices.push(index);
    }
  }
  return clustersByMention;
}

export function buildContingencyTable(
  own: number[][],
  other: number[][],
  partners: Map<number, number>,
): ContingencyTable {
  const clusters = partners.size > 0 ? own.map((ids) => ids.map((id) => partners.get(id) ?? id)) : own;
  const clustersByMention = mapMentionsToClusters(other);
  const countOverlaps = (selectColumns: (all: number[]) => number[]): Map<number, number>[] =>
    clusters.map((ids) => {
      const counts = new Map<number, number>();
      for (const id of ids) {
        for (const index of selectColumns(clustersByMention.get(id) ?? []))
          counts.set(index, (counts.get(index) ?? 0) + 1);
      }
      return counts;
    });
  const overlaps = countOverlaps((all) => all);
  const hasDuplicates = [...clustersByMention.values()].some(({ length }) => length > 1);
  const matchedCount = new Set(clusters.flat().filter((id) => clustersByMention.has(id))).size;
  return {
    clusters,
    overlaps,
    exclusiveOverlaps: hasDuplicates ? countOverlaps((all) => all.slice(-1)) : overlaps,
    matchedCount,
  };
}
