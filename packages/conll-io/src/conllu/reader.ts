import { getEmptyNodePosition, MAX_EMPTY_NODES } from '@coref/core/internal';
import type { Auxiliary, Document, EmptyNode, MultiwordToken, Sentence, Word } from '@coref/core';
import { appendWordOffsets, type Token } from './token-offsets.js';
import { DEFAULT_ENTITY_FIELDS, EntityParser, findEntityColumns } from './entity-parser.js';
import { PARTLY_ANNOTATED_COMMENT, parseSpeaker } from '../document-metadata.js';
import { createParseError, createDefaultId, quoteExcerpt, type SourceLocation } from '../source-location.js';
import { createLinesRecord, type InputRecord, type LineReader } from '../input/records.js';

export const NEWDOC = /^#\s*newdoc(?:\s+id\s*=\s*(.*)|\s*)$/;
export const GLOBAL_ENTITY = /^#\s*global\.Entity\s*=\s*(\S+)/;
const SENTENCE_COMMENT = /^#\s*(text|speaker|newpar)(?:\s*=\s*(.*)|\s+id\b.*)?$/;

/** Captures ID, FORM, HEAD, an `aux` or `cop` DEPREL, and MISC. The other columns are not sliced, for speed. */
const ROW =
  /^([^\t]*)\t([^\t]*)\t[^\t]*\t[^\t]*\t[^\t]*\t[^\t]*\t([^\t]*)\t(?:(aux|cop)(?::[^\t]*)?|[^\t]*)\t[^\t]*\t([^\t]*)$/;

function getEntityAttribute(misc: string): string | undefined {
  const attributeStart = misc.startsWith('Entity=') ? 0 : misc.indexOf('|Entity=') + 1 || -1;
  if (attributeStart < 0) return undefined;
  const end = misc.indexOf('|', attributeStart);
  return misc.slice(attributeStart + 'Entity='.length, end < 0 ? undefined : end);
}

function parseDependencies(cell: string): EmptyNode['dependencies'] {
  return [...cell.matchAll(/([\d.]+):([^|]*)/g)].map(([, parent, relation]) => ({ parent, relation }));
}

