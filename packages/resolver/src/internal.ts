export {
  createOutputRecord,
  getInputFields,
  mergeRecordOptions,
  pickOptions,
  recordOptionsSchema,
  type RecordOptions,
} from './batch/records.js';
export { runBatch, type BatchItem, type BatchOutcome } from './batch/run-batch.js';
export { decodeClusters } from './clusters/decode-clusters.js';
export { parseArgument } from './input/parse-argument.js';
export { prepareDocument } from './input/prepare-document.js';
export { inputSchemas } from './input/validate-input.js';
export { PhraseAnalyzer, PhraseType } from './naming/phrase-analyzer.js';
export { listPhrases } from './naming/select-name.js';
export { DEFAULT_REWRITE_THRESHOLD, planReplacements, type PlannedReplacement } from './rewrite/rewrite-document.js';
export { requestsRewrite } from './rewrite/rewrite-result.js';
export { createAbortScope } from './scheduling/abort-scope.js';
