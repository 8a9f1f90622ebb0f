import { InputError } from '../errors.js';
import { findFirstIndex } from '../utils/binary-search.js';
import { implicitKinds } from './types.js';
import type { Cluster, Document, Mention } from './types.js';

/** @throws InputError if a mention is out of range, or has an invalid `kind`. */
export function checkMentions({ id, words, clusters }: Document): void {
  for (const { mentions } of clusters) {
    for (const { start, end, nodes, kind } of mentions) {
      if (kind !== undefined && (!implicitKinds.includes(kind) || end !== start + 1)) {
        const mention = JSON.stringify({ start, end, kind });
        throw new InputError(
          `Invalid mention ${mention} in document ${JSON.stringify(id)}; expected kind "zero" or "attached" on one word`,
        );
      }
      const areIntegers = Number.isInteger(start) && Number.isInteger(end);
      if (areIntegers && start >= 0 && end <= words.length && (start < end || (start === end && nodes?.length)))
        continue;
      throw new InputError(
        `Mention [${start}, ${end}) is out of range in document ${JSON.stringify(id)} (wordCount=${words.length})`,
      );
    }
  }
}

/** Replaces each cluster's mentions with the result of `select`, and removes empty clusters. */
export function keepMentions(clusters: readonly Cluster[], select: (mentions: Mention[]) => Mention[]): Cluster[] {
  return clusters
    .map((cluster) => ({ ...cluster, mentions: select(cluster.mentions) }))
    .filter(({ mentions }) => mentions.length > 0);
}

/** Whether a mention is a contiguous, non-empty range of words. */
export function isWordRange({ start, end, nodes }: Mention): boolean {
  return start < end && (!nodes || nodes.filter(Number.isInteger).length === end - start);
}

/** Returns the positions of a mention's words and empty nodes, in order. */
export function getMentionNodes({ emptyNodes = [] }: Document, { start, end, nodes }: Mention): number[] {
  if (nodes) return nodes;
  let next = findFirstIndex(emptyNodes, ({ position }) => position >= start);
  const positions: number[] = [];
  for (let word = start; word < end; word++) {
    while (next < emptyNodes.length && emptyNodes[next].position < word) positions.push(emptyNodes[next++].position);
    positions.push(word);
  }
  return positions;
}

/** Returns the position of a mention's head: its `head`, or else its first word whose parent is outside it. */
export function getMentionHead({ parents = [] }: Document, { start, end, head, nodes }: Mention): number {
  if (head !== undefined) return head;
  for (let word = start; word < end; word++) {
    if ((parents[word] < start || parents[word] >= end) && (nodes?.includes(word) ?? true)) return word;
  }
  return nodes?.[0] ?? start;
}
