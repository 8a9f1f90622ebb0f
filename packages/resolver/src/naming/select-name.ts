import { type Cluster, compareSpans, type Document, type Mention, spanText, type WordSpan } from '@coref/core';
import { isFunctionWord, isTitle } from '@coref/core/internal';
import { AUXILIARIES, isAdverb, isPastTense, MODALS, TENSE_AMBIGUOUS } from './english-verbs.js';
import { PhraseAnalyzer, PhraseType } from './phrase-analyzer.js';

const MAX_NAME_WORDS = 10;
/** The rank of a long phrase or a clause, which is preferred to a pronoun only. */
const LONG_PHRASE_RANK = (PhraseType.Pronoun + PhraseType.Description) / 2;
const PREDETERMINER = /^(?:all|both|one|other|todos|todas|ambos|ambas|otro|otra|beide)$/;
const PLURAL_PRONOUN = /^(?:they|them|their|theirs|we|us|our|ellos|ellas|hen|hun|ils|elles)$/;
const PERSONAL_PRONOUN = /^(?:he|him|his|she|her|hers|i|me|my|él|ella|hij|hem|haar)$/;
/** Titles that identify a person, and so stay in the name. */
const DISTINGUISHING_TITLE =
  /^(?:mrs|king|queen|prince|princess|emperor|empress|pope|saint|st|lord|lady|duke|duchess|rey|reina|koning|koningin)$/;

/** The head phrase of a mention, as a candidate name. */
export interface Phrase extends WordSpan {
  type: PhraseType;
  /** The phrase's text, without line breaks. */
  text: string;
  mention: Mention;
}

/**
 * Selects a cluster's name, preferring a proper name to a description and a description to a pronoun.
 * @param options.lang A language tag. By default it is detected.
 * @returns Part of one mention, on one line, or an empty string if no mention is overt.
 */
export function nameCluster(document: Document, cluster: Cluster, { lang }: { lang?: string } = {}): string {
  return selectName(new PhraseAnalyzer(document, lang), cluster)?.text ?? '';
}

export function selectName(analyzer: PhraseAnalyzer, cluster: Cluster): Phrase | undefined {
  return selectBestPhrase(analyzer, listPhrases(analyzer, cluster));
}

/** Returns the head phrase of each overt mention, in document order. */
export function listPhrases(analyzer: PhraseAnalyzer, { mentions }: Cluster): Phrase[] {
  const { document } = analyzer;
  const overtMentions = mentions.filter(({ start, end, kind }) => start < end && !kind).sort(compareSpans);
  const heads = overtMentions.map((mention) => analyzer.getHeadPhrase(mention));
  const spellings = new Set(
    heads.flatMap(({ start, end }) => document.words.slice(start, end).map(({ text }) => text)),
  );
  const isPerson = heads.some((head) => PERSONAL_PRONOUN.test(getPhraseKey(analyzer, head)));
  const namesWithEnding = isPerson ? new Set() : findNamesWithPossessiveEnding(analyzer, overtMentions, heads);
  const firstKey = heads.length > 0 ? getPhraseKey(analyzer, heads[0]) : '';
  return heads.map((head, index) => {
    let type = analyzer.classifyPhrase(head);
    if (head.end - head.start === 1 && (type !== PhraseType.Name || analyzer.isSentenceInitial(head.start))) {
      const word = analyzer.getWord(head.start);
      // Without a lexicon, a word that is shorter than the first mention and not part of it is treated as a pronoun.
      const hasLexicon = analyzer.getLexicon(head.start).pronouns.size > 0;
      if (!hasLexicon && word.length < firstKey.length && !firstKey.includes(word)) type = PhraseType.Pronoun;
      // "Water" is a common noun if the cluster also has "the water".
      else if (type === PhraseType.Name && spellings.has(word)) type = PhraseType.Description;
    }
    const start = isPerson && type === PhraseType.Name ? skipTitles(analyzer, head) : head.start;
    const span = { start, end: head.end + Number(namesWithEnding.has(getPhraseKey(analyzer, head))) };
    return { ...span, type, text: spanText(document, span).replace(/\s+/g, ' '), mention: overtMentions[index] };
  });
}

