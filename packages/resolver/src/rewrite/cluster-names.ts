import { type CharSpan, type Cluster, getSpanOffsets, type Mention } from '@coref/core';
import { normalizeWord } from '@coref/core/internal';
import { type PhraseAnalyzer, PhraseType } from '../naming/phrase-analyzer.js';
import { isShortNounPhrase, listPhrases, type Phrase, selectBestPhrase } from '../naming/select-name.js';
import { type Antecedent, findAntecedents, getContentWords, isVariant } from './find-antecedents.js';
import type { TextStructure } from './text-structure.js';

/** A name with more words is replaced by a shorter variant if the text has one. */
export const MAX_SHORT_NAME_WORDS = 4;
const QUANTIFYING_PREFIX = /^(?:all|half|only|not|a single|tod[oa]s|s[oó]lo|alle|alleen|slechts) /;
const DISJUNCTIONS: Record<string, string> = { en: 'or', es: 'o', nl: 'of' };
const MARKUP = /[*<>[\]\\`]|__|~~/;

/** The names and antecedents of one cluster, for rewriting. */
export interface ClusterNames {
  /** The phrase that names the cluster. */
  best?: Phrase;
  /** A shorter variant of `best`, if `best` is long. */
  short?: Phrase;
  /** The UTF-16 range of each phrase that can be copied to another position. */
  ranges: Map<Phrase, CharSpan>;
  antecedents: Map<Mention, Antecedent>;
  /** Mentions such as "no student", in document order. */
  quantifiedMentions: Mention[];
}

function isQuantified(analyzer: PhraseAnalyzer, phrase: Phrase): boolean {
  const { quantifiers, language } = analyzer.getLexicon(phrase.start);
  const words = analyzer.getWords(phrase);
  // "Every Nation Church" is a name, but a sentence-initial "Nobody" only looks like one.
  if (phrase.type === PhraseType.Name && (words.length > 2 || !analyzer.isSentenceInitial(phrase.start))) return false;
  const isDefinite = /^(?:the|these|those|los|las|de)$/.test(words[0]);
  const hasQuantifier = words.some((word, index) => quantifiers.has(word) && !(index === 1 && isDefinite));
  const isDisjunction = words.includes(DISJUNCTIONS[language]);
  const isNegated = analyzer.getWord(phrase.start - 1) === 'not' && /^(?:a|one)$/.test(words[0]);
  return hasQuantifier || isDisjunction || isNegated || QUANTIFYING_PREFIX.test(words.join(' '));
}

/** Returns the clusters that have each word in a proper name. */
function indexNameWords(analyzer: PhraseAnalyzer, phrasesByCluster: Phrase[][]): Map<string, Set<number>> {
  const clustersByWord = new Map<string, Set<number>>();
  phrasesByCluster.forEach((phrases, cluster) => {
    for (const phrase of phrases.filter(({ type, start, end }) => type === PhraseType.Name && end - start > 1))
      for (const word of analyzer.getWords(phrase))
        clustersByWord.set(word, (clustersByWord.get(word) ?? new Set()).add(cluster));
  });
  return clustersByWord;
}

/** Finds the usable names of each cluster, and the evidence that links its mentions to them. */
export function analyzeClusters(
  analyzer: PhraseAnalyzer,
  structure: TextStructure,
  clusters: readonly Cluster[],
): ClusterNames[] {
  const { document } = analyzer;
  const phrasesByCluster = clusters.map((cluster) => listPhrases(analyzer, cluster));
  const clustersByWord = indexNameWords(analyzer, phrasesByCluster);
  const getRange = ({ start, end }: Phrase) => structure.expandToInlineCode(getSpanOffsets(document, { start, end }));
  const isUsable = (phrase: Phrase) => {
    const range = getRange(phrase);
    const text = document.text.slice(range.start, range.end);
    const hasMarkup = text.includes('|') || MARKUP.test(text.replace(/`[^`]+`/g, ''));
    return !hasMarkup && !structure.isVerbatim(range) && isShortNounPhrase(analyzer, phrase);
  };

  return clusters.map((cluster, clusterIndex) => {
    const phrases = cluster.mentions.length > 1 ? phrasesByCluster[clusterIndex] : [];
    const quantifiedMentions = phrases.filter((phrase) => isQuantified(analyzer, phrase)).map(({ mention }) => mention);
    const usable = phrases.filter((phrase) => isUsable(phrase) && !isQuantified(analyzer, phrase));
    const ranges = new Map(usable.map((phrase) => [phrase, getRange(phrase)]));
    const nounPhrases = phrases.filter(
      (phrase) => phrase.type !== PhraseType.Pronoun && !structure.isVerbatim(getRange(phrase)),
    );
    const best = selectNamePhrase(analyzer, cluster, usable, nounPhrases);
    if (!best) return { ranges, antecedents: new Map(), quantifiedMentions };

    const isUnambiguous = (phrase: Phrase) =>
      phrase.type !== PhraseType.Name ||
      analyzer.getWords(phrase).some((word) => {
        const owners = clustersByWord.get(word);
        return !owners || (owners.size === 1 && owners.has(clusterIndex));
      });
    const shortVariants = isLongPhrase(best)
      ? usable.filter((phrase) => !isLongPhrase(phrase) && isVariant(analyzer, phrase, best) && isUnambiguous(phrase))
      : [];
    const antecedents = findAntecedents(analyzer, cluster, nounPhrases, best);
    return { best, short: selectBestPhrase(analyzer, shortVariants), ranges, antecedents, quantifiedMentions };
  });
}

