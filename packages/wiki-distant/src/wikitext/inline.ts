import { decodeHTMLStrict } from 'entities';
import type { Site } from '../dump/site.js';
import { removeOptionalUnknowns } from './unknown-markup.js';
import { removePlaceholders } from './remove-placeholders.js';
import { renderLinks } from './links.js';
import { BOLD, UNKNOWN, REMOVED, LINK_END, LINK_START, removeSentinels } from './sentinels.js';

const BREAKING_TAGS = 'br|hr|p|div|blockquote|center|poem|[uod]l|li|d[dt]|t[rdh]|h[1-6]|caption';
const INLINE_TAGS =
  'nowiki|span|su[bp]|small|big|[biusq]|em|strong|font|code|tt|var|kbd|samp|cite|abbr|dfn|del|ins|strike|mark|bd[io]|' +
  'ruby|rb|wbr|time|data|noinclude|onlyinclude|section|templatestyles|ref|references|math|gallery|pre';
const LINK_SENTINELS = LINK_START + LINK_END;
const TAG = new RegExp(`</?(?:(${BREAKING_TAGS})|${INLINE_TAGS})(?=[\\s/>])[^<>${LINK_SENTINELS}]*>`, 'gi');
const EXTERNAL_LINK = new RegExp(
  String.raw`\[(?:(?:https?:|ftp:|irc:)?//|mailto:|news:)[^\s[\]${LINK_SENTINELS}]*(?:\s([^[\]]*))?\]`,
  'gi',
);
const QUOTES = /'{2,}/g;
const BEHAVIOR_SWITCH = /__[\p{Lu}\p{Lo}][\p{Lu}\p{Lo}_]{0,40}__/gu;
/** Chinese wikis list a term's regional forms; the first is kept. */
const VARIANTS = new RegExp(
  String.raw`-\{(?:[A-Z]\|)?(?: ?zh[a-z-]{0,6}:([^{};${LINK_SENTINELS}]*)(?:;[^{}${LINK_SENTINELS}]*)?|([^{}]*))\}-`,
  'g',
);
const RESIDUAL_MARKUP = /\{\{|\}\}|\[\[|\]\]|\{\||\|\}|\|\||<\/[a-z]|<ref|-->|\[https?:|\| ?\w{1,30} ?=|="/;
const ENTITY = /&#?\w{1,32};/g;
/** Unusual spaces, invisible formatting, and the control characters that are not sentinels. */
// eslint-disable-next-line no-control-regex -- the pattern must match control characters
const SPECIAL_CHARACTER = /[\0\x06-\x1f\x7f-\xa0\xad\u2000-\u200b\u200e\u200f\u2028-\u202f\u2060\ufeff]/g;
const SPACE = /[^\S\ufeff]/;
/** In Chinese and Japanese a line break is not a space. */
const UNSPACED_BREAK = /(?<=[\u3001-\u9fff\uff00-\uffef])\n/g;

/** Renders a block as plain text with sentinels around links and bold text. Returns undefined for malformed markup. */
export function renderInline(wikitext: string, site: Site, titles: string[], markBold: boolean): string | undefined {
  let text = renderLinks(wikitext, site, titles);
  if (text.includes('[')) text = text.replace(EXTERNAL_LINK, (_, label?: string) => label?.trim() || REMOVED);
  if (text.includes("''")) text = renderQuotes(text, markBold ? BOLD : '');
  if (text.includes('<')) text = text.replace(TAG, (_, breaking?: string) => (breaking ? ' ' : ''));
  if (text.includes('__')) text = text.replace(BEHAVIOR_SWITCH, REMOVED);
  if (text.includes('-{')) text = text.replace(VARIANTS, '$1$2');
  if (RESIDUAL_MARKUP.test(text)) return undefined;
  if (text.includes('&')) text = text.replace(ENTITY, (entity) => removeSentinels(decodeHTMLStrict(entity)));
  if (text.includes('\n')) text = text.replace(UNSPACED_BREAK, '');
  text = text.replace(SPECIAL_CHARACTER, (character) => (SPACE.test(character) ? ' ' : ''));
  if (text.includes(UNKNOWN)) text = removeOptionalUnknowns(text);
  if (text.includes(REMOVED)) text = removePlaceholders(text);
  return text;
}

/** Two apostrophes toggle italics and three bold. In ''Iliad'''s and l'''Iliade'' the unmatched one is literal. */
function renderQuotes(text: string, bold: string): string {
  const runs = text.match(QUOTES) ?? [];
  const italicCount = runs.filter(({ length }) => length === 2 || length >= 5).length;
  const boldCount = runs.filter(({ length }) => length >= 3).length;
  let apostropheOffset = -1;
  if (italicCount % 2 === 1 && boldCount % 2 === 1) {
    apostropheOffset = text.search(/(?<=(?:^|\s)[^\s'])'''(?!')/);
    if (apostropheOffset < 0) apostropheOffset = text.search(/(?<=[^\s'])'''(?!')/);
  }
  return text.replace(QUOTES, ({ length }, offset: number) => {
    if (length === 2) return '';
    if (offset === apostropheOffset) return "'";
    return length === 4 || length > 5 ? `'${bold}` : bold;
  });
}
