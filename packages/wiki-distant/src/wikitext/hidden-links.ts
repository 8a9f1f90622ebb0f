import type { Site } from '../dump/site.js';
import { REMOVED } from './sentinels.js';
import { classifyLink } from './titles.js';

const PREFIXED_LINK = /\[\[(?! *:)([^[\]|:\n]{1,40}:[^[\]|\n]*)/g;
/** A caption's brackets, or the end of the paragraph, which terminates an unclosed link. */
const BRACKETS = /\[\[|\]\]|\n\n|\n=/g;

/** Removes file links with their captions, category links and interlanguage links. */
export function removeHiddenLinks(wikitext: string, site: Site): string {
  let output = '';
  let offset = 0;
  PREFIXED_LINK.lastIndex = 0;
  for (let match; (match = PREFIXED_LINK.exec(wikitext));) {
    const kind = classifyLink(match[1], site);
    const hasLabel = wikitext[PREFIXED_LINK.lastIndex] === '|';
    if (kind !== 'hidden' && (kind !== 'interlanguage' || hasLabel)) continue;
    output += wikitext.slice(offset, match.index) + REMOVED;
    PREFIXED_LINK.lastIndex = offset = findLinkEnd(wikitext, PREFIXED_LINK.lastIndex);
  }
  return output + wikitext.slice(offset);
}

function findLinkEnd(wikitext: string, offset: number): number {
  BRACKETS.lastIndex = offset;
  for (let depth = 1, match; (match = BRACKETS.exec(wikitext));) {
    if (match[0][0] === '\n') return match.index;
    depth += match[0] === '[[' ? 1 : -1;
    // A caption can end in an external link's bracket.
    if (depth === 0) return BRACKETS.lastIndex + (wikitext[BRACKETS.lastIndex] === ']' ? 1 : 0);
  }
  return wikitext.length;
}
