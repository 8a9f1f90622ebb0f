import type { Document } from '@coref/core';
import { resolveRules } from './alignment/align-corpus.js';
import { toDocuments, toMentionIds, type Clustering, type PlainClusters } from './clusterings.js';
import type { ScoreOptions } from './options.js';
import { createReport, type Report } from './metrics/report.js';
import { sumCounts } from './metrics/counts.js';
import { countUnits } from './statistics/resampling-units.js';

/**
 * Corpora that do not annotate singletons still contain a few, so a fraction below this means that singletons are
 * unannotated.
 */
const MIN_SINGLETON_SHARE = 0.1;

function computeSingletonShare(documents: readonly Document[]): number {
  const clusters = documents.flatMap((document) => document.clusters);
  return clusters.filter(({ mentions }) => mentions.length === 1).length / clusters.length;
}

/** Warns if one side marks singletons and the other does not, since each then counts as an error. */
function warnOfSingletons(key: readonly Document[], response: readonly Document[], { onNote }: ScoreOptions): void {
  const [keyShare, responseShare] = [key, response].map(computeSingletonShare);
  if (keyShare >= MIN_SINGLETON_SHARE && responseShare === 0) {
    onNote?.(
      'only the key has singletons, which all count as missed; pass --singletons to resolve, or --no-singletons here',
    );
  } else if (responseShare >= MIN_SINGLETON_SHARE && keyShare < MIN_SINGLETON_SHARE / 2) {
    onNote?.('the response has singletons and the key has few or none, so they count as errors; pass --no-singletons');
  }
}

/**
 * Like `score`, and also scores each document.
 * @returns the corpus report as `total`, and a report for each key document, in key order
 */
export function scoreDocuments(
  key: readonly Clustering[],
  response: readonly Clustering[],
  options: ScoreOptions = {},
): { total: Report; documents: ({ id: string } & Report)[] } {
  const [keyDocuments, responseDocuments] = toDocuments(key, response);
  const rules = resolveRules(keyDocuments, options);
  const counts = countUnits(keyDocuments, responseDocuments, rules, { ...options, blockWords: undefined });
  if (rules.singletons && options.onNote) warnOfSingletons(keyDocuments, responseDocuments, options);
  return {
    total: createReport(sumCounts(counts), rules.reference),
    documents: keyDocuments.map(({ id }, index) => ({ id, ...createReport(counts[index], rules.reference) })),
  };
}

/**
 * Scores a corpus. Numerators and denominators are summed over documents before dividing.
 * @param key the gold clustering of each document
 * @param response the predicted clustering of each document
 * @returns recall, precision and F1 for each metric, from 0 to 1
 * @throws InputError if an argument is invalid, or the documents of `key` and `response` do not match
 */
export function score(key: readonly Clustering[], response: readonly Clustering[], options?: ScoreOptions): Report {
  return scoreDocuments(key, response, options).total;
}

/**
 * Scores one document's clusters, given as arrays of mentions.
 * @param key the gold clusters, such as `[[[0, 1], [4, 5]], [[2, 4]]]` or `[['a', 'b'], ['c']]`
 * @param response the predicted clusters, in the same representation
 * @throws InputError if an argument is invalid
 */
export function scoreClusters(
  key: PlainClusters,
  response: PlainClusters,
  options?: Pick<ScoreOptions, 'singletons' | 'reference'>,
): Report {
  const [keyIds, responseIds] = [toMentionIds(key, 'key'), toMentionIds(response, 'response')];
  return score([keyIds], [responseIds], options);
}
