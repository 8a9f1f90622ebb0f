import { compareSpans, toWordSpan, type Document, type Sentence, type Span, type Word } from '@coref/core';
import { createParseError, quoteExcerpt, type SourceLocation } from '../source-location.js';
import { createLinesRecord, type LineReader } from '../input/records.js';
import { MAX_RECORD_BYTES } from '../stream/split-lines.js';
import { describeUnsupported } from '../stream/unsupported-formats.js';

/** Sentence and token number, sub-token number, UTF-16 offsets, and the token. */
const ROW = /^(\d+)-\d+(\.\d+)?\t(\d+)-(\d+)\t([^\t]*)/;
/** `label->CHAIN-LINK` in a chain layer's `referenceRelation` column. */
const CHAIN_LINK = /(?<!\\)->(\d+)-(\d+)/g;
const FIRST_LAYER_COLUMN = 3;
const ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r' };

/** The index of each chain layer's `referenceRelation` column. */
function findChainColumns(lines: string[], location: SourceLocation): number[] {
  if (!lines.some((line) => line.startsWith('#FORMAT=WebAnno TSV 3'))) {
    throw createParseError(location, 0, describeUnsupported('WebAnno TSV before version 3', 'export WebAnno TSV 3'));
  }
  const columns: number[] = [];
  let nextColumn = FIRST_LAYER_COLUMN;
  for (const line of lines.filter((candidate) => /^#T_(SP|CH|RL)=/.test(candidate))) {
    const features = line.trim().split('|').slice(1);
    if (line.startsWith('#T_CH')) columns.push(nextColumn + features.indexOf('referenceRelation'));
    nextColumn += Math.max(features.length, 1);
  }
  const relation = lines.findIndex((line) => /^#T_RL=[^|]*(coref|anaph)/i.test(line));
  if (columns.length === 0 && relation >= 0) {
    throw createParseError(
      location,
      relation,
      describeUnsupported('coreference in a relation layer', 'use a chain layer'),
    );
  }
  return columns;
}

/** Splits `tokens` at `subTokenBoundaries`, and groups the words into sentences by the offsets in `starts`. */
function createDocument(
  id: string,
  text: string,
  tokens: Span[],
  subTokenBoundaries: Set<number>,
  starts: Set<number>,
): Document {
  const words: Word[] = [];
  const sentences: Sentence[] = [];
  for (const token of tokens) {
    if (starts.has(token.start)) sentences.push({ start: words.length, end: words.length });
    for (let start = token.start, end = start + 1; end <= token.end; end++) {
      if (end === token.end || subTokenBoundaries.has(end))
        words.push({ text: text.slice(start, end), start, end: (start = end) });
    }
    sentences[sentences.length - 1].end = words.length;
  }
  return { id, text, words, sentences, clusters: [] };
}

/** Parses a WebAnno TSV 3 file, as INCEpTION and WebAnno export it. Each chain of a chain layer is a cluster. */
function parseWebAnno(lines: string[], location: SourceLocation, id: string): Document {
  const chainColumns = findChainColumns(lines, location);
  const chains = new Map<string, Map<string, Span>>();
  const tokens: Span[] = [];
  const [subTokenBoundaries, sentenceStarts] = [new Set<number>(), new Set<number>()];
  let text = '';
  let lastSentence: string | undefined;
  for (const [offset, line] of lines.entries()) {
    if (!line.trim() || line.startsWith('#')) continue;
    const [, sentence, subToken, first, last, token] = ROW.exec(line) ?? [];
    const [start, end] = [Number(first), Number(last)];
    if (!(start <= end && end <= MAX_RECORD_BYTES && (subToken || (start < end && start >= text.length)))) {
      throw createParseError(
        location,
        offset,
        `expected a token number, increasing offsets and a token: ${quoteExcerpt(line)}`,
      );
    }
    if (subToken) subTokenBoundaries.add(start).add(end);
    else {
      const isFirst = sentence !== lastSentence;
      if (isFirst) sentenceStarts.add(start);
      const unescaped = token.replace(/\\(.)/g, (_, character: string) => ESCAPES[character] ?? character);
      // Only some exports escape backslashes, so the offsets determine whether to unescape.
      const form = unescaped.length === end - start ? unescaped : token;
      if (form.length !== end - start)
        throw createParseError(location, offset, `${quoteExcerpt(token)} does not match the offsets ${start}-${end}`);
      text += (isFirst ? '\n' : ' ').repeat(start - text.length) + form;
      tokens.push({ start, end });
      lastSentence = sentence;
    }
    const cells = line.split('\t');
    for (const column of start < end ? chainColumns : []) {
      for (const [, chain, link] of cells[column]?.matchAll(CHAIN_LINK) ?? []) {
        const links = chains.get(`${column}-${chain}`) ?? new Map<string, Span>();
        chains.set(`${column}-${chain}`, links.set(link, { start: links.get(link)?.start ?? start, end }));
      }
    }
  }
  const document = createDocument(id, text, tokens, subTokenBoundaries, sentenceStarts);
  const clusters = Array.from(chains.values(), (links) => ({
    mentions: Array.from(links.values(), (span) => toWordSpan(document, span)).sort(compareSpans),
  }));
  return { ...document, clusters };
}

/** A WebAnno TSV file is one document. */
export function createWebAnnoReader(id: string, location: SourceLocation): LineReader {
  const lines: string[] = [];
  return {
    pushLine: (line) => void lines.push(line),
    endInput: () => ({
      ...createLinesRecord(id, lines, location, () => parseWebAnno(lines, location, id)),
      hasDefaultId: true,
    }),
  };
}
