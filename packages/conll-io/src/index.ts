export { checkOutput, isRegularOutput, OutputError } from './output/check-output.js';
export { countCorpus, type CorpusCounts } from './count-corpus.js';
export { FORMATS, formatOfPath, type Format } from './formats.js';
export { formatJsonLine } from './json/json-fields.js';
export { keepWordRanges, Losses, type Loss } from './losses.js';
export {
  parseDocuments,
  readCorpus,
  readDocuments,
  readStream,
  type ParseOptions,
  type ReadDocumentsOptions,
} from './input/read-documents.js';
export { readRecords } from './input/read-records.js';
export type { InputRecord, ReadOptions } from './input/records.js';
export {
  formatDocuments,
  serializeDocuments,
  writeDocuments,
  type Documents,
  type WriteOptions,
} from './output/write-documents.js';
export { writeText, type OutputStatus, type WriteTextOptions } from './output/write-text.js';
