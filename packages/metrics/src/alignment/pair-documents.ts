import { InputError, type Document } from '@coref/core';
import { formatTruncatedList, quoteText } from '@coref/core/internal';
import { groupBy } from '../collections.js';
import type { ScoreOptions } from '../options.js';

export function reportMismatch({ onMismatch }: ScoreOptions, message: string): void {
  if (!onMismatch) throw new InputError(message);
  onMismatch(message);
}

/** Normalizes a CoNLL-2012 document name and part number, which converters write as `a/b_0`, `a:b_000` or `a/b`. */
function normalizeId({ id }: Document): string {
  return id
    .replace(/[:\s]/g, (character) => (character === ':' ? '/' : '_'))
    .replace(/_(?:part)?0*(\d+)$/, '_$1')
    .replace(/(_0)+$/, '');
}

function formatIds(documents: Document[]): string {
  return formatTruncatedList(documents.map(({ id }) => quoteText(id)));
}

/** Throws an `InputError` if two of `documents` have the same id. `side` names them in the message. */
export function checkDistinctIds(documents: readonly Document[], side: string): void {
  const repeated = [...groupBy(documents, ({ id }) => id).values()].find((group) => group.length > 1);
  if (repeated)
    throw new InputError(`the ${side} has ${repeated.length} documents with the id ${quoteText(repeated[0].id)}`);
}

/** Matches ids exactly, then normalized. Returns each key document's response, if any, and the unmatched responses. */
export function matchDocumentIds(
  key: readonly Document[],
  response: readonly Document[],
): { paired: (Document | undefined)[]; unpaired: Document[] } {
  const byId = groupBy(response, ({ id }) => id);
  const exact = key.map(({ id }) => byId.get(id)?.shift());
  const byNormalizedId = groupBy([...byId.values()].flat(), normalizeId);
  const paired = key.map((document, index) => {
    const candidates = byNormalizedId.get(normalizeId(document));
    return exact[index] ?? (candidates?.length === 1 ? candidates.pop() : undefined);
  });
  return { paired, unpaired: [...byNormalizedId.values()].flat() };
}

/** Returns each key document's response. A missing one is replaced by an empty clustering; extra ones are dropped. */
export function pairDocuments(
  key: readonly Document[],
  response: readonly Document[],
  options: ScoreOptions,
): Document[] {
  if (key.length === 0) throw new InputError('the key has no documents');
  checkDistinctIds(key, 'key');
  checkDistinctIds(response, 'response');
  const { paired, unpaired } = matchDocumentIds(key, response);
  const missing = key.filter((_, index) => !paired[index]);
  if (missing.length === key.length) {
    const found = response.length > 0 ? formatIds([...response]) : 'no documents';
    throw new InputError(
      `the response has none of the key's documents: expected ${formatIds(missing)}, found ${found}`,
    );
  }
  if (missing.length > 0) {
    reportMismatch(options, `the response lacks ${missing.length} of the key's documents: ${formatIds(missing)}`);
  }
  if (unpaired.length > 0) {
    reportMismatch(options, `the key lacks ${unpaired.length} of the response's documents: ${formatIds(unpaired)}`);
  }
  return key.map((document, index) => paired[index] ?? { ...document, clusters: [] });
}
