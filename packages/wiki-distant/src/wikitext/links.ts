import type { Site } from '../dump/site.js';
import { UNKNOWN, REMOVED, LINK_END, LINK_START } from './sentinels.js';
import { normalizeTitle, isArticle } from './titles.js';

const LINK = /\[\[([^[\]|\n]*)(?:\|((?:[^[\]]|\[[^[\]]*\]){0,1000}))?\]\]/g;
const INVALID_TITLE = new RegExp(`[<>{}${REMOVED}${UNKNOWN}]`);

// Each wiki defines its own link trail and link prefix letters. These patterns cover them for any language.
const ARABIC = String.raw`\u0621-\u064a\u0610-\u061a\u064b-\u065f\u0670-\u06d3\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed`;
const NO_TRAIL = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}`;
const TRAIL = new RegExp(String.raw`[[\p{Ll}\p{Lo}\p{M}\u0640]--[[${NO_TRAIL}]--\p{Mn}]]{1,100}`, 'vy');
// eslint-disable-next-line no-misleading-character-class -- vowel signs are matched one by one
const PREFIX_LETTER = new RegExp(`[${ARABIC}]`);
const LATIN_LETTER = /[a-zA-Z]/;

/**
 * Replaces links with their text. A link to an article is wrapped in LINK_START and LINK_END together with its prefix
 * and trail, and its title is appended to `titles`.
 */
export function renderLinks(wikitext: string, site: Site, titles: string[]): string {
  let output = '';
  let offset = 0;
  LINK.lastIndex = 0;
  for (let match; (match = LINK.exec(wikitext)); LINK.lastIndex = offset) {
    const rawTarget = match[1].trim();
    const target = rawTarget[0] === ':' ? rawTarget.slice(1) : rawTarget;
    const label = match[2] || target;
    const title = isArticle(target, site) && !INVALID_TITLE.test(target) ? normalizeTitle(target, site) : '';
    let start = match.index;
    while (start > offset && isLinkPrefix(wikitext[start - 1], site)) start--;
    const end = findTrailEnd(wikitext, LINK.lastIndex, site);
    const linkText = wikitext.slice(start, match.index) + label + wikitext.slice(LINK.lastIndex, end);
    output += wikitext.slice(offset, start) + (title ? LINK_START + linkText + LINK_END : linkText);
    if (title) titles.push(title);
    offset = end;
  }
  return output + wikitext.slice(offset);
}

function isLinkPrefix(character: string, site: Site): boolean {
  return character > 'z' ? PREFIX_LETTER.test(character) : site.lang === 'ar' && LATIN_LETTER.test(character);
}

function findTrailEnd(wikitext: string, offset: number, site: Site): number {
  if (wikitext.charCodeAt(offset) < 0x61 || site.lang?.startsWith('zh')) return offset;
  TRAIL.lastIndex = offset;
  return TRAIL.test(wikitext) ? TRAIL.lastIndex : offset;
}
