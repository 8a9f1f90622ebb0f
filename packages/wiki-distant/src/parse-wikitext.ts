import type { Document } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { createPackedDocument, findMentions } from './corpus/link-articles.js';
import { unpackDocument } from './corpus/serialization.js';
import { createDefaultSite } from './dump/site.js';
import { extractProse } from './wikitext/extract-prose.js';
import { normalizeTitle } from './wikitext/titles.js';

export interface WikitextOptions {
  /**
   * The page title, which is the document's id and names the cluster of the first paragraph's bold names. Default:
   * `Untitled`.
   */
  title?: string;
  /** The wiki's language code, for templates and tokenization. Default: none, which uses the language-neutral rules. */
  lang?: string;
  /**
   * Also marks the bold names in the first paragraph, and later unambiguous string matches of a mention. Default:
   * false.
   */
  enrich?: boolean;
}

/**
 * Converts the wikitext of one page to a document. Without a dump, redirects are not followed and only common namespace
 * names are recognized.
 * @throws InputError if `wikitext` is not a string or `title` is empty.
 */
export function parseWikitext(
  wikitext: string,
  { title = 'Untitled', lang, enrich = false }: WikitextOptions = {},
): Document {
  validateArgument('wikitext', wikitext, typeof wikitext === 'string', 'a string');
  const site = createDefaultSite(lang);
  const normalizedTitle = typeof title === 'string' ? normalizeTitle(title, site) : '';
  validateArgument('title', title, normalizedTitle !== '', 'a page title');
  const article = { title: normalizedTitle, ...extractProse(wikitext.replace(/\r\n?/g, '\n'), site) };
  const resolveTitle = (target: string): string => target;
  const { mentions } = findMentions(article, resolveTitle, { lang, enriched: enrich });
  return unpackDocument(createPackedDocument(article, mentions, { lang, onlyMentionWords: false }));
}
