import { groupBy, countPairs, sumBy } from '../collections.js';
import type { Reference } from '../options.js';
import { mapMentionsToClusters, type ContingencyTable } from './contingency-table.js';
import type { Counts } from './counts.js';

/** The numbers of coreferent and of non-coreferent mention pairs. */
interface Links {
  links: number;
  nonLinks: number;
}

/** Counts duplicate mentions separately, as in corefud-scorer. */
function countLinksWithDuplicates(sizes: number[]): Links {
  const links = sumBy(sizes, countPairs);
  return { links, nonLinks: countPairs(sumBy(sizes, (size) => size)) - links };
}

/** Counts each pair of mention ids once, including the self-pair of a duplicate, as in the Perl scorer. */
function countDistinctLinks(clusters: number[][]): Links {
  const clustersByMention = mapMentionsToClusters(clusters);
  const sizes = clusters.map(({ length }) => length);
  if (clustersByMention.size === sumBy(sizes, (size) => size)) return countLinksWithDuplicates(sizes);
  // Mentions with the same cluster memberships have the same links, so they are counted as one group.
  const groups = [...groupBy(clustersByMention.values(), String).values()].map((all) => ({
    clusterIndices: all[0],
    size: all.length,
  }));
  const [unique, repeated] = [true, false].map((once) =>
    groups.filter(({ clusterIndices }) => (clusterIndices.length === 1) === once),
  );
  const uniqueCounts = new Map(unique.map(({ clusterIndices, size }) => [clusterIndices[0], size]));
  const repeatedIn = groupBy(
    repeated.flatMap((group) => group.clusterIndices.map((cluster) => ({ cluster, group }))),
    ({ cluster }) => cluster,
  );
  const uniqueLinks = sumBy(uniqueCounts.values(), countPairs);
  const repeatedLinks = sumBy(repeated, ({ clusterIndices, size }) => {
    const neighbours = new Set(
      clusterIndices.flatMap((cluster) => repeatedIn.get(cluster)?.map(({ group }) => group) ?? []),
    );
    return (
      size *
      (sumBy(clusterIndices, (cluster) => uniqueCounts.get(cluster) ?? 0) +
        (sumBy(neighbours, (group) => group.size) - 1) / 2)
    );
  });
  const duplicates = clusters.flatMap((ids) => [...groupBy(ids, (id) => id)].filter(([, copies]) => copies.length > 1));
  return {
    links: uniqueLinks + repeatedLinks + new Set(duplicates.map(([id]) => id)).size,
    nonLinks: countPairs(clustersByMention.size) - uniqueLinks + sumBy(repeated, ({ size }) => size),
  };
}

/** Counts the links and non-links that both sides have, from the contingency table. */
function countCommonLinks({ exclusiveOverlaps }: ContingencyTable): Links {
  const columns = new Map<number, number>();
  for (const row of exclusiveOverlaps)
    for (const [column, count] of row) columns.set(column, (columns.get(column) ?? 0) + count);
  const links = sumBy(exclusiveOverlaps, (row) => sumBy(row.values(), countPairs));
  const keyNonLinks = countLinksWithDuplicates(
    exclusiveOverlaps.map((row) => sumBy(row.values(), (count) => count)),
  ).nonLinks;
  return { links, nonLinks: keyNonLinks - (sumBy(columns.values(), countPairs) - links) };
}

/** Like `countCommonLinks`, for distinct pairs. Under the Perl rules, a key mention occurs at most once in the response. */
function countDistinctCommonLinks(key: ContingencyTable, response: ContingencyTable): Links {
  const clustersByMention = mapMentionsToClusters(response.clusters);
  const matched = key.clusters.map((ids) => [...new Set(ids)].filter((id) => clustersByMention.has(id)));
  const cells = matched.flatMap((ids) => [...groupBy(ids, (id) => clustersByMention.get(id)?.[0]).values()]);
  const cellLinks = countDistinctLinks(cells);
  const inResponse = sumBy(
    groupBy(new Set(matched.flat()), (id) => clustersByMention.get(id)?.[0]).values(),
    ({ length }) => countPairs(length),
  );
  // Subtracts from the key's non-links those that are links in the response.
  const commonNonLinks =
    countDistinctLinks(matched).nonLinks - (cellLinks.nonLinks - (countPairs(key.matchedCount) - inResponse));
  return { links: cellLinks.links, nonLinks: commonNonLinks };
}

/** Counts BLANC's two link classes (Luo et al. 2014) without enumerating mention pairs. */
export function countBlanc(
  key: ContingencyTable,
  response: ContingencyTable,
  reference: Reference,
): Pick<Counts, 'links' | 'nonLinks'> {
  const [inKey, inResponse] = [key, response].map(({ clusters }) =>
    reference === 'conll'
      ? countDistinctLinks(clusters)
      : countLinksWithDuplicates(clusters.map(({ length }) => length)),
  );
  const repeatsInKey = new Set(key.clusters.flat()).size < sumBy(key.clusters, ({ length }) => length);
  const common =
    reference === 'conll' && repeatsInKey ? countDistinctCommonLinks(key, response) : countCommonLinks(key);
  return {
    links: [common.links, inKey.links, common.links, inResponse.links],
    nonLinks: [common.nonLinks, inKey.nonLinks, common.nonLinks, inResponse.nonLinks],
  };
}
