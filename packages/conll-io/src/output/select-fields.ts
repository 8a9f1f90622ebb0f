import type { Document, Fields } from '@coref/core';
import type { Format } from '../formats.js';
import { collectOtherFields } from '../json/json-fields.js';
import type { Losses } from '../losses.js';

/** The reserved keys of each JSON format, which an input's custom fields cannot use. */
const WORD_FORMAT_KEYS = [
  'text',
  'doc_key',
  'sentences',
  'speakers',
  'mention_clusters',
  'cased_words',
  'subtoken_map',
];
const RESERVED_KEYS: Partial<Record<Format, string[]>> = {
  json: ['text', 'clusters'],
  e2e: [...WORD_FORMAT_KEYS, 'clusters', 'predicted_clusters'],
  tokenized: [...WORD_FORMAT_KEYS, 'clusters', 'predicted_clusters', 'ignored'],
};

/** Returns the `fields` that `format` can represent, and adds the names of the others to `losses`. */
export function selectFields(
  { id, fields = {}, clusters }: Document,
  format: Format,
  losses: Losses,
): Fields | undefined {
  const keys = Object.keys(fields).filter((key) => key !== 'id');
  const dropped = keys.filter((key) => RESERVED_KEYS[format]?.includes(key) ?? true);
  losses.addFields(dropped);
  for (const cluster of format === 'json' ? [] : clusters) {
    if (cluster.fields) losses.addFields(Object.keys(cluster.fields).map((key) => `clusters.${key}`));
    for (const mention of cluster.mentions) {
      if (mention.fields) losses.addFields(Object.keys(mention.fields).map((key) => `clusters.mentions.${key}`));
    }
  }
  // Consumers treat a mention with any `kind` as implicit.
  if (clusters.some(({ mentions }) => mentions.some((mention) => mention.fields?.kind)))
    losses.addFields(['clusters.mentions.kind']);
  // A numeric id keeps its type unless the document was renamed.
  return collectOtherFields(fields, String(fields.id) === id ? dropped : [...dropped, 'id']).fields;
}