/** Selects the best name among one cluster's phrases. */
export function selectBestPhrase(analyzer: PhraseAnalyzer, phrases: readonly Phrase[]): Phrase | undefined {
  // A group is never named after one of its members.
  const groups = phrases.some((phrase) => PLURAL_PRONOUN.test(getPhraseKey(analyzer, phrase)))
    ? phrases.filter((phrase) => phrase.type !== PhraseType.Pronoun && analyzer.isCoordination(phrase))
    : [];
  const candidates = groups.length > 0 ? groups : phrases;
  const ranks = candidates.map((phrase) =>
    phrase.type === PhraseType.Pronoun || isShortNounPhrase(analyzer, phrase) ? phrase.type : LONG_PHRASE_RANK,
  );
  const topRank = ranks.reduce((a, b) => Math.max(a, b), 0);
  const best = candidates.filter((_, index) => ranks[index] === topRank);
  return topRank >= PhraseType.NameWithArticle ? selectFullName(analyzer, best) : best.at(0);
}

/** Whether a phrase is short and starts like a noun phrase, unlike "to raise taxes" or "whose plans". */
export function isShortNounPhrase(analyzer: PhraseAnalyzer, { type, start, end }: Phrase): boolean {
  const { determiners, prepositions, pronouns } = analyzer.getLexicon(start);
  const first = analyzer.getWord(start);
  const isClause =
    !determiners.has(first) && !PREDETERMINER.test(first) && (prepositions.has(first) || pronouns.has(first));
  return end - start <= MAX_NAME_WORDS && (type === PhraseType.Name || (type !== PhraseType.Pronoun && !isClause));
}

function getPhraseKey(analyzer: PhraseAnalyzer, span: WordSpan): string {
  return analyzer.getWords(span).join(' ');
}

/** Returns the index of "Ann" in "Chief Executive Ann Lee". A title stays before a single name: "Dr. Lee". */
function skipTitles(analyzer: PhraseAnalyzer, { start, end }: WordSpan): number {
  let index = start;
  for (; index < end; index++) {
    const word = analyzer.getWord(index).replace(/\.$/, '');
    if (!isTitle(word) || DISTINGUISHING_TITLE.test(word)) break;
  }
  return end - index >= 2 && analyzer.isCapitalized(index) && analyzer.isCapitalized(index + 1) ? index : start;
}

/** Returns the keys of the names whose "'s" is part of the name, as in "McDonald's", and does not mark a genitive. */
function findNamesWithPossessiveEnding(analyzer: PhraseAnalyzer, mentions: Mention[], heads: WordSpan[]): Set<string> {
  const keys = heads.map((head) => getPhraseKey(analyzer, head));
  const result = new Set<string>();
  const bareKeys = new Set(keys.filter((_, index) => analyzer.getWord(heads[index].end) !== "'s"));
  heads.forEach((head, index) => {
    if (bareKeys.has(keys[index]) || analyzer.classifyPhrase(head) !== PhraseType.Name) return;
    // A longer mention shows that a possessed noun follows.
    if (analyzer.getMentionEnd(mentions[index].start) > Math.max(head.end + 1, mentions[index].end)) return;
    const next = analyzer.getWord(head.end + 1);
    const isPunctuation = !/[\p{L}\p{N}"“‘$]/u.test(next);
    const isAuxiliary = AUXILIARIES.has(next) || MODALS.has(next);
    // These words also follow a contracted "is" or "has", which no mention includes.
    const mayFollowName =
      isFunctionWord(next, analyzer.getLexicon(head.end)) ||
      isPastTense(next) ||
      TENSE_AMBIGUOUS.has(next) ||
      isAdverb(next);
    const isPresentTense = /[^su']s$/.test(next);
    const isInMention = mentions[index].end > head.end;
    if (isPunctuation || isAuxiliary || isPresentTense || (isInMention && mayFollowName)) result.add(keys[index]);
  });
  return result;
}

/** Returns the most frequent name or, if that is one word, its first expansion: "Barack Obama" for "Obama". */
function selectFullName(analyzer: PhraseAnalyzer, names: Phrase[]): Phrase {
  const keys = new Map(names.map((name) => [name, getPhraseKey(analyzer, name)]));
  const counts = new Map<string | undefined, number>();
  for (const key of keys.values()) counts.set(key, (counts.get(key) ?? 0) + 1);
  const getCount = (name: Phrase) => counts.get(keys.get(name)) ?? 0;
  const mostFrequent = names.reduce((best, name) => (getCount(name) > getCount(best) ? name : best));
  const [word, secondWord] = analyzer.getWords(mostFrequent);
  const isExpansion = (name: Phrase) => {
    const words = analyzer.getWords(name);
    const isAcronym = words.map(([initial]) => initial).join('') === word;
    return words.length > 1 && (isAcronym || (words.includes(word) && !analyzer.isCoordination(name)));
  };
  const selected = (secondWord === undefined && names.find(isExpansion)) || mostFrequent;
  // Prefer a mixed-case occurrence to an upper-case heading.
  return names.find((name) => keys.get(name) === keys.get(selected) && /\p{Ll}/u.test(name.text)) ?? selected;
}
