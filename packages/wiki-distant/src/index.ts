export type { DropReason, WikiSummary } from './corpus/summary.js';
export type { Shard } from './corpus/parse-pages.js';
export { parseWikitext, type WikitextOptions } from './parse-wikitext.js';
export type { DumpPart } from './read-dump-parts.js';
export {
  IncompleteDumpError,
  readWikipedia,
  type WikiCorpus,
  type WikiOptions,
  type WikiProgress,
} from './read-wikipedia.js';
export { splitCorpus, type Split, type SplitOptions } from './split-corpus.js';
