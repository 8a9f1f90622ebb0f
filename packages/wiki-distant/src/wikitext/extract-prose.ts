import type { CharSpan } from '@coref/core';
import type { Site } from '../dump/site.js';
import { splitIntoBlocks, type TextBlock } from './blocks.js';
import { dropSentencesWithUnknowns, shiftSpan, PADDED_UNKNOWN } from './unknown-markup.js';
import { removeHiddenLinks } from './hidden-links.js';
import { renderInline } from './inline.js';
import { BOLD, LINK_END, LINK_START, removeSentinels } from './sentinels.js';
import { preprocessWikitext } from './preprocess.js';
import type { Anchor, Prose } from './types.js';

const PARAGRAPH_BREAK = '\n\n';
const SPAN_SENTINEL = new RegExp(`[${LINK_START}${LINK_END}${BOLD}]`, 'g');
const HAS_WORD = /[\p{L}\p{N}]/u;
const VISIBLE = /[^\s\p{Cf}]/u;
const ENDS_SENTENCE = /[\p{Sentence_Terminal}] ?["”»)」]?$/u;
/** Italic titles, years in brackets and links to other sites mark a list item as a citation. */
const CITATION = /''|\[http|ISBN|\(\d{4}\)|[『“"]/;
const LOWER_CASE_START = new RegExp(`^[\\s${LINK_START}]*(?:[,;]|\\p{Ll}+(?!\\p{L}))`, 'u');
const CASELESS_START = new RegExp(`^[\\s${LINK_START}]*[\\p{Lo}\\p{N}]`, 'u');
const MIN_ITEM_LENGTH = 40;

/** Extracts an article's paragraphs and the list items that are sentences, in linear time. */
export function extractProse(wikitext: string, site: Site): Prose {
  const blocks = splitIntoBlocks(removeHiddenLinks(preprocessWikitext(removeSentinels(wikitext), site.lang), site));
  const prose = renderBlocks(blocks, site, false);
  return prose.text ? prose : renderBlocks(blocks, site, true);
}

function renderBlocks(blocks: readonly TextBlock[], site: Site, keepAllListItems: boolean): Prose {
  const prose: Prose = { text: '', anchors: [], leadNames: [], droppedSentences: 0 };
  let isInLead = true;
  let isSentenceOpen = false;
  for (const { wikitext, isListItem, followsUnknown, precedesUnknown } of blocks) {
    const requiresSentence = isListItem && !keepAllListItems;
    if (requiresSentence && (wikitext.length < MIN_ITEM_LENGTH || CITATION.test(wikitext))) continue;
    const titles: string[] = [];
    let rendered = renderInline(wikitext, site, titles, isInLead && !isListItem);
    if (rendered === undefined || !HAS_WORD.test(rendered)) continue;
    // A sentence can continue across a template or formula that has a line of its own.
    if (
      !isListItem &&
      followsUnknown &&
      (LOWER_CASE_START.test(rendered) || (isSentenceOpen && CASELESS_START.test(rendered)))
    ) {
      rendered = `${PADDED_UNKNOWN} ${rendered}`;
    }
    isSentenceOpen =
      !isListItem && precedesUnknown === true && !endsSentence(rendered.replace(SPAN_SENTINEL, '').trimEnd());
    const parsed = convertSentinelsToOffsets(isSentenceOpen ? `${rendered} ${PADDED_UNKNOWN}` : rendered, titles);
    if (requiresSentence && (parsed.text.length < MIN_ITEM_LENGTH || !endsSentence(parsed.text))) continue;
    const { text, anchors, leadNames, droppedSentences } = dropSentencesWithUnknowns(parsed, site.lang);
    prose.droppedSentences += droppedSentences;
    if (!text) continue;
    if (prose.text) prose.text += PARAGRAPH_BREAK;
    for (const anchor of anchors) prose.anchors.push(shiftSpan(anchor, prose.text.length));
    for (const name of leadNames) prose.leadNames.push(shiftSpan(name, prose.text.length));
    prose.text += text;
    isInLead &&= isListItem;
  }
  return prose;
}

function endsSentence(text: string): boolean {
  return ENDS_SENTENCE.test(text.slice(-3));
}

/** Converts a block's sentinels to offsets, and collapses runs of spaces. */
function convertSentinelsToOffsets(rendered: string, titles: readonly string[]): Prose {
  const anchors: Anchor[] = [];
  const leadNames: CharSpan[] = [];
  let text = '';
  /** A space is deferred until the next word, so that it is outside the anchors on both sides. */
  let hasPendingSpace = false;
  let offset = 0;
  let linkCount = 0;
  // The start offset of the open link or bold span: `PENDING` before its first word, and undefined if none is open.
  const PENDING = -1;
  let linkStart: number | undefined;
  let boldStart: number | undefined;
  const normalized = rendered.includes('  ') ? rendered.replace(/ {2,}/g, ' ') : rendered;
  SPAN_SENTINEL.lastIndex = 0;
  for (;;) {
    const sentinelOffset = SPAN_SENTINEL.test(normalized) ? SPAN_SENTINEL.lastIndex - 1 : normalized.length;
    const segment = normalized.slice(offset, sentinelOffset);
    const words = segment.trim();
    hasPendingSpace ||= segment !== '' && segment[0] !== words[0];
    if (words) {
      if (hasPendingSpace && text) text += ' ';
      if (linkStart === PENDING && VISIBLE.test(words)) linkStart = text.length;
      if (boldStart === PENDING && VISIBLE.test(words)) boldStart = text.length;
      text += words;
      hasPendingSpace = segment[segment.length - 1] !== words[words.length - 1];
    }
    if (sentinelOffset === normalized.length) return { text, anchors, leadNames, droppedSentences: 0 };
    offset = sentinelOffset + 1;
    const end = text.length;
    if (normalized[sentinelOffset] === LINK_START) linkStart = PENDING;
    else if (normalized[sentinelOffset] === LINK_END) {
      const title = titles[linkCount++];
      if (linkStart !== undefined && linkStart !== PENDING) anchors.push({ start: linkStart, end, title });
      linkStart = undefined;
    } else {
      if (boldStart !== undefined && boldStart !== PENDING) leadNames.push({ start: boldStart, end });
      boldStart = boldStart === undefined ? PENDING : undefined;
    }
  }
}
