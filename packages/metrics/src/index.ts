export {
  analyzeErrors,
  type AnalyzedEntity,
  type AnalyzedMention,
  type DocumentAnalysis,
  type ErrorAnalysis,
} from './analyze-errors.js';
export type { Clustering, PlainClusters, PlainMention, TextClusters } from './clusterings.js';
export { alignCorpus, alignDocuments, type DocumentPair } from './alignment/align-corpus.js';
export { alignWords } from './alignment/align-words.js';
export { findScoredKinds, keepImplicitKinds } from './alignment/implicit-kinds.js';
export { MATCHES, type Match, type Reference, type ScoreOptions } from './options.js';
export { checkDistinctIds, matchDocumentIds } from './alignment/pair-documents.js';
export { METRICS, type Metric, type Report, type Score } from './metrics/report.js';
export {
  compareResponses,
  confidenceIntervals,
  type Comparison,
  type Intervals,
  type ResamplingOptions,
} from './statistics/resampling.js';
export { score, scoreClusters, scoreDocuments } from './score.js';
export { evaluate, predict, type PredictOptions } from './evaluate.js';
