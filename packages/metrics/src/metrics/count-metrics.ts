import type { Alignment } from '../alignment/align-mentions.js';
import { solveSparseAssignment } from '../assignment/sparse-assignment.js';
import { countBlanc } from './blanc.js';
import { countPairs, sumBy } from '../collections.js';
import type { Reference } from '../options.js';
import { buildContingencyTable, type ContingencyTable } from './contingency-table.js';
import type { Counts } from './counts.js';

const countMentions = ({ clusters }: ContingencyTable): number => sumBy(clusters, ({ length }) => length);

/** MUC (Vilain et al. 1995): the links that remain when each cluster is partitioned by the other side's clusters. */
function computeMucNumerator({ exclusiveOverlaps }: ContingencyTable): number {
  return sumBy(exclusiveOverlaps, (row) => sumBy(row.values(), (count) => count - 1));
}

/** B³ (Bagga and Baldwin 1998): the sum over clusters of squared intersection sizes, divided by the cluster size. */
function computeBCubedNumerator({ clusters, exclusiveOverlaps }: ContingencyTable): number {
  return sumBy(
    exclusiveOverlaps,
    (row, index) => sumBy(row.values(), (count) => count * count) / clusters[index].length,
  );
}

/** The Perl scorer's B³ iterates over response mentions for recall too. It differs only if the key has duplicates. */
function computePerlBCubedNumerator(
  { exclusiveOverlaps, overlaps }: ContingencyTable,
  getSize: (response: number, key: number) => number,
): number {
  return sumBy(exclusiveOverlaps, (row, index) =>
    sumBy(row, ([other, count]) => (count * (overlaps[index].get(other) ?? 0)) / getSize(index, other)),
  );
}

/** CEAF (Luo 2005): the total similarity of the optimal one-to-one alignment of clusters. */
function computeCeafSimilarity(
  key: ContingencyTable,
  response: ContingencyTable,
  getSimilarity: (shared: number, sizes: number) => number,
): number {
  const weights = key.overlaps.map((row, index) => {
    const similarities = new Map<number, number>();
    for (const [other, count] of row) {
      similarities.set(other, getSimilarity(count, key.clusters[index].length + response.clusters[other].length));
    }
    return similarities;
  });
  return sumBy(
    solveSparseAssignment(weights, response.clusters.length),
    (column, row) => weights[row].get(column) ?? 0,
  );
}

/** LEA (Moosavi and Strube 2016): each cluster's size times the fraction of its links that are resolved. A singleton links to itself. */
function computeLeaNumerator({ clusters, exclusiveOverlaps }: ContingencyTable, other: ContingencyTable): number {
  return sumBy(exclusiveOverlaps, (row, index) => {
    const size = clusters[index].length;
    if (size === 1) return sumBy(row.keys(), (partner) => Number(other.clusters[partner].length === 1));
    return (size * sumBy(row.values(), countPairs)) / countPairs(size);
  });
}

/** Every metric's numerators and denominators for one document. */
export function countMetrics(alignment: Alignment, reference: Reference): Counts {
  const key = buildContingencyTable(alignment.key, alignment.response, alignment.partners);
  const response = buildContingencyTable(alignment.response, alignment.key, alignment.partners);
  const [inKey, inResponse] = [countMentions(key), countMentions(response)];
  const [keyClusters, responseClusters] = [key.clusters.length, response.clusters.length];
  const isPerl = reference === 'conll';
  const ceafm = computeCeafSimilarity(key, response, (shared) => shared);
  const ceafe = computeCeafSimilarity(key, response, (shared, sizes) => (2 * shared) / sizes);
  return {
    mentions: [
      key.matchedCount,
      new Set(alignment.key.flat()).size,
      response.matchedCount,
      new Set(alignment.response.flat()).size,
    ],
    muc: [
      computeMucNumerator(isPerl ? response : key),
      inKey - keyClusters,
      computeMucNumerator(response),
      inResponse - responseClusters,
    ],
    bcub: [
      isPerl
        ? computePerlBCubedNumerator(response, (_, index) => key.clusters[index].length)
        : computeBCubedNumerator(key),
      inKey,
      isPerl
        ? computePerlBCubedNumerator(response, (index) => response.clusters[index].length)
        : computeBCubedNumerator(response),
      inResponse,
    ],
    ceafm: [ceafm, inKey, ceafm, inResponse],
    ceafe: [ceafe, keyClusters, ceafe, responseClusters],
    lea: [computeLeaNumerator(key, response), inKey, computeLeaNumerator(response, key), inResponse],
    ...countBlanc(key, response, reference),
  };
}
