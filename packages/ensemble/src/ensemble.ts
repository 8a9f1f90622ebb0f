import type { Scorer } from '@coref/core';
import { validateArgument } from '@coref/core/internal';

/** A scorer that owns its members. */
export interface Ensemble extends Scorer, AsyncDisposable {
  /** Calls `release` on each member that implements it. A span model recreates its sessions if it is used again. */
  release(): Promise<void>;
}

/** @throws InputError unless `members` is a non-empty array of scorers */
export function validateMembers(members: readonly Scorer[]): void {
  validateArgument('members', members, Array.isArray(members) && members.length > 0, 'an array of at least one scorer');
  members.forEach((member, i) => {
    const isScorer = typeof member?.open === 'function' && typeof member.decoding === 'object';
    validateArgument(`members[${i}]`, member, isScorer, 'a loaded model or another Scorer');
  });
}

export function isReleasable(scorer: Scorer & Partial<Ensemble>): scorer is Ensemble {
  return typeof scorer.release === 'function' && Symbol.asyncDispose in scorer;
}

/** The methods of an `Ensemble` that release `members`. */
export function createDisposalMethods(members: readonly (Scorer & Partial<Ensemble>)[]) {
  const release = async () => {
    const releases = [...new Set(members)].map(async (member) => member.release?.());
    // Every member is released before the first failure is thrown.
    await Promise.allSettled(releases);
    await Promise.all(releases);
  };
  return { release, [Symbol.asyncDispose]: release };
}
