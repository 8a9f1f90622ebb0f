import type { Document, ImplicitKind } from '@coref/core';
import { parseDocuments, serializeDocuments } from '@coref/conll-io';

export type MentionTuple = [start: number, endOrKind: number | ImplicitKind];

/** A line of the `tokenized` format. */
export interface TokenizedRecord {
  id: string;
  sentences: string[][];
  speakers?: (string | null)[];
  clusters: MentionTuple[][];
}

export function parseJsonLines<T>(text: string): T[] {
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line) as T] : []));
}

export function serializeJsonLines(records: readonly object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Serializes records without implicit mentions as e2e-coref's jsonlines, whose ends are inclusive. */
export function serializeE2e(records: readonly TokenizedRecord[]): string {
  return serializeJsonLines(
    records.map(({ id, sentences, clusters }) => ({
      doc_key: id,
      sentences,
      clusters: clusters.map((mentions) => mentions.map(([start, end]) => [start, Number(end) - 1])),
    })),
  );
}

/** Groups values by key, in order of each key's first occurrence. */
export function groupValues<K, V>(entries: Iterable<readonly [K, V]>): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const [key, value] of entries) {
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(value);
  }
  return groups;
}

/** Converts documents to records. The annotation that `tokenized` cannot represent is dropped without a warning. */
export async function toTokenizedRecords(documents: Document[]): Promise<TokenizedRecord[]> {
  return parseJsonLines(await serializeDocuments(documents, 'tokenized', { onWarning: () => {} }));
}

/** Converts a corpus file to records. The id of a CoNLL-2012 document is its whole title, as in `(name); part 000`. */
export async function convertCorpus(text: string): Promise<TokenizedRecord[]> {
  const documents = await parseDocuments(text);
  const titles = Array.from(text.matchAll(/^#begin document (.*)/gm), ([, title]) => title);
  return toTokenizedRecords(documents.map((document, index) => ({ ...document, id: titles[index] ?? document.id })));
}
