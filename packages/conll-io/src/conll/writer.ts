import { isDeepStrictEqual } from 'node:util';
import type { Document } from '@coref/core';
import { isMultiwordRow, isRow, isEmptyCell, splitRow } from './row.js';
import { findCrossingSpans, filterOvertMentions, compareOuterFirst, type Losses } from '../losses.js';
import { toSingleLine, PARTLY_ANNOTATED_COMMENT, parsePartId } from '../document-metadata.js';
import { parseConll } from './reader.js';
import { countDroppedColumns, matchesSource } from '../source-lines.js';

type Dialect = 'conll' | 'semeval';

const EMPTY_CELLS = { conll: '-', semeval: '_' };

/** Returns each word's cell: opening brackets from outer to inner, then closing brackets from inner to outer. */
function createCoreferenceCells(document: Document, losses: Losses): string[] {
  const ranges = filterOvertMentions(document, losses).clusters.flatMap(({ mentions }, id) => {
    const crossing = findCrossingSpans(mentions);
    losses.addCount('crossing', crossing.size);
    return mentions.filter((mention) => !crossing.has(mention)).map(({ start, end }) => ({ start, end, id }));
  });
  const cells = document.words.map((): string[] => []);
  for (const { start, end, id } of ranges.sort(compareOuterFirst))
    cells[start].push(end - start === 1 ? `(${id})` : `(${id}`);
  for (const { start, end, id } of ranges.reverse()) if (end - start > 1) cells[end - 1].push(`${id})`);
  return cells.map((brackets) => brackets.join('|'));
}

/** Replaces the last column of `lines` with `cells`. If `cells` is undefined, only trims trailing whitespace. */
function replaceLastColumn(lines: string[], cells: string[] | undefined, emptyCell: string): string[] {
  let word = 0;
  return lines.map((line) => {
    if (!isRow(line)) return line.trimEnd();
    const row = splitRow(line);
    const oldCell = row.cells[row.cells.length - 1];
    const cell =
      cells && !isMultiwordRow(row) ? cells[word++] || (isEmptyCell(oldCell) ? oldCell : emptyCell) : oldCell;
    return line.slice(0, row.lastCellOffset) + cell;
  });
}

function createLines(document: Document, dialect: Dialect, losses: Losses): string[] {
  const coreference = createCoreferenceCells(document, losses);
  const formatCell = (text: string): string => toSingleLine(text) || '_';
  const { name, part } = parsePartId(document);
  const title =
    dialect === 'conll' ? `(${toSingleLine(name)}); part ${String(part).padStart(3, '0')}` : toSingleLine(document.id);
  const firstCell = formatCell(name).replace(/^#| /g, '_');
  const lines = [...(document.partlyAnnotated ? [PARTLY_ANNOTATED_COMMENT] : []), `#begin document ${title}`];
  for (const { start, end, speaker } of document.sentences) {
    for (let word = start; word < end; word++) {
      const { text } = document.words[word];

      const leadingCells =
        dialect === 'conll'
          ? `${firstCell}\t${part}\t${word - start}\t${formatCell(text)}\t-\t-\t-\t-\t-\t${formatCell(speaker ?? '-')}\t*`
          : `${word - start + 1}\t${formatCell(text)}${'\t_'.repeat(14)}`;
      lines.push(`${leadingCells}\t${coreference[word] || EMPTY_CELLS[dialect]}`);
    }
    lines.push('');
  }
  return [...lines, dialect === 'conll' ? '#end document' : `#end document ${title}`];
}

/** Serializes a document as CoNLL-2012 or SemEval. If its source has that format, only the last column changes. */
export function serializeConll(document: Document, dialect: Dialect, losses: Losses): string {
  const { source } = document;
  const original = source?.format === dialect && parseConll(source.lines, { line: 1 });
  if (!original || original.id !== document.id || !matchesSource(original, document)) {
    countDroppedColumns(document, losses);
    return `${createLines(document, dialect, losses).join('\n')}\n`;
  }
  const cells = isDeepStrictEqual(original.clusters, document.clusters)
    ? undefined
    : createCoreferenceCells(document, losses);
  return `${replaceLastColumn(source.lines, cells, EMPTY_CELLS[dialect]).join('\n')}\n`;
}
