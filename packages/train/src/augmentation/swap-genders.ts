/** Counterfactual data augmentation for English. */
import type { Document, Random } from '@coref/core';
import { findNameGenders } from './first-names.js';
import type { FirstNames } from './first-names.js';
import { counterparts, nonNominalWords, titleCounterparts } from './gendered-words.js';

/**
 * Returns the text of each word of `document`, with gendered pronouns, titles and nouns replaced by their counterparts,
 * and each first name by one of the other gender from `firstNames`. If `firstNames` has too few, no word is replaced.
 */
export function swapGenders(document: Document, firstNames: FirstNames, random: Random): string[] {
  const replacementNames = drawReplacementNames(document, firstNames, random);
  return document.words.map(({ text }, index) => {
    if (!replacementNames) return text;
    const counterpart = findCounterpart(document, index);
    return replacementNames.get(text) ?? (counterpart === undefined ? text : matchCase(counterpart, text));
  });
}

/** Maps the document's first names to distinct names that it does not otherwise have, if there are enough. */
function drawReplacementNames(
  document: Document,
  firstNames: FirstNames,
  random: Random,
): Map<string, string> | undefined {
  const genders = findNameGenders(document, firstNames);
  const keptWords = new Set(document.words.map(({ text }) => text).filter((text) => !genders.has(text)));
  const [female, male] = [firstNames.female, firstNames.male].map((names) =>
    random.toShuffled([...names].filter((name) => !keptWords.has(name))),
  );
  const replacements = new Map<string, string>();
  for (const [name, gender] of genders) {
    const replacement = (gender === 'male' ? female : male).pop();
    if (replacement === undefined) return undefined;
    replacements.set(name, replacement);
  }
  return replacements;
}

function findCounterpart(document: Document, index: number): string | undefined {
  const { text } = document.words[index];
  const word = text.toLowerCase();
  const nextText = document.words.at(index + 1)?.text ?? '';
  if (word === 'her') return isDeterminer(document, index) ? 'his' : 'him';
  if (word === 'his') return isDeterminer(document, index) ? 'her' : 'hers';
  // These are abbreviations, such as of milliseconds, unless they are capitalized like a title.
  if (/^(mr|ms)$/.test(word) && !/^M[rs]$/.test(text)) return undefined;
  const isTitle = /^\p{Lu}/u.test(text) && /^\p{Lu}/u.test(nextText);
  return (isTitle ? titleCounterparts.get(word) : undefined) ?? counterparts.get(word);
}

/** Whether "her" or "his" at `index` is followed by the noun phrase that it possesses. */
function isDeterminer({ words, clusters }: Document, index: number): boolean {
  const [word, next = '', afterNext = ''] = words.slice(index, index + 3).map(({ text }) => text.toLowerCase());
  if (/^(or|and|\/)$/.test(next) && /^(his|her)$/.test(afterNext) && afterNext !== word) return true;
  const startsLongerMention = clusters.some(({ mentions }) =>
    mentions.some(({ start, end }) => start === index && end > index + 1),
  );
  if (startsLongerMention && !/^(and|or|,|who|all)$/.test(next)) return true;
  if (!/^[\p{L}\p{N}]/u.test(next)) return false;
  if (afterNext === '-') return true;
  if (nonNominalWords.has(next)) return false;
  if (word === 'his') return true;
  // An adverb or particle that ends the clause follows an object: "he thanked her warmly."
  const isAdverbial = /^(\w{3,}(?<!fami)ly|back|more|much)$/.test(next);
  return !(isAdverbial && (!/^\p{L}/u.test(afterNext) || nonNominalWords.has(afterNext)));
}

function matchCase(replacement: string, original: string): string {
  if (original === original.toUpperCase()) return replacement.toUpperCase();
  return /^\p{Lu}/u.test(original) ? replacement[0].toUpperCase() + replacement.slice(1) : replacement;
}
