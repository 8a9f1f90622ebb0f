import { createWordSet, isFunctionWord } from '@coref/core/internal';
import type { LanguageRules, Name, RuleContext, Substitutions } from './types.js';
import { createWordPattern, isWord, setArticle } from './word-patterns.js';

const PERSONAL_PRONOUNS = createWordSet('hij zij ze hem hen');
const NUMERAL = createWordPattern('twee drie vier vijf zes zeven acht negen tien \\d[\\d.]*');
const POSSESSIVES = createWordSet("zijn z'n haar hun");
/** Words outside the lexicon that start no noun phrase, so that "haar" or "hun" before them is an object. */
const AFTER_OBJECT =
  createWordSet(`niet nooit ook nog al weer toen nu dan toch wel even mee toe af weg terug heen gisteren
  vandaag morgen altijd vaak eens zo omdat terwijl hoe waarom iets niets alles is was had heeft zou zal kon kan wil wilde
  moest moet werd`);
/** Adverbs, infinitives and participles, which follow both an object and a possessive. */
const AFTER_EITHER = createWordPattern(
  'heel zeer veel meer goed lang eerst later alleen \\w+en \\w*ge\\w{3,}[dt] ["“‘\'«$€£]',
);

/** Classifies "haar" or "hun" as an object or a possessive, or returns undefined if it may be either. */
function classifyAmbiguousPronoun({ analyzer, index }: RuleContext): 'object' | 'possessive' | undefined {
  const lexicon = analyzer.getLexicon(index);
  const [previous, , next, afterNext] = analyzer.getWords({ start: index - 1, end: index + 3 });
  if (lexicon.conjunctions.has(next)) return lexicon.pronouns.has(afterNext) ? undefined : 'object';
  if (analyzer.getMentionEnd(index) > index + 1) return 'possessive';
  if (AFTER_EITHER.test(next)) return undefined;
  if (!isWord(next) || isFunctionWord(next, lexicon) || AFTER_OBJECT.has(next)) return 'object';
  // A clause-final verb, as in "dat hij haar zag", is indistinguishable from the noun in "haar huis".
  const isPossessive = analyzer.isSentenceInitial(index) || (lexicon.prepositions.has(previous) && isWord(afterNext));
  return isPossessive ? 'possessive' : undefined;
}

/** Returns "Jans", "Anna's" or "Kees'". */
function toGenitive(name: string): string {
  if (/(?:[sxz]|sch?|ce)$/i.test(name)) return `${name}'`;
  return /(?:[aiouy]|\p{Lu}|\d|\.)$/u.test(name) ? `${name}'s` : `${name}s`;
}

function substitutePronoun(context: RuleContext): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const pronoun = analyzer.getWord(index);
  if (/^(?:zelf|allen|allemaal|beiden|allebei)$/.test(analyzer.getWord(index + 1))) return undefined;
  if (PERSONAL_PRONOUNS.has(pronoun)) return [[index, name.text]];
  const role = pronoun.startsWith('z') ? 'possessive' : classifyAmbiguousPronoun(context);
  if (role === 'object') return [[index, name.text]];
  return role && name.isBareName && pronoun !== 'hun' ? [[index, toGenitive(name.text)]] : undefined;
}

function toDefinite(name: Name): Name | undefined {
  const [first, second] = name.coreWords;
  // The singular article depends on the noun's gender, which is unknown.
  if (first === 'een' || first === "'n") return undefined;
  return NUMERAL.test(first) && second && !name.isBareName ? setArticle(name, 'de', false) : name;
}

export const dutchRules: LanguageRules = {
  isTarget(analyzer, { start, kind }) {
    const word = analyzer.getWord(start);
    return !kind && (PERSONAL_PRONOUNS.has(word) || POSSESSIVES.has(word));
  },
  toDefinite,
  substitute: substitutePronoun,
};
