import { keepMentions } from '../document/mentions.js';
import { findMultiwordToken } from '../document/spans.js';
import type { Document, EmptyNode, Mention, MultiwordToken } from '../document/types.js';
import { findFirstIndex } from '../utils/binary-search.js';
import { getEmptyNodePosition } from './empty-node-positions.js';
import { findPredicate, isPronounPart } from './implicit-mentions.js';

/** Allocates an empty node for each dropped subject: the predicate's unused subject node, or else a new node. */
class SubjectNodes {
  readonly nodes: EmptyNode[];
  readonly #positions: Set<number>;
  readonly #unusedByPredicate: Map<number | undefined, EmptyNode>;
  readonly #auxiliaries: Set<number>;

  constructor(private readonly document: Document) {
    this.nodes = [...(document.emptyNodes ?? [])];
    this.#positions = new Set(this.nodes.map(({ position }) => position));
    this.#unusedByPredicate = new Map(this.nodes.map((node) => [findPredicate(document, node), node]));
    this.#auxiliaries = new Set(document.auxiliaries?.map(({ word }) => word));
  }

  /** Returns the position of the node for the subject of the verb at index `host`. */
  allocateNode(host: number): number {
    const { parents = [], sentences } = this.document;
    // UD attaches the subject to an auxiliary's parent, but AnCora often to the copula itself. The node gets both
    // edges.
    const predicates = this.#auxiliaries.has(host) && parents[host] >= 0 ? [host, parents[host]] : [host];
    for (const predicate of predicates) {
      const existing = this.#unusedByPredicate.get(predicate);
      this.#unusedByPredicate.delete(predicate);
      if (existing) return existing.position;
    }

    const sentence = findFirstIndex(sentences, ({ end }) => end > host);
    const { start } = sentences[sentence];
    let rank = 1;
    while (this.#positions.has(getEmptyNodePosition(start, host - start, rank))) rank++;
    const position = getEmptyNodePosition(start, host - start, rank);
    this.#positions.add(position);
    const dependencies = predicates
      .sort((a, b) => a - b)
      .map((predicate) => ({ parent: String(predicate - start + 1), relation: 'nsubj' }));
    this.nodes.push({ position, sentence, dependencies });
    return position;
  }
}

/**
 * The inverse of `anchorImplicitMentions`. A dropped subject becomes an empty node that depends on its verb, and on
 * the parent of an auxiliary or copula. An attached pronoun becomes its part of a multiword token.
 * @param onDropped Called for each attached pronoun whose host has no such part, and which is therefore removed.
 */
export function toCorefudMentions(document: Document, onDropped?: (mention: Mention) => void): Document {
  if (!document.clusters.some(({ mentions }) => mentions.some(({ kind }) => kind))) return document;
  const subjects = new SubjectNodes(document);
  const usedParts = new Set<number>();
  const allocatePart = (token: MultiwordToken | undefined): number | undefined => {
    const parts = token?.tags.map((_, index) => token.start + index).filter((word) => isPronounPart(token, word)) ?? [];
    // A reflexive comes first ("emportar-se-ne") and is seldom a mention.
    const part = parts.findLast((word) => !usedParts.has(word)) ?? parts.at(-1);
    if (part !== undefined) usedParts.add(part);
    return part;
  };
  const convertMention = (mention: Mention): Mention | [] => {
    const { kind, ...fields } = mention;
    if (!kind) return mention;
    if (kind === 'zero') {
      const position = subjects.allocateNode(mention.start);
      const start = Math.floor(position) + 1;
      return { ...fields, start, end: start, head: position, nodes: [position] };
    }
    const part = allocatePart(findMultiwordToken(document, mention.start));
    if (part !== undefined) return { ...fields, start: part, end: part + 1, head: part };
    onDropped?.(mention);
    return [];
  };
  const clusters = keepMentions(document.clusters, (mentions) => mentions.flatMap(convertMention));
  const emptyNodes = subjects.nodes.sort((a, b) => a.position - b.position);
  return { ...document, clusters, ...(emptyNodes.length > 0 && { emptyNodes }) };
}
