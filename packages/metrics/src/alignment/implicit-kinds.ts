import { anchorImplicitMentions, implicitKinds } from '@coref/core';
import { keepMentions } from '@coref/core/internal';
import type { Document, ImplicitKind, Mention } from '@coref/core';
import type { ScoreOptions } from '../options.js';

export function hasMention({ clusters }: Document, predicate: (mention: Mention) => unknown): boolean {
  return clusters.some(({ mentions }) => mentions.some(predicate));
}

/** Returns the implicit mention kinds to score: those that any document of `key` annotates, in any representation. */
export function findScoredKinds(
  key: readonly Document[],
  options: Pick<ScoreOptions, 'implicit'> = {},
): ImplicitKind[] {
  if (options.implicit === false) return [];
  const anchored = key.map((document) => anchorImplicitMentions(document));
  return implicitKinds.filter((kind) =>
    anchored.some((document) => hasMention(document, (mention) => mention.kind === kind)),
  );
}

/** Removes the mentions whose `kind` is not in `kinds`. */
export function keepImplicitKinds(document: Document, kinds: readonly ImplicitKind[]): Document {
  const isKept = ({ kind }: Mention): boolean => !kind || kinds.includes(kind);
  return { ...document, clusters: keepMentions(document.clusters, (mentions) => mentions.filter(isKept)) };
}

/** Removes all implicit mentions, including CorefUD's empty nodes and pronoun parts of multiword tokens. */
export function keepOvertMentions(document: Document): Document {
  const { clusters } = anchorImplicitMentions(document);
  const isOvert = ({ start, end, kind }: Mention): boolean => !kind && start < end;
  return { ...document, clusters: keepMentions(clusters, (mentions) => mentions.filter(isOvert)) };
}
