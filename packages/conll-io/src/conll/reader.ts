import { documentFromWords, compareSpans, type Cluster, type Document, type InputError } from '@coref/core';
import { isMultiwordRow, isRow, isEmptyCell, splitRow } from './row.js';
import {
  BEGIN_DOCUMENT,
  formatPartId,
  joinNameCell,
  parseTitle,
  PARTLY_ANNOTATED_COMMENT,
  parseSpeaker,
} from '../document-metadata.js';
import { createParseError, quoteExcerpt, type SourceLocation } from '../source-location.js';
import { createLinesRecord, type InputRecord, type LineReader } from '../input/records.js';
import { normalizeTreebankWords } from '../treebank-escapes.js';

const END_DOCUMENT = /^\s*#\s*end document/;
const NUMBER = /^\d+$/;
const BRACKET = /\(\d+\+\d+\)|\(?\d+\)?/g;
/** SemEval-2010 Dutch has a hyphen before some brackets, and `LET()` or `+` in some cells without a mention. */
const SEMEVAL_NOISE = /(?<!\()-(?=\(\d|\d+\))|^-?LET\(\)$|^\+$/g;
const SPEAKER_COLUMN = 9;

/** The word column follows the counter columns: document, part and index in CoNLL-2012, and the index in SemEval. */
function findWordColumn(cells: string[], name: string, hasPart: boolean): number {
  const isCounterColumn = (column: number): boolean => column + 2 < cells.length && NUMBER.test(cells[column]);
  if (isCounterColumn(1) && isCounterColumn(2) && (!isCounterColumn(0) || (hasPart && cells[0] === name))) return 3;
  if (isCounterColumn(0)) return 1;
  return isCounterColumn(1) ? 2 : 0;
}

/** Parses the coreference cells of one document into clusters. */
class BracketParser {
  readonly #clusters = new Map<string, { cluster: Cluster; open: { start: number; offset: number }[] }>();

  constructor(private readonly location: SourceLocation) {}

  #getEntry(id: string) {
    const entry = this.#clusters.get(id) ?? { cluster: { id, mentions: [] }, open: [] };
    this.#clusters.set(id, entry);
    return entry;
  }

  /** As in the Perl scorer, one-word mentions are parsed first, then opening brackets, then closing brackets. */
  addCell(cell: string, word: number, offset: number): void {
    if (isEmptyCell(cell)) return;
    const cleaned = cell.replace(SEMEVAL_NOISE, '');
    const items = cleaned.match(BRACKET) ?? [];
    const brackets = items.filter((item) => !NUMBER.test(item));
    // The Perl scorer ignores a bare id. Outside a mention of that entity, it indicates a non-coreference column.
    const isUnmatchedId = (item: string): boolean => NUMBER.test(item) && !this.#clusters.get(item)?.open.length;
    if (/[^|]/.test(cleaned.replace(BRACKET, '')) || items.some(isUnmatchedId)) {
      throw createParseError(
        this.location,
        offset,
        `expected "(1", "1)", "(1)" or "-" in the last column, found ${quoteExcerpt(cell)}`,
      );
    }
    for (const bracket of brackets) {
      if (bracket.includes('+')) {
        this.location.warn?.(
          createParseError(this.location, offset, `dropped ${bracket}, a mention of two entities`).message,
        );
      } else if (bracket.startsWith('(') && bracket.endsWith(')')) {
        this.#getEntry(bracket.slice(1, -1)).cluster.mentions.push({ start: word, end: word + 1 });
      }
    }
    for (const bracket of brackets) {
      if (!bracket.endsWith(')')) this.#getEntry(bracket.slice(1)).open.push({ start: word, offset });
    }
    for (const bracket of brackets.filter((text) => !text.startsWith('('))) {
      const { cluster, open } = this.#getEntry(bracket.slice(0, -1));
      const opening = open.pop();
      if (!opening) throw createParseError(this.location, offset, `unmatched closing bracket of entity ${cluster.id}`);
      cluster.mentions.push({ start: opening.start, end: word + 1 });
    }
  }

  getClusters(): Cluster[] {
    return [...this.#clusters.values()].map(({ cluster, open }) => {
      if (open.length > 0) {
        throw createParseError(this.location, open[0].offset, `unmatched opening bracket of entity ${cluster.id}`);
      }
      cluster.mentions.sort(compareSpans);
      return cluster;
    });
  }
}

