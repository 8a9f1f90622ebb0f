import type { Source } from '@coref/core';

export type Format = Source['format'] | 'json' | 'tokenized';

/** The file extensions of each format. OntoNotes has names such as `x.v4_gold_conll`. */
const EXTENSION_PATTERNS: Record<Format, RegExp> = {
  json: /\.(json|jsonl|ndjson)$/i,
  conll: /[._]conll(2012)?$/i,
  semeval: /\.semeval$/i,
  conllu: /\.conllu$/i,
  e2e: /\.(jsonlines|e2e)$/i,
  tokenized: /\.tokenized$/i,
};

/** The names of the writable formats. */
export const FORMATS = Object.keys(EXTENSION_PATTERNS) as Format[];

/**
 * Infers a format from a file extension, ignoring a final `.gz`.
 * @returns Undefined if the extension is unknown.
 */
export function formatOfPath(path: string): Format | undefined {
  return FORMATS.find((format) => EXTENSION_PATTERNS[format].test(path.replace(/\.gz$/i, '')));
}
