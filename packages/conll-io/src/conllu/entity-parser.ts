import type { Cluster, Mention } from '@coref/core';
import { createParseError, quoteExcerpt, type SourceLocation } from '../source-location.js';

export const DEFAULT_ENTITY_FIELDS = 'eid-etype-head-other';

/** Returns the indices of the entity id and the head among the `global.Entity` fields, or -1 if absent. */
export function findEntityColumns(fields: string): { id: number; head: number } {
  const names = fields.split('-');
  return { id: names.findIndex((name) => name === 'eid' || name === 'GRP'), head: names.indexOf('head') };
}

/** Returns the field at `index` without splitting the whole label. */
function getLabelField(label: string, index: number): string {
  let start = 0;
  for (let skipped = 0; skipped < index; skipped++) if ((start = label.indexOf('-', start) + 1) === 0) return '';
  const end = label.indexOf('-', start);
  return end < 0 ? label.slice(start) : label.slice(start, end);
}

/** A mention during parsing. Node indices count the document's words and empty nodes together. */
interface PartialMention {
  id: string;
  label: string;
  head: string;
  first: number;
  last: number;
  /** The number of nodes in the closed parts. */
  nodeCount: number;
  /** The first node of the part that is open. */
  partStart: number;
  remainingPartCount: number;
  /** For a discontinuous mention, the first and last node of each part that has closed. */
  parts?: [number, number][];
  offset: number;
}

/** Parses the `Entity` attributes of a CorefUD document into clusters. */
export class EntityParser {
  readonly #partials: PartialMention[] = [];
  /** The open mentions by bracket name, which is an id or, for a part, `id[1/2]`. */
  readonly #open = new Map<string, PartialMention[]>();
  /** The incomplete discontinuous mentions, by the name of their next expected part. */
  readonly #incomplete = new Map<string, PartialMention[]>();
  readonly #columns: { id: number; head: number };

  constructor(
    fields: string,
    private readonly location: SourceLocation,
  ) {
    this.#columns = findEntityColumns(fields);
  }

  addAttribute(value: string, node: number, offset: number): void {
    for (let cursor = 0; cursor < value.length;) {
      const opens = value[cursor] === '(';
      const start = opens ? cursor + 1 : cursor;
      const nextOpening = value.indexOf('(', start);
      const nextClosing = value.indexOf(')', start);
      const closes = nextClosing >= 0 && (nextOpening < 0 || nextClosing < nextOpening);
      const end = closes ? nextClosing : nextOpening < 0 ? value.length : nextOpening;
      const label = value.slice(start, end);
      // GUM before 2.9 repeats all the fields in a closing bracket.
      const name = opens || label.includes('-') ? getLabelField(label, this.#columns.id) : label;
      if (!name || !(opens || closes))
        throw createParseError(this.location, offset, `Entity: malformed bracket in ${quoteExcerpt(value)}`);
      const partial = opens ? this.#openMention(name, label, node, offset) : this.#open.get(name)?.pop();
      if (!partial)
        throw createParseError(this.location, offset, `unmatched closing bracket of entity ${quoteExcerpt(name)}`);
      if (closes) this.#closePart(partial, node);
      else appendToGroup(this.#open, name, partial);
      cursor = closes ? end + 1 : end;
    }
  }

  #openMention(name: string, label: string, node: number, offset: number): PartialMention {
    const head = this.#columns.head < 0 ? '' : getLabelField(label, this.#columns.head);
    const part = name[name.length - 1] === ']' ? /^(.+)\[(\d+)\/([1-9]\d*)\]$/.exec(name) : null;
    if (part && part[2] !== '1') {
      const partial = this.#incomplete.get(name)?.shift();
      if (!partial)
        throw createParseError(
          this.location,
          offset,
          `missing the part before ${quoteExcerpt(name)} of a discontinuous mention`,
        );
      return Object.assign(partial, { partStart: node, head: head || partial.head });
    }
    const partial: PartialMention = {
      id: part ? part[1] : name,
      label,
      head,
      first: node,
      last: node,
      nodeCount: 0,
      partStart: node,
      remainingPartCount: part ? Number(part[3]) : 1,
      parts: part ? [] : undefined,
      offset,
    };
    this.#partials.push(partial);
    return partial;
  }

  #closePart(partial: PartialMention, node: number): void {
    partial.last = node;
    partial.nodeCount += node - partial.partStart + 1;
    const closedPartCount = partial.parts?.push([partial.partStart, node]) ?? 1;
    if (--partial.remainingPartCount > 0)
      appendToGroup(
        this.#incomplete,
        `${partial.id}[${closedPartCount + 1}/${closedPartCount + partial.remainingPartCount}]`,
        partial,
      );
  }

  #createMention(
    { id, label, head, first, last, nodeCount, parts, remainingPartCount, offset }: PartialMention,
    positions: number[],
  ): Mention {
    if (remainingPartCount > 0)
      throw createParseError(this.location, offset, `unclosed mention of entity ${quoteExcerpt(id)}`);
    const rank = head ? Number(head) - 1 : 0;
    if (!(Number.isInteger(rank) && rank >= 0 && rank < nodeCount)) {
      throw createParseError(
        this.location,
        offset,
        `head of ${quoteExcerpt(id)}: expected 1 to ${nodeCount}, found ${quoteExcerpt(head)}`,
      );
    }
    if (nodeCount === last - first + 1 && Number.isInteger(positions[first]) && Number.isInteger(positions[last])) {
      return { start: positions[first], end: positions[last] + 1, head: positions[first + rank], label };
    }
    const nodes = (parts ?? [[first, last]]).flatMap(([from, to]) => positions.slice(from, to + 1));
    const start = nodes.find(Number.isInteger) ?? Math.floor(nodes[0]) + 1;
    const end = (nodes.findLast(Number.isInteger) ?? start - 1) + 1;
    return { start, end, head: nodes[rank], label, nodes };
  }

  /**
   * Returns the clusters in Udapi's order, which decides the cluster of a duplicate mention. `positions` is indexed by
   * node.
   */
  getClusters(positions: number[]): Cluster[] {
    this.#partials.sort(
      (a, b) => a.first - b.first || b.nodeCount - a.nodeCount || a.last - b.last || (a.id < b.id ? -1 : 1),
    );
    const mentionsById = new Map<string, Mention[]>();
    for (const partial of this.#partials)
      appendToGroup(mentionsById, partial.id, this.#createMention(partial, positions));
    const clusters: Cluster[] = [];
    mentionsById.forEach((mentions, id) => clusters.push({ id, mentions }));
    return clusters;
  }
}

function appendToGroup<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
