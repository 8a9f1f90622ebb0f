import { InputError, isWordRange, type CharSpan, type Document, type Mention, type Span } from '@coref/core';
import { findFirstIndex, quoteText } from '@coref/core/internal';
import type { ScoreOptions } from '../options.js';
import { reportMismatch } from './pair-documents.js';

export interface ProjectedMention extends Mention {
  /** For a mention that is not a range of key words, its offsets in the key's text. */
  keyOffsets?: CharSpan;
}

/** A document's text with whitespace removed, and each word's offsets in it. */
interface CompactText {
  characters: string;
  words: Span[];
}

const removeWhitespace = (text: string): string => text.replace(/\s+/g, '');

function compactWords({ words }: Document): CompactText {
  const texts = words.map(({ text }) => removeWhitespace(text));
  let offset = 0;
  return { characters: texts.join(''), words: texts.map(({ length }) => ({ start: offset, end: (offset += length) })) };
}

/** Differs from `compactWords` for multiword tokens, as "del" is "de" and "el". */
function compactText({ text, words }: Document): CompactText {
  const compactOffsets = new Int32Array(text.length + 1);
  for (let i = 0; i < text.length; i++) compactOffsets[i + 1] = compactOffsets[i] + (/\s/.test(text[i]) ? 0 : 1);
  return {
    characters: removeWhitespace(text),
    words: words.map(({ start, end }) => ({ start: compactOffsets[start], end: compactOffsets[end] })),
  };
}

/** Projects the response's mentions onto the key's words. */
function projectMentions(key: Document, keyWords: Span[], response: Document, responseWords: Span[]): Document {
  const getRangeKey = (words: Span[], { start, end }: Span): string => `${words[start].start}-${words[end - 1].end}`;
  const wordByStart = new Map(keyWords.map(({ start }, index) => [start, index] as const).reverse());
  const wordByEnd = new Map(keyWords.map(({ end }, index) => [end, index]));
  // The words of a multiword token share offsets, so several word ranges can fit. A key mention takes precedence.
  const keyMentions = new Map<string, Span>();
  for (const { mentions } of key.clusters) {
    for (const { start, end, kind } of mentions)
      if (start < end && !kind) keyMentions.set(getRangeKey(keyWords, { start, end }), { start, end });
  }
  const unalignedMentions = new Map<string, ProjectedMention>();
  /** The index of the key's word that contains the first character of the response's word at index `word`. */
  const findKeyWord = (word: number): number => {
    let offset = responseWords[word]?.start ?? 0;
    while (offset > 0 && !wordByStart.has(offset)) offset--;
    return wordByStart.get(offset) ?? 0;
  };
  /** Converts an offset in the compact text to one in `key.text`. */
  const toKeyOffset = (offset: number, boundary: 'start' | 'end'): number => {
    const index = findFirstIndex(keyWords, ({ end }) => (boundary === 'start' ? end > offset : end >= offset));
    if (index === keyWords.length) return key.text.length;
    const { start, end } = key.words[index];
    const character = [...key.text.slice(start, end).matchAll(/\S/g)][
      offset - keyWords[index].start - Number(boundary === 'end')
    ];
    return character ? start + character.index + Number(boundary === 'end') : end;
  };
  const projectMention = (mention: Mention): Mention => {
    if (mention.kind) {
      const host = findKeyWord(mention.start);
      return { start: host, end: host + 1, kind: mention.kind };
    }
    const isContiguous = isWordRange(mention);
    const name = isContiguous ? getRangeKey(responseWords, mention) : String(mention.nodes);
    if (isContiguous) {
      const start = wordByStart.get(responseWords[mention.start].start);
      const last = wordByEnd.get(responseWords[mention.end - 1].end);
      const head = wordByStart.get(responseWords[mention.head ?? -1]?.start);
      if (start !== undefined && last !== undefined)
        return { ...(keyMentions.get(name) ?? { start, end: last + 1 }), head };
    }
    // No range of key words equals this mention. A node index outside the key makes it match nothing.
    const start = findKeyWord(mention.start);
    const keyOffsets = {
      start: toKeyOffset(responseWords[mention.start]?.start ?? Infinity, 'start'),
      end: toKeyOffset(responseWords[mention.end - 1]?.end ?? 0, 'end'),
    };
    const unaligned = unalignedMentions.get(name) ?? {
      start,
      end: start,
      nodes: [keyWords.length + unalignedMentions.size],
      keyOffsets,
    };
    unalignedMentions.set(name, unaligned);
    return unaligned;
  };
  const clusters = response.clusters.map((cluster) => ({ ...cluster, mentions: cluster.mentions.map(projectMention) }));
  return { ...key, clusters, emptyNodes: undefined, source: undefined };
}

/** Whether every word is a placeholder, as in the scorers' test files and in masked corpora. */
function isMasked({ words }: Document): boolean {
  return words.every(({ text }) => text === '_' || text === '-' || text === '[WORD]');
}

/**
 * Returns `response` with its mentions as indices into the words of `key`, which may be tokenized differently.
 * @throws InputError if the texts differ, unless `onMismatch` is set, the word counts are equal and at most half differ
 */
export function alignWords(key: Document, response: Document, options: ScoreOptions = {}): Document {
  const sameCount = key.words.length === response.words.length;
  const isDifferent = (_: unknown, index: number): boolean => key.words[index].text !== response.words[index]?.text;
  const first = key.words.findIndex(isDifferent);
  if (sameCount && (first < 0 || isMasked(key) || isMasked(response))) return response;

  const candidates = [compactText(response), compactWords(response)];
  for (const { characters, words } of [compactText(key), compactWords(key)]) {
    const same = candidates.find((candidate) => candidate.characters === characters);
    if (!same) continue;
    options.onNote?.('key and response split words differently, so mentions are matched by their characters');
    return projectMentions(key, words, response, same.words);
  }

  const index = first < 0 ? key.words.length : first;
  const [expected, received] = [key, response].map(({ words }) =>
    words[index] ? quoteText(words[index].text) : 'missing',
  );
  const difference = `in ${quoteText(key.id)}, word ${index + 1} is ${expected} in the key and ${received} in the response`;
  if (!sameCount)
    throw new InputError(`${difference}; they have ${key.words.length} and ${response.words.length} words`);
  const count = key.words.filter(isDifferent).length;
  const message = `${difference}; ${count} of ${key.words.length} words differ`;
  if (count > key.words.length / 2) throw new InputError(message);
  reportMismatch(options, message);
  return response;
}
