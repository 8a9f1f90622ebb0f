import type { CharSpan } from '@coref/core';
import { findFirstIndex, findLastItem } from '@coref/core/internal';
import { Autolink, parser, Table } from '@lezer/markdown';

/** A table row or a list item. */
export interface Item extends CharSpan {
  isRow: boolean;
  parent?: Item;
}

// Emphasis affects no protected range, and its parser is quadratic in unmatched delimiters.
const markdownParser = parser.configure([Table, Autolink, { remove: ['Emphasis'] }]);

const VERBATIM_NODES = new Set([
  'FencedCode',
  'CodeBlock',
  'URL',
  'Autolink',
  'LinkReference',
  'LinkLabel',
  'LinkTitle',
  'HTMLTag',
  'HTMLBlock',
  'Comment',
  'CommentBlock',
  'ProcessingInstruction',
  'ProcessingInstructionBlock',
]);
const EXCESS_NESTING = /^((?:[ \t]{0,4}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){16}[ \t]*)[>*+\d-]/gm;
const BLOCK_START_OR_BRACKET = /\n[ \t\r]{0,80}\n|\n {0,3}[-*+] (?=\S)|[[<]/g;
const MAX_BRACKETS_PER_BLOCK = 200;
const FRONT_MATTER = /^---\r?\n[\w-]+:[^]*?\n---(?=\r?\n|$)/;
const SOURCE_CODE = /=>|[!=]==?\s|[\w\]] [-+:]?= ["'[{\w]+[^ ]*$|\)\s?[{;]\s*$|\{\s*$|^\s*(?:\$ |>>> |\/\/ )/;
const PLAIN_BULLET = /^\s*(?:[•◦▪‣●○■–]|\(?[a-z]\)|\(\d+\))\s/;
const PLAIN_ROW = /\S *\t+ *\S|\S *\|.*\|| \| /;

/**
 * Disables block markers that are nested over 16 deep, and a block's brackets beyond `MAX_BRACKETS_PER_BLOCK`. The
 * parser's time is quadratic in both. Offsets are unchanged.
 */
function limitParserWork(text: string): string {
  let bracketCount = 0;
  return text.replace(EXCESS_NESTING, '$1x').replace(BLOCK_START_OR_BRACKET, (match) => {
    bracketCount = match.length > 1 ? 0 : bracketCount + 1;
    return bracketCount > MAX_BRACKETS_PER_BLOCK ? ' ' : match;
  });
}

/** Whether an indented block is prose, such as a paragraph of a plain-text book, which Markdown would parse as code. */
function isIndentedProse(block: string): boolean {
  return !/[{}=<>_\\#$]|\w[(.[]\w/.test(block) && /^\W*\p{Lu}/u.test(block) && /\p{L}[.?!,]/u.test(block);
}

function mergeRanges(ranges: readonly CharSpan[]): CharSpan[] {
  const merged: CharSpan[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (start < end) merged.push({ start, end });
  }
  return merged;
}

function findOverlap(sortedRanges: readonly CharSpan[], { start, end }: CharSpan): CharSpan | undefined {
  const range = sortedRanges.at(findFirstIndex(sortedRanges, (candidate) => candidate.end > start));
  return range && range.start < end ? range : undefined;
}

/** The code, URLs, table rows and list items of a Markdown or plain text. All offsets are UTF-16. */
export class TextStructure {
  readonly #inlineCode: CharSpan[] = [];
  readonly #verbatim: CharSpan[];
  readonly #protected: CharSpan[];
  readonly #items: Item[] = [];

  constructor(text: string, protectedRanges: readonly CharSpan[] = []) {
    const verbatim: CharSpan[] = [{ start: 0, end: FRONT_MATTER.exec(text)?.[0].length ?? 0 }];
    markdownParser.parse(limitParserWork(text)).iterate({
      enter: ({ name, from: start, to: end }) => {
        if (name === 'InlineCode') this.#inlineCode.push({ start, end });
        else if (name === 'ListItem') this.#items.push({ start, end, isRow: false });
        else if (name === 'TableRow' || name === 'TableHeader') this.#items.push({ start, end, isRow: true });
        else if (VERBATIM_NODES.has(name) && !(name === 'CodeBlock' && isIndentedProse(text.slice(start, end))))
          verbatim.push({ start, end });
      },
    });
    for (const { 0: line, index: start } of text.matchAll(/.+/g)) {
      const end = start + line.length;
      // The patterns are not linear in the line length, and rows and source lines are short.
      if (line.length > 1000) continue;
      if (SOURCE_CODE.test(line.replace(/`[^`]*`/g, ''))) verbatim.push({ start, end });
      else if (PLAIN_BULLET.test(line)) this.#items.push({ start, end, isRow: false });
      else if (PLAIN_ROW.test(line.replace(/^\s*(?:\S+:|[-*+]|\d+[.)])\t/, '')))
        this.#items.push({ start, end, isRow: true });
    }
    this.#verbatim = mergeRanges(verbatim);
    this.#protected = mergeRanges([...verbatim, ...this.#inlineCode, ...protectedRanges]);
    this.#items.sort((a, b) => a.start - b.start || b.end - a.end);
    this.#items.forEach((item, index) => (item.parent = this.#findEnclosingItem(this.#items[index - 1], item.start)));
  }

  /** Whether `range` overlaps text that must not be edited. */
  isProtected(range: CharSpan): boolean {
    return findOverlap(this.#protected, range) !== undefined;
  }

  /** Whether `range` overlaps a code block, a URL or markup. */
  isVerbatim(range: CharSpan): boolean {
    return findOverlap(this.#verbatim, range) !== undefined;
  }

  /** Extends `range` so that it splits no inline code span. */
  expandToInlineCode({ start, end }: CharSpan): CharSpan {
    return {
      start: findOverlap(this.#inlineCode, { start, end: start + 1 })?.start ?? start,
      end: findOverlap(this.#inlineCode, { start: end - 1, end })?.end ?? end,
    };
  }

  /** Returns the innermost table row or list item at `offset`. */
  findItem(offset: number): Item | undefined {
    return this.#findEnclosingItem(
      findLastItem(this.#items, ({ start }) => start <= offset),
      offset,
    );
  }

  #findEnclosingItem(candidate: Item | undefined, offset: number): Item | undefined {
    let item = candidate;
    while (item && item.end <= offset) item = item.parent;
    return item;
  }
}
