import { documentAround, documentFromWords } from '@coref/core';
import type { CharSpan, Document } from '@coref/core';
import { findLastItem, removeSoftHyphens } from '@coref/core/internal';
import type { ResolveOptions } from '../types.js';
import { locateMentions, prepareTextMentions, prepareWordMentions } from './given-mentions.js';
import type { PreparedMention } from './given-mentions.js';
import { locateProtectedRanges, locateProtectedWords } from './protected-ranges.js';
import { validateInput } from './validate-input.js';

/** A tokenized input. A corpus document needs only `{ document }`. */
export interface Prepared {
  document: Document;
  mentions?: PreparedMention[];
  /** UTF-16 ranges that rewriting leaves unchanged. */
  protectedRanges?: CharSpan[];
  lang?: string;
  /** Whether the caller split the words. */
  preSplit?: boolean;
  /** The index of each turn of a dialogue, and its UTF-16 offset in the text. */
  turns?: { index: number; start: number }[];
}

const TURN_SEPARATOR = '\n\n';
/**
 * Has the same length as `TURN_SEPARATOR`. A form feed always ends a sentence; a blank line in double-spaced text does
 * not.
 */
const SPLITTER_TURN_SEPARATOR = '\f\n';

/**
 * Validates and tokenizes an input.
 * @param id The document's id.
 * @throws InputError for an invalid input or mention.
 */
export function prepareDocument(input: unknown, options: ResolveOptions = {}, id = ''): Prepared {
  const checked = validateInput(input);
  const lang = checked.lang ?? options.lang;
  if ('words' in checked) {
    const document = documentFromWords(id, groupIntoSentences(checked.words));
    removeSoftHyphens(document.words);
    const mentions = prepareWordMentions(document, checked.mentions ?? []);
    const protectedRanges = locateProtectedWords(document, checked.protectedRanges ?? []);
    return { document, mentions, protectedRanges, lang, preSplit: true };
  }

  const parts = 'turns' in checked ? checked.turns : [checked];
  let offset = 0;
  const turns = parts.map(({ text }, index) => {
    const start = offset;
    offset += text.length + TURN_SEPARATOR.length;
    return { index, start };
  });
  const located = parts.flatMap(({ text, mentions }, index) =>
    locateMentions(text, mentions ?? [], turns[index].start, options.offsets),
  );
  const ranges = located.map(({ range }) => range);
  const texts = parts.map(({ text }) => text);
  const document = {
    ...documentAround(id, texts.join(SPLITTER_TURN_SEPARATOR), ranges, { lang }),
    text: texts.join(TURN_SEPARATOR),
  };
  const mentions = prepareTextMentions(document, located);
  const protectedRanges = locateProtectedRanges(document.text, checked.protectedRanges ?? [], 0, options.offsets);
  if (!('turns' in checked)) return { document, mentions, protectedRanges, lang };

  const turnRanges = checked.turns.flatMap((turn, index) =>
    locateProtectedRanges(turn.text, turn.protectedRanges ?? [], turns[index].start, options.offsets),
  );
  for (const sentence of document.sentences) {
    const turn = findLastItem(turns, ({ start }) => start <= document.words[sentence.start].start);
    sentence.speaker = checked.turns[turn?.index ?? 0].speaker;
  }
  return { document, mentions, protectedRanges: [...protectedRanges, ...turnRanges], lang, turns };
}

function groupIntoSentences(words: string[] | string[][]): string[][] {
  if (words.some(Array.isArray)) return words as string[][];
  const sentences: string[][] = [[]];
  for (const word of words as string[]) {
    sentences[sentences.length - 1].push(word);
    if (/^\p{Sentence_Terminal}+$/u.test(word)) sentences.push([]);
  }
  return sentences;
}
