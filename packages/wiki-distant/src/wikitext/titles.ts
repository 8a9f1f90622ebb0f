import { unescape } from 'node:querystring';
import { decodeHTMLStrict } from 'entities';
import { CATEGORY_NAMESPACE, FILE_NAMESPACE, type Site } from '../dump/site.js';

/** `hidden` links render no text: files and categories. `other` links render text but do not target an article. */
export type LinkKind = 'article' | 'hidden' | 'interlanguage' | 'other';

const SISTER_PROJECTS = new Set(
  `w wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v wikiversity voy wikivoyage c commons d wikidata
   m meta mw species wikispecies wmf foundation phab bugzilla doi arxiv hdl rfc iarchive imdbtitle imdbname`.split(
    /\s+/,
  ),
);
const MEDIA_FILE = /\.(?:jpe?g|png|gif|svg|tiff?|webp|og[agv]|webm|wav|mp3|midi?|djvu|pdf)\s*$/i;
const WIKI_LANGUAGE = /^(?:[a-z]{2,3}(?:-[a-z]{1,9}){0,2}|simple)$/;
const NEEDS_NORMALIZATION = /[#%&_\t\n\u00a0\u00ad\u200e\u200f\u202a-\u202e\u3000]|[\u0300-\u036f]| {2}/;

const languages = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

/** Classifies a link target by the prefix before its first colon. */
export function classifyLink(target: string, site: Site): LinkKind {
  const colonIndex = target.indexOf(':');
  if (colonIndex < 0) return 'article';
  const prefix = target.slice(0, colonIndex).replaceAll('_', ' ').trim();
  const name = prefix.toLowerCase();
  const namespace = site.namespaces.get(name);
  if (namespace === FILE_NAMESPACE || namespace === CATEGORY_NAMESPACE || prefix === 'CAT') return 'hidden';
  if (namespace !== undefined) return 'other';
  if (MEDIA_FILE.test(target)) return 'hidden';
  // "V: The Final Battle" is a title; "V:Topic" is on Wikiversity.
  if (prefix !== name && target[colonIndex + 1] === ' ') return 'article';
  if (SISTER_PROJECTS.has(name)) return 'other';
  if (!WIKI_LANGUAGE.test(name)) return 'article';
  return (name.length === 2 ? languages.of(name) : prefix === name) ? 'interlanguage' : 'article';
}

export function isArticle(target: string, site: Site): boolean {
  return classifyLink(target, site) === 'article';
}

/** Returns the canonical title, as MediaWiki stores it. It is empty for a link to a section of the same page. */
export function normalizeTitle(target: string, site: Site): string {
  let title = target;
  if (NEEDS_NORMALIZATION.test(title)) {
    title = decodeHTMLStrict(unescape(title))
      .split('#', 1)[0]
      .replace(/[\p{Bidi_Control}\u00ad]/gu, '')
      .replace(/[\s_\p{Cc}]+/gu, ' ')
      .normalize();
  }
  title = title.trim();
  const codePoint = title.codePointAt(0);
  if (!site.capitalizesTitles || codePoint === undefined || codePoint < 0x61) return title;
  const first = String.fromCodePoint(codePoint);
  const upper = first.toUpperCase();
  // ß has no single-letter upper case, and Georgian titles are not capitalized.
  return upper.length > first.length || (codePoint >= 0x10d0 && codePoint <= 0x10ff)
    ? title
    : upper + title.slice(first.length);
}
