import type { Cluster, Document } from '@coref/core';
import { counterparts, neutralTitles, pronounGenders, titleCounterparts } from './gendered-words.js';
import type { Gender } from './gendered-words.js';

export type FirstNames = Record<Gender, ReadonlySet<string>>;

/** A word of a personal name in a cluster with gendered pronouns. */
interface NameWord {
  text: string;
  gender: Gender;
  /** `first` and `last` are positions in a name of several words. `titled` is a single word after a title. */
  position: 'first' | 'last' | 'titled' | 'alone';
}

function isTitle(text: string): boolean {
  const word = text.toLowerCase();
  return counterparts.has(word) || titleCounterparts.has(word) || neutralTitles.has(word);
}

/** The gender of the cluster's pronouns, if it has any and they agree. */
function findGender({ words }: Document, { mentions }: Cluster): Gender | undefined {
  const pronouns = mentions.filter(({ start, end, kind }) => !kind && end === start + 1);
  const genders = new Set(pronouns.flatMap(({ start }) => pronounGenders.get(words[start].text.toLowerCase()) ?? []));
  return genders.size === 1 ? [...genders][0] : undefined;
}

/** Lists the name words of the mentions that are only titles and capitalized words, in clusters that have a gender. */
function listNameWords(document: Document): NameWord[] {
  return document.clusters.flatMap((cluster) => {
    const gender = findGender(document, cluster);
    if (!gender) return [];
    return cluster.mentions.flatMap(({ start, end, kind }): NameWord[] => {
      const texts = document.words.slice(start, end).map(({ text }) => text);
      if (/^['’]s?$/.test(texts.at(-1) ?? '')) texts.pop();
      const name = texts.slice(texts.findLastIndex((text, index) => index < texts.length - 1 && isTitle(text)) + 1);
      if (kind || name.length === 0 || !name.every((text) => /^\p{Lu}/u.test(text))) return [];
      if (name.length === 1) return [{ text: name[0], gender, position: texts.length > 1 ? 'titled' : 'alone' }];
      return [
        { text: name[0], gender, position: 'first' },
        { text: name[name.length - 1], gender, position: 'last' },
      ];
    });
  });
}

/** Keeps the words that are spelled like a first name, and that start a full name or are never a surname. */
function selectFirstNames(nameWords: readonly NameWord[], isCommonWord: (text: string) => boolean): NameWord[] {
  const balances = new Map<string, number>();
  for (const { text, position } of nameWords)
    balances.set(text, (balances.get(text) ?? 0) + { first: 1, last: -1, titled: -0.01, alone: 0 }[position]);
  return nameWords.filter(
    ({ text }) =>
      /^\p{Lu}\p{Ll}{2,}$/u.test(text) && !isTitle(text) && !isCommonWord(text) && (balances.get(text) as number) >= 0,
  );
}

/** Creates a test of whether a capitalized word also occurs in lower case in `documents`, as "You" or "Will" may. */
function createCommonWordTest(documents: readonly Document[]): (text: string) => boolean {
  const vocabulary = new Set<string>();
  for (const { words } of documents) for (const { text } of words) vocabulary.add(text);
  return (text) => vocabulary.has(text.toLowerCase());
}

/** Collects the first names that corefer in `documents` with the pronouns of one gender only. */
export function collectFirstNames(documents: readonly Document[]): FirstNames {
  const names = selectFirstNames(documents.flatMap(listNameWords), createCommonWordTest(documents));
  const [female, male] = (['female', 'male'] as const).map(
    (gender) => new Set(names.filter((name) => name.gender === gender).map(({ text }) => text)),
  );
  for (const name of female) if (male.delete(name)) female.delete(name);
  return { female, male };
}

/** Maps each first name in `document` to its gender: by the document's own clusters, or else by `knownNames`. */
export function findNameGenders(document: Document, knownNames: FirstNames): Map<string, Gender> {
  const nameWords = listNameWords(document);
  const linkedWords = new Set(nameWords.map(({ text }) => text));
  const genders = new Map<string, Gender>();
  for (const { text } of document.words) {
    if (linkedWords.has(text)) continue;
    for (const gender of ['female', 'male'] as const) if (knownNames[gender].has(text)) genders.set(text, gender);
  }
  const isCommonWord = createCommonWordTest([document]);
  for (const { text, gender } of selectFirstNames(nameWords, isCommonWord)) genders.set(text, gender);
  return genders;
}