/** Parses one CorefUD document from right-trimmed lines. `fields` is the current `global.Entity` header. */
export function parseConllu(
  lines: string[],
  location: SourceLocation,
  id: string,
  fields = DEFAULT_ENTITY_FIELDS,
): Document {
  const words: Word[] = [];
  const sentences: Sentence[] = [];
  const emptyNodes: EmptyNode[] = [];
  const parents: number[] = [];
  const multiwordTokens: MultiwordToken[] = [];
  const auxiliaries: Auxiliary[] = [];
  const positions: number[] = [];
  const brackets = new EntityParser(fields, location);

  let text = '';
  let separator = '';
  let comments = new Map<string, string>();
  let tokens: Token[] = [];
  let wordCount = 0;
  let tokenEnd = 0;
  let rank = 0;

  const endSentence = (offset: number): void => {
    if (tokenEnd > wordCount)
      throw createParseError(location, offset - 1, `the sentence ends inside a multiword token`);
    if (wordCount === 0 && rank > 0) throw createParseError(location, offset - 1, 'the sentence has only empty nodes');
    if (wordCount === 0) return;
    text += comments.has('newpar') && text ? '\n\n' : separator;
    const sentence: Sentence = { start: words.length, end: words.length + wordCount };
    text += appendWordOffsets(tokens, comments.get('text'), text.length, words);
    const speaker = parseSpeaker(comments.get('speaker'));
    sentences.push(speaker ? { ...sentence, speaker } : sentence);
    separator = tokens[tokens.length - 1].spaceAfter ? ' ' : '';
    comments = new Map();
    tokens = [];
    wordCount = tokenEnd = rank = 0;
  };

  for (let offset = 0; offset < lines.length; offset++) {
    const line = lines[offset];
    if (line === '') {
      endSentence(offset);
      continue;
    }
    if (line[0] === '#') {
      const comment = SENTENCE_COMMENT.exec(line);
      if (comment) comments.set(comment[1], comment[2] ?? '');
      continue;
    }
    const cells = ROW.exec(line);
    if (!cells) {
      throw createParseError(location, offset, `expected 10 tab-separated columns, found ${line.split('\t').length}`);
    }
    const nodeId = cells[1];
    const form = cells[2];
    const misc = cells[5];
    const entity = getEntityAttribute(misc);
    const spaceAfter = !misc.includes('SpaceAfter=No');
    if (!form) throw createParseError(location, offset, 'the FORM column is empty');
    if (Number(nodeId) === wordCount + 1) {
      if (wordCount < tokenEnd) {
        tokens[tokens.length - 1].words?.push(form);
        multiwordTokens[multiwordTokens.length - 1].tags.push(line.split('\t')[3]);
      } else tokens.push({ form, spaceAfter });
      if (cells[4]) auxiliaries.push({ word: words.length + wordCount, finite: line.includes('VerbForm=Fin') });
      const parent = Number(cells[3]);
      parents.push(parent > 0 ? words.length + parent - 1 : -1);
      positions.push(words.length + wordCount++);
      rank = 0;
    } else {
      const [, word, kind, suffix] = /^(\d+)([.-])(\d+)$/.exec(nodeId) ?? [];
      if (kind === '-' && Number(word) === wordCount + 1 && Number(suffix) > wordCount && tokenEnd <= wordCount) {
        if (entity !== undefined)
          throw createParseError(location, offset, 'Entity is not allowed on a multiword token; move it to a word');
        tokens.push({ form, spaceAfter, words: [] });
        tokenEnd = Number(suffix);
        multiwordTokens.push({ start: words.length + wordCount, end: words.length + tokenEnd, text: form, tags: [] });
      } else if (kind === '.' && Number(word) === wordCount && Number(suffix) > rank) {
        rank = Number(suffix);
        if (rank > MAX_EMPTY_NODES)
          throw createParseError(location, offset, `more than ${MAX_EMPTY_NODES} empty nodes follow one word`);
        const position = getEmptyNodePosition(words.length, wordCount, rank);
        emptyNodes.push({ position, sentence: sentences.length, dependencies: parseDependencies(line.split('\t')[8]) });
        positions.push(position);
      } else {
        throw createParseError(location, offset, `expected word ID ${wordCount + 1}, found ${quoteExcerpt(nodeId)}`);
      }
    }
    if (entity !== undefined) brackets.addAttribute(entity, positions.length - 1, offset);
  }
  endSentence(lines.length);

  const document: Document = { id, text, words, sentences, clusters: brackets.getClusters(positions) };
  if (emptyNodes.length > 0) document.emptyNodes = emptyNodes;
  if (multiwordTokens.length > 0) document.multiwordTokens = multiwordTokens;
  if (auxiliaries.length > 0) document.auxiliaries = auxiliaries;
  if (parents.some((parent) => parent >= 0)) document.parents = parents;
  if (lines.includes(PARTLY_ANNOTATED_COMMENT)) document.partlyAnnotated = true;
  return { ...document, source: { format: 'conllu', lines, entityFields: fields } };
}

export function createConlluReader(start: SourceLocation): LineReader {
  let location = start;
  let lines: string[] = [];
  let lastRowEnd = 0;
  let documentCount = 0;
  let id: string | undefined;
  let fields: string | undefined;
  const takeRecord = (length: number): InputRecord | undefined => {
    if (lastRowEnd === 0 && id === undefined) return undefined;
    const rest = lines.splice(length);
    const header = lines.findIndex((line) => line[0] === '#' && GLOBAL_ENTITY.test(line));
    fields = GLOBAL_ENTITY.exec(lines[header] ?? '')?.[1] ?? fields;
    documentCount++;
    const [recordLines, recordLocation, recordFields, recordId] = [
      lines,
      location,
      fields,
      id || createDefaultId(location, documentCount),
    ];
    const record = createLinesRecord(recordId, recordLines, location, () => {
      if (recordFields && findEntityColumns(recordFields).id < 0) {
        throw createParseError(
          recordLocation,
          Math.max(header, 0),
          `global.Entity has no eid or GRP field: ${quoteExcerpt(recordFields)}`,
        );
      }
      return parseConllu(recordLines, recordLocation, recordId, recordFields);
    });
    location = { ...location, line: location.line + length };
    lines = rest;
    lastRowEnd = 0;
    return { ...record, hasDefaultId: !id };
  };
  return {
    pushLine(raw) {
      const line = raw.trimEnd();
      let record: InputRecord | undefined;
      if (line[0] === '#') {
        const newdoc = NEWDOC.exec(line);
        if (newdoc) {
          // The comments just above `# newdoc` belong to the new document.
          record = takeRecord(Math.max(lastRowEnd, lines.lastIndexOf('') + 1) || lines.length);
          id = newdoc[1] ?? '';
        }
      } else if (line !== '') lastRowEnd = lines.length + 1;
      lines.push(line);
      return record;
    },
    endInput: () => takeRecord(lines.length),
  };
}
