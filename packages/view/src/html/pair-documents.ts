import type { Document } from '@coref/core';
import { matchDocumentIds } from '@coref/metrics';
import { groupBy } from '@coref/metrics/internal';

const getCompactText = ({ text }: Document): string => text.replace(/\s/g, '');

/**
 * Pairs documents by id as the metrics do, then the rest by their text.
 * @returns a pair for each key document, then one for each unmatched response; a missing side is undefined
 */
export function pairByIdOrText(
  keys: readonly Document[],
  responses: readonly Document[],
): ({ key: Document; response?: Document } | { key?: undefined; response: Document })[] {
  const { paired, unpaired } = matchDocumentIds(keys, responses);
  const byText = groupBy(unpaired, getCompactText);
  const pairs = keys.map((key, index) => ({
    key,
    response: paired[index] ?? byText.get(getCompactText(key))?.shift(),
  }));
  return [...pairs, ...[...byText.values()].flat().map((response) => ({ response }))];
}