/**
 * Selects the phrase that represents the cluster's name. For a caller-supplied name, the phrase must share a word with
 * that name.
 */
function selectNamePhrase(
  analyzer: PhraseAnalyzer,
  { name, speaker }: Cluster,
  usable: Phrase[],
  nounPhrases: Phrase[],
): Phrase | undefined {
  if (name === undefined) return selectBestPhrase(analyzer, usable);
  const nameWords = normalizeWord(name).split(/[\s,]+/);
  const matching = usable.filter((phrase) =>
    getContentWords(analyzer, phrase).some((word) => nameWords.includes(word)),
  );
  if (matching.length > 0 || speaker !== undefined) return selectBestPhrase(analyzer, matching);
  return selectBestPhrase(analyzer, usable) ?? nounPhrases.at(0);
}

function isLongPhrase({ start, end }: Phrase): boolean {
  return end - start > MAX_SHORT_NAME_WORDS;
}

/** A replacement phrase for a mention, and the occurrence of the phrase or of a variant that the mention links to. */
export interface NameCandidate {
  phrase: Phrase;
  anchor: Phrase;
}

/** Lists the phrases to which `antecedent` links with at least the confidence `threshold`, in order of preference. */
export function listNameCandidates(
  analyzer: PhraseAnalyzer,
  { best, short }: ClusterNames,
  { phrase, confidence, name }: Antecedent,
  threshold: number,
): NameCandidate[] {
  const nearest = confidence >= threshold ? [{ phrase, anchor: phrase }] : [];
  if (!best || !name || name.confidence < threshold) return nearest;
  // The nearest variant has the article that running text needs: "the Senate", where the name is "Senate".
  const isFuller = getContentWords(analyzer, best).length > getContentWords(analyzer, name.phrase).length;
  const isProper = best.type >= PhraseType.NameWithArticle;
  const variants =
    isProper && (isFuller || name.phrase.type < PhraseType.NameWithArticle || !/\p{Ll}/u.test(name.phrase.text))
      ? [best, name.phrase]
      : [name.phrase, best];
  const phrases = [
    ...variants.filter((variant) => !isLongPhrase(variant)),
    ...(short ? [short] : []),
    ...variants.filter(isLongPhrase),
  ];
  return [...phrases.map((candidate) => ({ phrase: candidate, anchor: name.phrase })), ...nearest];
}
