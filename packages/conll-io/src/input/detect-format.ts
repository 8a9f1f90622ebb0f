import { formatOfPath } from '../formats.js';
import { BEGIN_DOCUMENT } from '../document-metadata.js';
import type { ReadOptions } from './records.js';

/** The record structure of a file. `json-values` is a JSON array or indented JSON. */
export type Syntax = 'conll' | 'conllu' | 'webanno' | 'ancora' | 'json-lines' | 'json-values' | 'table' | 'text';

/** A line that is neither blank nor a comment. */
const CONTENT_LINE = /^[ \t]*[^#\s].*[\r\n]/m;
const CONLLU_LINE = /^#\s*(newdoc\b|(sent_id|global\.Entity)\s*=)|^[01][-.\d]*(\t[^\t]+){9}/;
/** Matches a header row with a `text` column. A space after a comma indicates prose instead. */
const TABLE_HEADER = /^(?=.*(?:^|[,;\t])"?text"?(?:[,;\t]|$))[^,;\t]{0,40}(?:[,;\t](?! )[^,;\t]{0,40})+$/i;
/** JATS has the same root element, but neither this attribute nor this child. */
const ANCORA_ROOT = /^\s*(<\?xml[^>]*>\s*)?<article(\s+lng=|[^>]*>\s*<sentence\b)/;
export const SAMPLE_LINE_COUNT = 10;
const MAX_SAMPLE_LENGTH = 2 ** 20;

function splitSample(sample: string): string[] {
  return sample.split(/[\r\n]+/, SAMPLE_LINE_COUNT + 1);
}

/** Whether `sample`, the start of a file, is long enough for `detectSyntax`. */
export function isSampleComplete(sample: string): boolean {
  if (sample.length > MAX_SAMPLE_LENGTH) return true;
  if (!CONTENT_LINE.test(sample)) return false;
  return detectFromContent(sample) !== undefined || splitSample(sample).length > SAMPLE_LINE_COUNT;
}

function detectFromContent(sample: string): Syntax | undefined {
  if (/^\s*#FORMAT=WebAnno/.test(sample)) return 'webanno';
  if (ANCORA_ROOT.test(sample)) return 'ancora';
  const first = CONTENT_LINE.exec(sample);
  const lines = sample.slice(0, first ? first.index + first[0].length : undefined).split(/[\r\n]+/);
  if (lines.some((line) => BEGIN_DOCUMENT.test(line))) return 'conll';
  if (lines.some((line) => CONLLU_LINE.test(line))) return 'conllu';
  if (/^\s*(\[\s*\{|\{[ \t]*[\r\n])\s*"[^"]*"\s*:/.test(sample)) return 'json-values';
  return /^\s*\{\s*"[^"]*"\s*:/.test(sample) ? 'json-lines' : undefined;
}

/** The content has priority over the extension, since the official scorers accept any file name. */
export function detectSyntax(sample: string, file: string, { textColumn }: ReadOptions): Syntax {
  const detected = detectFromContent(sample);
  if (detected) return detected;
  const format = formatOfPath(file);
  if (format === 'conllu') return 'conllu';
  if (format === 'conll' || format === 'semeval') return 'conll';
  if (format) return /^\s*\[\s*["\]]/.test(sample) ? 'json-values' : 'json-lines';
  const lines = splitSample(sample).slice(0, SAMPLE_LINE_COUNT);
  if (/\.[ct]sv(\.gz)?$/i.test(file) || (lines[0].length < 4096 && TABLE_HEADER.test(lines[0]))) return 'table';
  const isTextFile = /\.txt(\.gz)?$/i.test(file);
  if (textColumn !== undefined && (!isTextFile || lines[0].split(/[,;\t]/).includes(textColumn))) return 'table';
  // JSON Lines with a malformed first line must not be detected as plain text.
  const hasRecords = lines.some((line) => /^\s*\{\s*"/.test(line) && /"(text|words|turns|sentences)"\s*:/.test(line));
  return hasRecords && !isTextFile ? 'json-lines' : 'text';
}
