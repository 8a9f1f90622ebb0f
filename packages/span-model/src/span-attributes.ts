import type { Document, MentionSpan } from '@coref/core';
import { getKindId } from './cells.js';

/** String-match features, which apply to any language with word boundaries. */
export const stringKeys = ['phrase', 'lastWord', 'longWord', 'nameStart', 'nameEnd'] as const;
export const attributeNames = ['start', 'end', 'kind', 'sentence', 'speaker', 'genre', ...stringKeys] as const;
export type Attribute = (typeof attributeNames)[number];

/** Integer attributes of spans, from which the network computes pair features. 0 is a missing speaker, genre or string. */
export type Attributes = Record<Attribute, Int32Array>;

export const PHRASE_HASH_BASE = 0x9e3779b1;

/** Indexes a document's words, and returns a function that computes the attributes of any of its spans. */
export function createAttributeExtractor(
  { id, words, sentences }: Document,
  genres: readonly string[],
): (spans: readonly MentionSpan[]) => Attributes {
  const stringIds = new Map<string, number>();
  const getStringId = (text: string) => stringIds.get(text) ?? stringIds.set(text, stringIds.size + 1).size;
  const wordTypes = new Map<string, { form: number; isCapitalized: boolean }>();
  const forms = new Int32Array(words.length);
  const capitalizedIndices: number[] = [];
  for (let i = 0; i < words.length; i++) {
    const { text } = words[i];
    let type = wordTypes.get(text);
    if (!type) {
      type = { form: getStringId(text.normalize().toLowerCase()), isCapitalized: /^\p{Lu}./u.test(text) };
      wordTypes.set(text, type);
    }
    forms[i] = type.form;
    if (type.isCapitalized) capitalizedIndices.push(i);
  }
  const sentenceIndices = new Int32Array(words.length);
  sentences.forEach(({ start, end }, i) => sentenceIndices.fill(i, start, end));
  const speakers = sentences.map(({ speaker }) => (speaker === undefined ? 0 : getStringId(speaker)));

  // A capitalized word is a name unless it is capitalized only at the start of a sentence.
  const names = new Set<number>();
  for (const i of capitalizedIndices)
    if (i > sentences[sentenceIndices[i]].start && /[\p{L}\p{N},]$/u.test(words[i - 1].text)) names.add(forms[i]);
  const isName = new Uint8Array(words.length);
  for (const i of capitalizedIndices) isName[i] = Number(names.has(forms[i]));

  return (spans) => {
    const result = Object.fromEntries(attributeNames.map((name) => [name, new Int32Array(spans.length)])) as Attributes;
    result.genre.fill(getGenreIndex(id, genres));
    spans.forEach(({ start, end, kind }, i) => {
      result.start[i] = start;
      result.end[i] = end;
      result.sentence[i] = sentenceIndices[start];
      result.speaker[i] = speakers[sentenceIndices[start]];
      result.kind[i] = getKindId(kind);
      // The host word's text is not that of an implicit mention.
      if (kind) return;
      result.lastWord[i] = forms[end - 1];
      let phrase = 0;
      let nameEnd = -1;
      for (let word = start; word < end; word++) {
        phrase = Math.imul(phrase, PHRASE_HASH_BASE) + forms[word];
        if (words[word].text.length > 3) result.longWord[i] ||= forms[word];
        if (isName[word] && (nameEnd < 0 || nameEnd === word - 1)) {
          result.nameStart[i] ||= forms[word];
          result.nameEnd[i] = forms[(nameEnd = word)];
        }
      }
      result.phrase[i] = phrase;
    });
    return result;
  };
}

/** Renames each key to `prefix.key`, the form of a graph's input names. */
export function prefixKeys<T>(prefix: string, values: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`${prefix}.${name}`, value]));
}

/** The 1-based index of the first of `genres` that is a prefix of `documentId`, or 0 if none is. */
export function getGenreIndex(documentId: string, genres: readonly string[]): number {
  return genres.findIndex((prefix) => documentId.startsWith(prefix)) + 1;
}
