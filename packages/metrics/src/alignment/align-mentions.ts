import { getMentionHead, getMentionNodes, getSpanKey, type Document, type EmptyNode, type Mention } from '@coref/core';
import { groupBy } from '../collections.js';
import type { Rules } from '../options.js';
import { solveScipyAssignment } from '../assignment/scipy-assignment.js';

/** A mention prepared for matching. Equal mentions have the same `id` in the key and the response. */
export interface Item {
  id: number;
  /** The mention's index in its cluster. */
  index: number;
  head: number;
  getNodes: () => number[];
  /** The mention's head, if the head is an empty node. */
  zero?: EmptyNode;
  /** Whether the mention has a `kind`, and so requires an exact match. */
  implicit: boolean;
}

/** The clusters of both sides of a document; by default as lists of mention ids. */
export interface Alignment<T = number> {
  key: T[][];
  response: T[][];
  /** Maps the id of a mention that is matched to an unequal one to its partner's id, in both directions. */
  partners: Map<number, number>;
  /** For each mention id, the index of a word in the mention's sentence. */
  wordIndices: number[];
}

const removeDuplicates = (items: Item[]): Item[] =>
  [...groupBy(items, ({ id }) => id).values()].map(([first]) => first);

function computeF1(a: string[], b: string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  const shared = [...first].filter((item) => second.has(item)).length;
  const [precision, recall] = [shared / first.size, shared / second.size];
  return shared && (2 * precision * recall) / (precision + recall);
}

/** The F1 of labeled dependencies, weighted 10, plus the F1 of unlabeled dependencies. */
function computeZeroSimilarity(key: Item, response: Item): number {
  const [a, b] = [key, response].map(({ zero }) => zero?.dependencies ?? []);
  const computeAgreement = (getLabel: (dependency: (typeof a)[number]) => string): number =>
    computeF1(a.map(getLabel), b.map(getLabel));
  return (
    10 * computeAgreement(({ parent, relation }) => `${parent}:${relation}`) + computeAgreement(({ parent }) => parent)
  );
}

/** The fraction of the key's nodes that the response has; 0 if `requireSubset` and the response has other nodes. */
function computeOverlap(key: Item, response: Item, requireSubset: boolean): number {
  const keyNodes = new Set(key.getNodes());
  const nodes = response.getNodes();
  const shared = nodes.filter((node) => keyNodes.has(node)).length;
  return requireSubset && shared < nodes.length ? 0 : shared / keyNodes.size;
}

function sortByPosition(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, nodes: item.getNodes() }))
    .sort(({ nodes: a }, { nodes: b }) => a[0] - b[0] || a[a.length - 1] - b[b.length - 1] || a.length - b.length)
    .map(({ item }) => item);
}

/** Finds the optimal one-to-one matching. A pair is a candidate only if the response is in the key's bucket. */
function matchItems(
  [keys, responses]: Item[][],
  getKeyBucket: (key: Item) => number | undefined,
  getResponseBuckets: (response: Item) => (number | undefined)[],
  getSimilarity: (key: Item, response: Item) => number,
): [Item, Item][] {
  const [rows, columns] = [sortByPosition(keys), sortByPosition(responses)];
  const rowsByBucket = groupBy(rows.keys(), (row) => getKeyBucket(rows[row]));
  const weights = rows.map(() => new Map<number, number>());
  for (const [column, response] of columns.entries()) {
    for (const row of getResponseBuckets(response).flatMap((bucket) => rowsByBucket.get(bucket) ?? [])) {
      const weight = getSimilarity(rows[row], response);
      if (weight > 0) weights[row].set(column, weight);
    }
  }
  return solveScipyAssignment(weights, columns.length).flatMap((column, row) =>
    column < 0 ? [] : [[rows[row], columns[column]]],
  );
}

