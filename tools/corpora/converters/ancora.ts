import { parseDocuments, serializeDocuments } from '@coref/conll-io';
import type { Document, Mention } from '@coref/core';
import { toTokenizedRecords, type MentionTuple, type TokenizedRecord } from '../records.js';
import { filterEntityBrackets } from './entity-brackets.js';

const ENTITY_HEADER = '# global.Entity = eid-etype-head-other\n';
const EDGE_PUNCTUATION = /^[,.;:-]$/;

/** Parses Spanish AnCora. The document in `DIRECTORY/NAME.tbf.xml` has the id `DIRECTORY_NAME`. */
export async function parseAncoraFiles(names: string[], contents: string[]): Promise<Document[]> {
  const documents: Document[] = [];
  for (const [index, name] of names.entries()) {
    const [document] = await parseDocuments(contents[index], { fileName: name });
    documents.push({ ...document, id: name.replace('/', '_') });
  }
  return documents;
}

/** Swaps the ends of two crossing mentions, which is how brackets with one id are read. The corpus has one such pair. */
function uncrossMentions(mentions: Mention[]): Mention[] {
  const copies = mentions.map((mention) => ({ ...mention }));
  for (const first of copies) {
    const second = copies.find(({ start, end }) => first.start < start && start < first.end && first.end < end);
    if (second) [first.end, second.end] = [second.end, first.end];
  }
  return copies;
}

/** Serializes the overt mentions as CoNLL-2012, with the clusters numbered in order of their first overt mention. */
export function serializeAncoraConll(documents: Document[]): Promise<string> {
  const overtDocuments = documents.map((document) => {
    const clusters = document.clusters
      .map(({ mentions }) => mentions.filter(({ kind }) => !kind).sort((a, b) => a.start - b.start || b.end - a.end))
      .filter((mentions) => mentions.length > 0)
      .sort(([a], [b]) => a.start - b.start || b.end - a.end);
    return { ...document, clusters: clusters.map((mentions) => ({ mentions: uncrossMentions(mentions) })) };
  });
  return serializeDocuments(overtDocuments, 'conll');
}

/** Extracts the documents with `ids` from a file of UD Catalan AnCora, as CorefUD without singletons. */
export function selectCatalanDocuments(treebank: string, ids: string[]): string {
  const selectedIds = new Set(ids);
  const documents = treebank
    .replaceAll(ENTITY_HEADER, '')
    .split(/^(?=# newdoc)/m)
    .filter((document) => selectedIds.has(/^# newdoc id = (.*)/.exec(document)?.[1] ?? ''))
    .map((document) => document.replace('\n', `\n${ENTITY_HEADER}`));
  // All singletons share a few `NOCOREF` ids, which would otherwise be read as entities.
  return filterEntityBrackets(documents.join(''), (bracket) => !/^\(?NOCOREF/.test(bracket));
}

function trimMentions(record: TokenizedRecord): TokenizedRecord {
  const words = record.sentences.flat();
  const trimMention = ([start, end]: MentionTuple): MentionTuple => {
    if (typeof end !== 'number') return [start, end];
    while (end - start > 1 && EDGE_PUNCTUATION.test(words[start])) start++;
    while (end - start > 1 && EDGE_PUNCTUATION.test(words[end - 1])) end--;
    return [start, end];
  };
  return { ...record, clusters: record.clusters.map((mentions) => mentions.map(trimMention)) };
}

/** Converts the Catalan training split. Like the Spanish mentions, its mentions lose their edge punctuation. */
export async function convertCatalanTrainingSplit(conllu: string): Promise<TokenizedRecord[]> {
  const documents = await parseDocuments(conllu);
  // In five tokens the enclitic keeps its separator, as in "fer" + "-se", so they would not be merged into one word.
  for (const { words, multiwordTokens = [] } of documents) {
    for (const { end } of multiwordTokens) words[end - 1].text = words[end - 1].text.replace(/^['-]/, '');
  }
  return (await toTokenizedRecords(documents)).map(trimMentions);
}