/** Parses one CoNLL-2012 or SemEval document, from the comments before `#begin document` to `#end document`. */
export function parseConll(lines: string[], location: SourceLocation): Document {
  const { name, part, hasParentheses } = parseTitle(lines);
  const nameCell = name.replaceAll(' ', '_');
  const brackets = new BracketParser(location);
  const sentences: string[][] = [];
  const speakers: (string | undefined)[] = [];
  let column: number | undefined;
  let inSentence = false;
  let wordCount = 0;
  for (let offset = 0; offset < lines.length; offset++) {
    const line = lines[offset];
    if (!isRow(line)) {
      inSentence &&= line.trim() !== '';
      continue;
    }
    const row = splitRow(joinNameCell(line, name), inSentence ? 4 : Infinity);
    if (isMultiwordRow(row)) continue;
    const { cells } = row;
    column ??= findWordColumn(cells, nameCell, hasParentheses);
    if (cells.length < column + 2 || !cells[column] || (column > 0 && !NUMBER.test(cells[column - 1]))) {
      throw createParseError(
        location,
        offset,
        `expected a word in column ${column + 1} and coreference in the last: ${quoteExcerpt(line)}`,
      );
    }
    if (!inSentence) {
      sentences.push([]);
      speakers.push(column === 3 && cells.length >= 12 ? parseSpeaker(cells[SPEAKER_COLUMN]) : undefined);
      inSentence = true;
    }
    sentences[sentences.length - 1].push(column === 0 && cells[0] === nameCell ? '_' : cells[column]);
    brackets.addCell(cells[cells.length - 1], wordCount++, offset);
  }
  const document = documentFromWords(formatPartId(name, part), normalizeTreebankWords(sentences));
  for (const [index, speaker] of speakers.entries()) if (speaker) document.sentences[index].speaker = speaker;
  if (lines.includes(PARTLY_ANNOTATED_COMMENT)) document.partlyAnnotated = true;
  const format = hasParentheses || column === 3 ? 'conll' : 'semeval';
  return { ...document, clusters: brackets.getClusters(), source: { format, lines } };
}

/** Emits a record when the next one begins, so that the last record includes the file's trailing comments. */
export function createConllReader(start: SourceLocation): LineReader {
  let location = start;
  let lines: string[] = [];
  /** The offsets in `lines` of `#begin document`, and of the line after `#end document`. */
  let begin: number | undefined;
  let end: number | undefined;
  let error: InputError | undefined;

  /** Removes the first `length` lines as one record. */
  const takeRecord = (length: number): InputRecord => {
    const [recordLines, recordLocation, recordError] = [lines, location, error];
    const { name, part } = parseTitle(recordLines);
    lines = recordLines.splice(length);
    const record = createLinesRecord(formatPartId(name, part), recordLines, location, () => {
      if (recordError) throw recordError;
      return parseConll(recordLines, recordLocation);
    });
    if (begin === undefined) record.id = undefined;
    location = { ...location, line: location.line + length };
    begin = end = error = undefined;
    return record;
  };

  return {
    pushLine(line) {
      const isBegin = !isRow(line) && BEGIN_DOCUMENT.test(line);
      const isEnd = !isRow(line) && END_DOCUMENT.test(line);
      let record: InputRecord | undefined;
      if (isBegin && begin !== undefined && end === undefined) {
        error ??= createParseError(
          location,
          lines.length,
          'expected "#end document" before the next "#begin document"',
        );
      }
      if (end !== undefined ? isBegin || isEnd || isRow(line) : isBegin && error) {
        record = takeRecord(end ?? lines.length);
      }
      const offset = lines.push(line) - 1;
      if (isBegin) begin = offset;
      else if (isEnd) {
        end = offset + 1;
        if (begin === undefined)
          error ??= createParseError(location, offset, '"#end document" without a matching "#begin document"');
      } else if (begin === undefined && isRow(line)) {
        error ??= createParseError(location, offset, `expected "#begin document", found ${quoteExcerpt(line)}`);
      }
      return record;
    },
    endInput() {
      if (begin === undefined && !error) return undefined;
      if (end === undefined)
        error ??= createParseError(location, begin ?? 0, 'missing "#end document"; the file may be truncated');
      else lines = lines.filter((line, offset) => offset < (end ?? 0) || line.trim());
      return takeRecord(lines.length);
    },
  };
}
