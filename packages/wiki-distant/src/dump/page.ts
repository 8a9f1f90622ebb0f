import { isUtf8 } from 'node:buffer';
import { normalizeTitle, isArticle } from '../wikitext/titles.js';
import type { Site } from './site.js';
import { decodeUtf8, parseXml, getElementText, type XmlElement } from './xml.js';

export type Page =
  | { kind: 'article'; title: string; wikitext: string }
  /** `target` is empty if the redirect points outside the article namespace. */
  | { kind: 'redirect'; title: string; target: string }
  | { kind: 'otherNamespace' }
  | { kind: 'unreadable'; reason: string };

interface PageXml {
  page?: { title?: XmlElement; ns?: XmlElement; redirect?: XmlElement; revision?: { text?: XmlElement }[] };
}

/** Old schemas mark a redirect only in its text, with a keyword in the wiki's language. */
const REDIRECT = /^\s{0,20}[#＃]([\p{L}\p{M}_]{2,30})\s{0,20}(?::\s{0,20})?\[\[([^[\]|\n]{1,1000})/u;
const REDIRECT_KEYWORD =
  /^(?:redirect|redirection|redirecci[oó]n|doorverwijzing|weiterleitung|rinvia|تحويل|転送|重定向|重新導向)$/i;

/** Reads the XML of one page, at its last revision. */
export function readPage(bytes: Buffer, site: Site): Page {
  const createUnreadablePage = (problem: string): Page => {
    const title = /<title>([^<\p{Cc}]{1,255})</u.exec(bytes.toString())?.[1];
    return { kind: 'unreadable', reason: `${title ? `the page "${title}"` : 'a page'} ${problem}` };
  };
  if (!isUtf8(bytes)) return createUnreadablePage('is not UTF-8');
  // The XML parser is slow per character, so a tag-free <text>, which is nearly all of a page, bypasses it.
  const xml = decodeUtf8(bytes);
  const end = xml.lastIndexOf('</text>');
  const start = xml.indexOf('>', xml.indexOf('<text')) + 1;
  const hasNoTags = start > 0 && xml.indexOf('<', start) === end;
  let page: PageXml['page'];
  try {
    page = (parseXml(hasNoTags ? xml.slice(0, start) + xml.slice(end) : xml) as PageXml).page;
  } catch {
    return createUnreadablePage('is not well-formed XML');
  }
  const name = getElementText(page?.title).trim();
  if (!page || !name || !xml.endsWith('</page>')) return createUnreadablePage('is not well-formed XML');
  if (page.ns ? Number(getElementText(page.ns)) !== 0 : !isArticle(name, site)) return { kind: 'otherNamespace' };

  const title = normalizeTitle(name, site);
  const wikitext = getElementText(hasNoTags ? { '#text': xml.slice(start, end) } : page.revision?.at(-1)?.text);
  const [, keyword = '', linkTarget = ''] = REDIRECT.exec(wikitext) ?? [];
  // "#Visit [[Paris]]" is a list item. A schema without <ns> may use an unlisted keyword, conventionally in upper case.
  const hasKeyword = REDIRECT_KEYWORD.test(keyword) || (!page.ns && keyword !== '' && !/\p{Ll}/u.test(keyword));
  if (!page.redirect && !hasKeyword) return { kind: 'article', title, wikitext };
  const target = getElementText({ '#text': page.redirect?.['@title'] }) || linkTarget.replace(/^\s*:/, '');
  return { kind: 'redirect', title, target: isArticle(target, site) ? normalizeTitle(target, site) : '' };
}
