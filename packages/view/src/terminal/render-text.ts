import type { Document } from '@coref/core';
import { checkDocument } from '../check-documents.js';
import { formatCount, groupByEntity, type Entity, formatLabel } from '../entities.js';
import {
  type Boundary,
  iterateBoundaries,
  formatMention,
  getSymbol,
  type MentionRange,
  createMentionRanges,
} from '../mention-ranges.js';
import { terminalSafe } from './control-characters.js';

export interface RenderTextOptions {
  /** Colour each entity with ANSI codes. Default: false. */
  colour?: boolean;
}

/** SGR codes of the standard palette, whose contrast the terminal's theme controls. */
const COLOURS = [36, 35, 32, 33, 34, 31, 96, 95, 92, 94, 91];
const MAX_LISTED_FORMS = 6;

type Colourize = (text: string, entity?: number) => string;

/**
 * Renders the text with each mention bracketed as `[John]₁`, followed by one line per entity.
 * @returns text that ends with a line feed and has no control characters from `document`
 * @throws InputError if `document` is not a document with valid mentions
 */
export function renderText(document: Document, { colour = false }: RenderTextOptions = {}): string {
  checkDocument(document, 'document');
  const colourizeText: Colourize = (text, entity) => {
    const safe = terminalSafe(text);
    if (!colour || entity === undefined) return safe;
    // The colour is reset on each line, so that `head`, `grep` and pagers preserve it.
    return safe.replace(/.+/g, `\x1b[${COLOURS[entity % COLOURS.length]}m$&\x1b[39m`);
  };
  const ranges = createMentionRanges(document);
  const width = String(document.clusters.length).length;
  const list = groupByEntity(document.text, ranges, (index) => document.clusters[index].name).map((entity) =>
    formatEntityLine(document.text, entity, width, colourizeText),
  );
  const text = insertBrackets(document.text, [...iterateBoundaries(ranges)], colourizeText).trimEnd();
  return `${text && `${text}\n\n`}${list.join('\n') || 'No entities.'}\n`;
}

function insertBrackets(text: string, boundaries: Boundary[], colourize: Colourize): string {
  const parts: string[] = [];
  const open: { range: MentionRange; part: number }[] = [];
  let cursor = 0;
  for (const { offset, isStart, range } of boundaries) {
    parts.push(colourize(text.slice(cursor, offset), open.at(-1)?.range.entity));
    cursor = offset;
    if (isStart) {
      open.push({ range, part: parts.length });
      parts.push(colourize('[', range.entity));
      continue;
    }
    const depth = open.findLastIndex((other) => other.range === range);
    if (depth < open.length - 1) {
      // Crossing brackets are ambiguous, so their opening brackets are numbered too.
      for (const { range, part } of open.slice(depth))
        parts[part] = colourize(`[${formatSubscript(range)}`, range.entity);
    }
    open.splice(depth, 1);
    parts.push(
      colourize(`${range.start === range.end ? getSymbol(range) : ''}]${formatSubscript(range)}`, range.entity),
    );
  }
  return parts.join('') + colourize(text.slice(cursor));
}

function formatSubscript({ entity }: MentionRange): string {
  return String(entity + 1).replace(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'[Number(digit)]);
}

function formatEntityLine(text: string, { index, name, ranges }: Entity, width: number, colourize: Colourize): string {
  const counts = new Map<string, number>();
  for (const range of ranges) {
    const form = formatLabel(formatMention(text, range));
    counts.set(form, (counts.get(form) ?? 0) + 1);
  }
  const forms = [...counts].map(([form, count]) => (count > 1 ? `${form} ×${count}` : form));
  if (forms.length > MAX_LISTED_FORMS) forms.splice(MAX_LISTED_FORMS, Infinity, '…');
  const heading = colourize(`${String(index + 1).padStart(width)}  ${name}`, index);
  return `${heading} (${formatCount(ranges.length, 'mention')}): ${colourize(forms.join(' | '))}`;
}
