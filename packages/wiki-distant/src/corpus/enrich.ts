import { documentFromText, type Word } from '@coref/core';
import type { Anchor } from '../wikitext/types.js';
import type { Article } from './serialization.js';

const MIN_NAME_LENGTH = 2;
const MAX_NAME_LENGTH = 100;
const CAPITAL = /^\p{Lu}/u;
const LOWER_CASE = /^\p{Ll}/u;
/** Two characters of one compound: in kanji, in katakana, or with a hyphen. */
const COMPOUND = /^(?:\p{sc=Han}{2}|[\p{sc=Katakana}ー]{2}|[\p{L}\d]-|-[\p{L}\d])$/u;

/**
 * Returns an article's anchors, the bold spans of its first paragraph, and later occurrences of their texts, in offset
 * order.
 */
export function enrichAnchors(
  prose: Article,
  title: string,
  resolveTitle: (title: string) => string,
  lang?: string,
): Anchor[] {
  const { text } = prose;
  const seedAnchors = addLeadNames(prose, title);
  const names = indexAnchorsByText(text, seedAnchors, resolveTitle);
  const lengthsByInitial = new Map<string, number[]>();
  for (const name of [...names.keys()].sort((a, b) => b.length - a.length)) {
    const existing = lengthsByInitial.get(name[0]) ?? [];
    if (existing.at(-1) !== name.length) lengthsByInitial.set(name[0], [...existing, name.length]);
  }

  const { words, sentences } = documentFromText(title, text, { lang, phrases: seedAnchors });
  const repeats: Anchor[] = [];
  let anchorIndex = 0;
  for (const sentence of sentences) {
    for (let first = sentence.start; first < sentence.end; first++) {
      const { start } = words[first];
      while (anchorIndex < seedAnchors.length && seedAnchors[anchorIndex].end <= start) anchorIndex++;
      const limit = Math.min(seedAnchors[anchorIndex]?.start ?? Infinity, words[sentence.end - 1].end);
      for (const length of lengthsByInitial.get(text[start]) ?? []) {
        const end = start + length;
        const name = end <= limit && names.get(text.slice(start, end));
        if (!name) continue;
        let last = first;
        while (words[last].end < end) last++;
        if (words[last].end !== end) continue;
        // A sentence's first word is always capitalized, so it does not indicate a longer name.
        const before = first > sentence.start + 1 || words[first - 1]?.end === start ? words[first - 1] : undefined;
        const after = last + 1 < sentence.end ? words[last + 1] : undefined;
        const inLongerName = isSameName(before, words[first]) || isSameName(words[last], after);
        if (name.title && name.end <= start && !inLongerName) repeats.push({ start, end, title: name.title });
        first = last;
        break;
      }
    }
  }
  return [...seedAnchors, ...repeats].sort((a, b) => a.start - b.start);
}

function addLeadNames({ anchors, leadNames }: Article, title: string): Anchor[] {
  let anchorIndex = 0;
  const unlinkedNames = leadNames.filter(({ start, end }) => {
    while (anchorIndex < anchors.length && anchors[anchorIndex].end <= start) anchorIndex++;
    return end - start >= MIN_NAME_LENGTH && end <= (anchors[anchorIndex]?.start ?? Infinity);
  });
  return [...anchors, ...unlinkedNames.map((name) => ({ ...name, title }))].sort((a, b) => a.start - b.start);
}

/** Maps each anchor text to its first anchor. `title` is empty if the text is ambiguous. */
function indexAnchorsByText(
  text: string,
  anchors: readonly Anchor[],
  resolveTitle: (title: string) => string,
): Map<string, Anchor> {
  const names = new Map<string, Anchor>();
  for (const anchor of anchors) {
    const name = text.slice(anchor.start, anchor.end);
    if (name.length < MIN_NAME_LENGTH || name.length > MAX_NAME_LENGTH) continue;
    // The label of [[1990 election|election]] refers to that article only in its context.
    const isContextDependent =
      LOWER_CASE.test(name) && !name.toLowerCase().startsWith(anchor.title.split(' (')[0].toLowerCase());
    const existing = names.get(name);
    if (!existing) names.set(name, { ...anchor, title: isContextDependent ? '' : anchor.title });
    else if (resolveTitle(existing.title) !== resolveTitle(anchor.title)) existing.title = '';
  }
  return names;
}

/** Whether two adjacent words appear to be in one name, as in "New York". */
function isSameName(left: Word | undefined, right: Word | undefined): boolean {
  if (!left || !right) return false;
  if (left.end === right.start) return COMPOUND.test(left.text.slice(-1) + right.text[0]);
  return CAPITAL.test(left.text) && CAPITAL.test(right.text);
}
