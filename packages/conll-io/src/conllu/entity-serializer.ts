import { getMentionHead, getMentionNodes, type Document, type Mention } from '@coref/core';
import { findEntityColumns } from './entity-parser.js';
import { findCrossingSpans, compareOuterFirst, type Losses } from '../losses.js';

/** A contiguous run of a mention's nodes, as node indices in the document. `end` is inclusive. */
interface Part {
  start: number;
  end: number;
  mention: Mention;
  /** `name` is the content of the closing bracket, and `label` that of the opening bracket. */
  name: string;
  label: string;
}

/** The positions of a document's words and empty nodes in order, each with its sentence. */
function listNodes({ sentences, emptyNodes = [] }: Document): { position: number; sentence: number }[] {
  const words = sentences.flatMap(({ start, end }, sentence) =>
    Array.from({ length: end - start }, (_, word) => ({ position: start + word, sentence })),
  );
  return [...words, ...emptyNodes].sort((a, b) => a.position - b.position);
}

/** Returns the mentions of one cluster whose brackets would be ambiguous. `mentions` has the parts of each. */
function findAmbiguousMentions(mentions: Part[][]): Set<Mention> {
  const dropped = new Set([...findCrossingSpans(mentions.flat())].map(({ mention }) => mention));
  // A parser assigns each part to the oldest incomplete mention, so discontinuous mentions must not overlap.
  let openUntil = -1;
  for (const parts of mentions.filter(({ length }) => length > 1).sort((a, b) => a[0].start - b[0].start)) {
    if (parts[0].start <= openUntil) dropped.add(parts[0].mention);
    else openUntil = parts[parts.length - 1].end;
  }
  return dropped;
}

/**
 * Returns the `Entity` value of each word and empty node, given the header's `fields` and the clusters' `ids`. With
 * `keepLabels`, each mention keeps the other fields of its `label`.
 */
export function serializeEntityAttributes(
  document: Document,
  { fields, ids, keepLabels }: { fields: string; ids: string[]; keepLabels: boolean },
  losses: Losses,
): string[] {
  const columns = findEntityColumns(fields);
  const nodes = listNodes(document);
  const indexByPosition = new Map(nodes.map(({ position }, nodeIndex) => [position, nodeIndex]));

  const splitIntoParts = (mention: Mention, id: string): Part[] => {
    const positions = getMentionNodes(document, mention).filter((position) => indexByPosition.has(position));
    const indices = positions.map((position) => indexByPosition.get(position) ?? 0);
    if (indices.length === 0 || nodes[indices[0]].sentence !== nodes[indices[indices.length - 1]].sentence) {
      losses.addCount(indices.length === 0 ? 'zero' : 'acrossSentences');
      return [];
    }
    const values = (keepLabels && mention.label?.split('-')) || [];
    if (columns.head >= 0) values[columns.head] = String(positions.indexOf(getMentionHead(document, mention)) + 1 || 1);
    const ends = indices.filter((nodeIndex, index) => indices[index + 1] !== nodeIndex + 1);
    return indices
      .filter((nodeIndex, index) => indices[index - 1] !== nodeIndex - 1)
      .map((start, part) => {
        const name = (values[columns.id] = ends.length > 1 ? `${id}[${part + 1}/${ends.length}]` : id);
        return { start, end: ends[part], mention, name, label: values.join('-') };
      });
  };

  const parts = document.clusters.flatMap(({ mentions }, index) => {
    const partsByMention = mentions.map((mention) => splitIntoParts(mention, ids[index]));
    const dropped = findAmbiguousMentions(partsByMention);
    losses.addCount('crossing', dropped.size);
    return partsByMention.flat().filter(({ mention }) => !dropped.has(mention));
  });
  const values = nodes.map(() => '');
  for (const { start, end, name, label } of parts.sort(compareOuterFirst)) {
    values[start] += start === end ? `(${label})` : `(${label}`;
    if (start < end) values[end] = `${name})${values[end]}`;
  }
  return values;
}
