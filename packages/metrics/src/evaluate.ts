import { anchorImplicitMentions } from '@coref/core';
import { predictClusters } from '@coref/core/internal';
import type { DecodeOptions, Document, Scorer } from '@coref/core';
import { checkScoreOptions, type ScoreOptions } from './options.js';
import { checkDistinctIds } from './alignment/pair-documents.js';
import type { Report } from './metrics/report.js';
import { score } from './score.js';

export interface PredictOptions {
  /** Passes the gold mentions to the scorer, so that it only links them. */
  goldMentions?: boolean;
  decoding?: DecodeOptions;
  /** Called with each document as it is finished. */
  onPrediction?: (predicted: Document) => void;
}

/**
 * Decodes each document. The scorer receives multiword tokens as single words.
 * @returns copies of `documents` with predicted clusters
 */
export async function predict(
  scorer: Scorer,
  documents: readonly Document[],
  options: PredictOptions = {},
): Promise<Document[]> {
  const predictDocument = async (document: Document): Promise<Document> => {
    const decodeOptions = { goldMentions: options.goldMentions, ...options.decoding };
    return { ...document, clusters: await predictClusters(scorer, anchorImplicitMentions(document), decodeOptions) };
  };
  const { concurrency = 1, concurrentWords = Infinity } = scorer;
  const predictions: Document[] = [];
  for (let start = 0, end = 0; start < documents.length; start = end) {
    const limit = Math.min(start + concurrency, documents.length);
    for (let wordCount = 0; end < limit && wordCount < concurrentWords;) wordCount += documents[end++].words.length;
    for (const predicted of await Promise.all(documents.slice(start, end).map(predictDocument))) {
      predictions.push(predicted);
      options.onPrediction?.(predicted);
    }
  }
  return predictions;
}

/**
 * Predicts clusters for `documents` and scores them against the documents' gold clusters.
 * @throws InputError before predicting, if an option is invalid or two documents have the same id
 */
export async function evaluate(
  scorer: Scorer,
  documents: readonly Document[],
  options: PredictOptions & ScoreOptions = {},
): Promise<Report> {
  // Validate first, since prediction can take hours.
  checkScoreOptions(options);
  checkDistinctIds(documents, 'key');
  return score(documents, await predict(scorer, documents, options), options);
}
