import { InputError } from '@coref/core';
import { formatValue } from '../input/parse-argument.js';
import type { Resolution, ResolvedCluster } from '../types.js';

/**
 * Finds the cluster at an offset.
 * @param offset An offset into `result.text`, in the unit of the result's offsets.
 * @returns The cluster of the shortest overt mention that covers `offset`, or else that of an implicit mention there.
 * @throws InputError if `result` has no `clusters` or `offset` is not a number.
 */
export function clusterAt(result: Resolution, offset: number): ResolvedCluster | undefined {
  if (!Array.isArray(result?.clusters)) {
    throw new InputError(`result: expected an object with clusters, received ${formatValue(result)}`);
  }
  if (typeof offset !== 'number') throw new InputError(`offset: expected a number, received ${formatValue(offset)}`);
  let bestCluster: ResolvedCluster | undefined;
  let minLength = Infinity;
  for (const cluster of result.clusters) {
    for (const { start, end, kind } of cluster.mentions) {
      const length = kind ? Number.MAX_SAFE_INTEGER : end - start;
      if (start <= offset && offset < end && length < minLength) [bestCluster, minLength] = [cluster, length];
    }
  }
  return bestCluster;
}
