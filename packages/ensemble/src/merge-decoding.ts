import { implicitKinds } from '@coref/core';
import type { Decoding } from '@coref/core';

/**
 * Merges the members' settings, independently of their order: the largest limits, and the union of the implicit kinds.
 * `positive` pruning takes precedence over `top`, which would fill the largest `spansPerWord` with spans that the members reject.
 */
export function mergeDecodingSettings(all: readonly Decoding[]): Required<Decoding> {
  const positive = all.some(({ pruning }) => pruning === 'positive');
  const antecedents = Math.max(...all.map((each) => each.antecedents ?? Infinity));
  return {
    maxSpanWidth: Math.max(...all.map(({ maxSpanWidth }) => maxSpanWidth)),
    pruning: positive ? 'positive' : 'top',
    spansPerWord: Math.max(...all.map(({ spansPerWord }) => spansPerWord)),
    antecedents: antecedents === Infinity ? null : antecedents,
    link: all.some(({ link }) => link === 'entity') ? 'entity' : 'antecedent',
    singletons: all.some(({ singletons }) => singletons),
    implicitKinds: implicitKinds.filter((kind) => all.some((each) => each.implicitKinds?.includes(kind))),
  };
}
