import type { Document } from '@coref/core';
import { isEmptyCell } from './conll/row.js';

export const BEGIN_DOCUMENT = /^\s*#\s*begin document\b\s*(.*)$/;

/** Parses the first `#begin document` line. SemEval's has no parentheses and no part. */
export function parseTitle(lines: readonly string[]): { name: string; part: number; hasParentheses: boolean } {
  const title = BEGIN_DOCUMENT.exec(lines.find((line) => BEGIN_DOCUMENT.test(line)) ?? '')?.[1].trim() ?? '';
  const match = /^\((.*)\);?\s*(?:part\s+(\d+))?$/.exec(title);
  return { name: match?.[1] ?? title, part: Number(match?.[2] ?? 0), hasParentheses: match !== null };
}

/** Replaces the spaces of a document name that starts `line`, as INCEpTION writes it, so that the name is one cell. */
export function joinNameCell(line: string, name: string): string {
  const startsWithName = name.includes(' ') && line.startsWith(name) && /\s/.test(line.charAt(name.length));
  return startsWithName ? name.replaceAll(' ', '_') + line.slice(name.length) : line;
}

/** The comment that stores `Document.partlyAnnotated` in the column formats. */
export const PARTLY_ANNOTATED_COMMENT = '# partly_annotated = yes';

/** Part 0 of a CoNLL-2012 document has no suffix, so that single-part corpora keep their ids. */
export function formatPartId(name: string, part: number): string {
  return part === 0 ? name : `${name}_part${part}`;
}

/** Returns the speaker, or undefined if `cell` is empty or a placeholder. */
export function parseSpeaker(cell: string | undefined): string | undefined {
  return cell === undefined || isEmptyCell(cell) ? undefined : cell;
}

/** The inverse of `formatPartId`. e2e-coref's keys end in the bare part number. */
export function parsePartId({ id, source }: Document): { name: string; part: number } {
  const [, name = id, part = 0] =
    (source?.format === 'e2e' && /^(.+)_(\d{1,3})$/.exec(id)) || /^(.+)_part([1-9]\d{0,8})$/.exec(id) || [];
  return { name, part: Number(part) };
}

/** Replaces tabs and line breaks with spaces, so that `text` is one tab-separated cell. */
export function toSingleLine(text: string): string {
  return text.replace(/[\t-\r\u2028\u2029]+/g, ' ').trim();
}
