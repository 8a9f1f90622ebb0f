import { UNKNOWN, REMOVED } from './sentinels.js';
import { renderTemplate } from './templates/registry.js';

/** Tags whose content is not prose. */
const DROPPED_TAGS =
  'ref|references|math|chem|ce|gallery|imagemap|timeline|score|hiero|graph|mapframe|maplink|source|syntaxhighlight|' +
  'pre|inputbox|categorytree|templatedata|includeonly|indicator|rt|rp|style|script';
/** The dropped tags whose content can be part of a sentence. */
const INLINE_CONTENT_TAGS = new Set([
  'math',
  'chem',
  'ce',
  'score',
  'hiero',
  'maplink',
  'source',
  'syntaxhighlight',
  'pre',
]);
const TOKEN = new RegExp(
  String.raw`\{\{|\}\}|<!--|</?table\b[^<>]*>|<(?:${DROPPED_TAGS}|nowiki)(?=[\s/>])[^<>]*>`,
  'gi',
);
const CLOSING_TAGS = new Map(
  `${DROPPED_TAGS}|nowiki`.split('|').map((name) => [name, new RegExp(`</${name}\\s*>`, 'gi')]),
);
/** The maximum nesting depth of rendered templates, since each level rescans its content. */
const MAX_DEPTH = 16;
const TAG_NAME = /[a-z]+/i;

/** Removes comments and non-prose tags, and renders templates, in the order of MediaWiki's preprocessor. */
export function preprocessWikitext(wikitext: string, lang?: string): string {
  const segments: string[] = [];
  /** For each open template, its index in `segments` and the offset of its name. */
  const openTemplates: { segmentIndex: number; nameOffset: number }[] = [];
  const unclosedTags = new Set<string>();
  let offset = 0;
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(wikitext)); TOKEN.lastIndex = offset) {
    const token = match[0];
    segments.push(wikitext.slice(offset, match.index));
    offset = TOKEN.lastIndex;
    if (token === '{{') {
      openTemplates.push({ segmentIndex: segments.length, nameOffset: offset });
      segments.push(token);
    } else if (token === '}}') {
      const template = openTemplates.pop();
      if (!template) {
        segments.push(token);
        continue;
      }
      // A {{{parameter}}} has a third brace on each side.
      if (wikitext[template.nameOffset] === '{' && wikitext[offset] === '}') offset++;
      const getBody = (): string => segments.slice(template.segmentIndex + 1).join('');
      let text =
        openTemplates.length < MAX_DEPTH ? renderTemplate(wikitext, template.nameOffset, getBody, lang) : UNKNOWN;
      // A template that starts a line and spans several is an infobox, so text after it starts a new paragraph.
      if (text === UNKNOWN && openTemplates.length === 0 && isMultilineBlock(wikitext, template.nameOffset - 2, offset))
        text += `\n${REMOVED}`;
      segments.length = template.segmentIndex;
      segments.push(text);
    } else if (token === '<!--') {
      const end = wikitext.indexOf('-->', offset);
      offset = end < 0 ? wikitext.length : end + 3;
      // A comment on a line of its own does not end the paragraph.
      if (wikitext[match.index - 1] === '\n' && wikitext[offset] === '\n') offset++;
      else if (wikitext[match.index - 1] === ' ') segments.push(REMOVED);
    } else {
      const name = TAG_NAME.exec(token)?.[0].toLowerCase() ?? '';
      const closingTag = CLOSING_TAGS.get(name);
      if (!closingTag) {
        segments.push(token[1] === '/' ? '\n|}\n' : '\n{|\n');
        continue;
      }
      let content = '';
      if (!token.endsWith('/>') && !unclosedTags.has(name)) {
        closingTag.lastIndex = offset;
        const close = closingTag.exec(wikitext);
        if (close) [content, offset] = [wikitext.slice(offset, close.index), closingTag.lastIndex];
        else unclosedTags.add(name);
      }
      segments.push(name === 'nowiki' ? escapeMarkup(content) : INLINE_CONTENT_TAGS.has(name) ? UNKNOWN : REMOVED);
    }
  }
  segments.push(wikitext.slice(offset));
  return segments.join('');
}

function isMultilineBlock(wikitext: string, start: number, end: number): boolean {
  return (start === 0 || '\n}'.includes(wikitext[start - 1])) && wikitext.slice(start, end).includes('\n');
}

/** Escapes `text` so that later passes do not parse it. The tag is kept, since it also ends a link trail. */
function escapeMarkup(text: string): string {
  return `<nowiki/>${text.replace(/[[\]{}<>|'=_\n]/g, (character) => `&#${character.charCodeAt(0)};`)}`;
}
