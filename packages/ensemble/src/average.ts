import type { Scorer } from '@coref/core';
import { combine, computeMean } from './combine.js';
import { createDisposalMethods, isReleasable, validateMembers } from './ensemble.js';
import type { Ensemble } from './ensemble.js';

/**
 * Creates the ensemble whose logits are the means of the members': Equations 9 and 10 of Lai and Ji.
 * On CUDA, span models that share an encoder and a span layout also share their batched runs.
 * @throws InputError unless `members` is a non-empty array of scorers
 */
export function average(members: readonly Scorer[]): Ensemble {
  validateMembers(members);
  const [first, ...others] = members;
  const { decoding, calibration, batch, concurrency, concurrentWords } = first;
  if (others.length === 0) {
    if (isReleasable(first)) return first;
    const open = first.open.bind(first);
    return { decoding, calibration, batch, concurrency, concurrentWords, open, ...createDisposalMethods(members) };
  }
  const ensemble = combine(members, () => ({ mention: computeMean, pair: computeMean }));
  const otherBatches = others.flatMap((member) => member.batch ?? []);
  const sharedBatch = otherBatches.length === others.length ? batch?.average?.(otherBatches) : undefined;
  return sharedBatch ? { ...ensemble, batch: sharedBatch, concurrency, concurrentWords } : ensemble;
}
