import type { Entity } from '../entities.js';
import { iterateBoundaries, type MentionRange } from '../mention-ranges.js';
import { escapeControlCharacters } from '../terminal/control-characters.js';
import type { TextBlock } from './text-blocks.js';
import { HUES } from './style.js';

const KIND_TITLES = { zero: 'dropped subject', attached: 'attached pronoun' };

/** Escapes text for element content and quoted attributes. All user text must pass through it. */
export function escapeHtml(text: string): string {
  return escapeControlCharacters(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The numbering and colours of one clustering. A comparison has one for each side. */
export interface SideStyle {
  /** The prefix of entity numbers. */
  prefix: string;
  /** Returns an entity's colour index. Default: the entity's index. */
  getColourIndex?: (entity: number) => number;
}

/**
 * Returns the HTML of each block. Elements must nest, so a mention that crosses another or a block boundary is split
 * into fragments. All but the first have the class `continuation`, and all but the last have `truncated`.
 */
export function renderTextBlocks(
  text: string,
  ranges: readonly MentionRange[],
  blocks: readonly TextBlock[],
  style: SideStyle,
): string[] {
  const boundaries = [...iterateBoundaries(ranges)];
  let open: { range: MentionRange; isContinuation: boolean; part: number }[] = [];
  let parts: string[] = [];
  const openFragment = (range: MentionRange, isContinuation: boolean) =>
    open.push({ range, isContinuation, part: parts.push('') - 1 });
  /** Closes the fragments at `depth` and deeper, and returns the ranges that continue. */
  const closeFragments = (depth: number, ending?: MentionRange): MentionRange[] => {
    const fragments = open.slice(depth);
    open = open.slice(0, depth);
    for (const { range, isContinuation, part } of fragments)
      parts[part] = renderOpeningTag(range, style, isContinuation, range !== ending);
    parts.push('</span>'.repeat(fragments.length));
    return fragments.map(({ range }) => range).filter((range) => range !== ending);
  };

  let next = 0;
  let carried: MentionRange[] = [];
  return blocks.map(({ start, end, direction }) => {
    parts = [];
    for (const range of carried) openFragment(range, true);
    let cursor = start;
    for (; next < boundaries.length; next++) {
      const { offset, isStart, range } = boundaries[next];
      if (end < text.length && (isStart ? offset >= end : offset > end)) break;
      parts.push(escapeHtml(text.slice(cursor, offset)));
      cursor = offset;
      if (isStart) openFragment(range, false);
      else {
        const depth = open.findLastIndex((fragment) => fragment.range === range);
        for (const crossing of closeFragments(depth, range)) openFragment(crossing, true);
      }
    }
    parts.push(escapeHtml(text.slice(cursor, end)));
    carried = closeFragments(0);
    return `<div class="text" dir="${direction}">${parts.join('')}</div>`;
  });
}

function renderOpeningTag(
  range: MentionRange,
  style: SideStyle,
  isContinuation: boolean,
  isTruncated: boolean,
): string {
  const { start, end, id, confidence, implicit, error } = range;
  const classes = [
    'mention',
    getColourClass(range.entity, style),
    isContinuation && 'continuation',
    isTruncated && 'truncated',
    start === end && (implicit?.kind ?? 'zero'),
  ].filter(Boolean);
  return (
    `<span class="${classes.join(' ')}" data-entity="${formatEntityId(range.entity, style)}"` +
    ` data-mention="${escapeHtml(id)}"` +
    (implicit ? ` title="${KIND_TITLES[implicit.kind]}"` : '') +
    (typeof confidence === 'number' ? ` data-confidence="${confidence.toFixed(2)}"` : '') +
    (error ? ` data-error="${error}">` : '>')
  );
}

/** Renders a button that focuses an entity's first mention. */
export function renderEntityButton({ index, name, ranges }: Entity, style: SideStyle): string {
  const id = formatEntityId(index, style);
  return (
    `<button class="entity ${getColourClass(index, style)}" data-entity="${id}">` +
    `<small>${id}</small> <bdi>${escapeHtml(name)}</bdi> <small>×${ranges.length}</small></button>`
  );
}

function formatEntityId(entity: number, { prefix }: SideStyle): string {
  return `${prefix}${entity + 1}`;
}

function getColourClass(entity: number, { getColourIndex }: SideStyle): string {
  return `c${(getColourIndex?.(entity) ?? entity) % HUES.length}`;
}