/** As in corefud-scorer: zeros by their dependencies, then equal mentions, then the rest by head or partial overlap. */
function findPartners(key: Item[], response: Item[], { match, zeros }: Rules): Map<number, number> {
  const zeroPairs = matchItems(
    [key, response].map((items) => items.filter(({ zero }) => zero && zeros === 'dependent')),
    ({ zero }) => zero?.sentence,
    ({ zero }) => [zero?.sentence],
    computeZeroSimilarity,
  );
  let inexactPairs: [Item, Item][] = [];
  if (match !== 'exact') {
    const matched = new Set(zeroPairs.flat());
    const unmatched = [key, response].map((items) => items.filter((item) => !matched.has(item) && !item.implicit));
    const ids = unmatched.map((items) => new Set(items.map(({ id }) => id)));
    inexactPairs = matchItems(
      unmatched.map((items, side) => items.filter(({ id }) => !ids[1 - side].has(id))),
      ({ head }) => head,
      (item) => (match === 'head' ? [item.head] : item.getNodes()),
      (a, b) => computeOverlap(a, b, match === 'partial'),
    );
  }
  const unequal = [...inexactPairs, ...zeroPairs].filter(([a, b]) => a.id !== b.id);
  return new Map([
    ...unequal.map(([a, b]) => [a.id, b.id] as const),
    ...unequal.map(([a, b]) => [b.id, a.id] as const),
  ]);
}

/** Like the Perl scorer, keeps only the first occurrence of a response mention that is in the key. */
function dropDuplicates(key: number[][], response: number[][]): number[][] {
  const inKey = new Set(key.flat());
  const unseen = new Set(inKey);
  return response.map((ids) => ids.filter((id) => unseen.delete(id) || !inKey.has(id))).filter((ids) => ids.length > 0);
}

/**
 * Assigns mention ids to two documents with the same words, and matches unequal mentions by `rules`.
 * The clusters keep their indices: a singleton that `rules` excludes becomes empty.
 */
export function identifyMentions(key: Document, response: Document, rules: Rules): Alignment<Item> {
  // A format without empty nodes cannot record which of them a mention contains.
  const wordsOnly = [key, response].some(({ emptyNodes, source }) => !emptyNodes && source?.format !== 'conllu');
  const ids = new Map<string, number>();
  const wordIndices: number[] = [];
  const [keyItems, responseItems] = [key, response].map((document) => {
    const emptyNodes = new Map(document.emptyNodes?.map((node) => [node.position, node]));
    const toItem = (mention: Mention, index: number): Item => {
      const getNodes = (): number[] => {
        const all = getMentionNodes(document, mention);
        return wordsOnly && mention.start < mention.end ? all.filter(Number.isInteger) : all;
      };
      const nodes = mention.nodes || emptyNodes.size > 0 ? getNodes() : undefined;
      const isContiguous = !nodes || (nodes.length === mention.end - mention.start && nodes.every(Number.isInteger));
      const head = getMentionHead(key, mention);
      const name = (isContiguous ? getSpanKey(mention) : nodes.join()) + (rules.match === 'head' ? `@${head}` : '');
      const id = ids.get(name) ?? ids.size;
      ids.set(name, id);
      wordIndices[id] ??= emptyNodes.has(head) ? Math.round(head) : mention.start;
      return { id, index, head, getNodes, zero: emptyNodes.get(head), implicit: mention.kind !== undefined };
    };
    return document.clusters
      .map(({ mentions }) =>
        rules.reference === 'corefud' ? removeDuplicates(mentions.map(toItem)) : mentions.map(toItem),
      )
      .map((items) => (rules.singletons || items.length > 1 ? items : []));
  });
  const isExact = rules.match === 'exact' && !(key.emptyNodes && response.emptyNodes);
  return {
    wordIndices,
    key: keyItems,
    response: responseItems,
    partners: isExact
      ? new Map()
      : findPartners(removeDuplicates(keyItems.flat()), removeDuplicates(responseItems.flat()), rules),
  };
}

/** Converts two documents with the same words to the non-empty clusters of mention ids that the metrics count. */
export function alignMentions(key: Document, response: Document, rules: Rules): Alignment {
  const identified = identifyMentions(key, response, rules);
  const [keyIds, responseIds] = [identified.key, identified.response].map((clusters) =>
    clusters.filter(({ length }) => length > 0).map((items) => items.map(({ id }) => id)),
  );
  return {
    ...identified,
    key: keyIds,
    response: rules.reference === 'conll' ? dropDuplicates(keyIds, responseIds) : responseIds,
  };
}
