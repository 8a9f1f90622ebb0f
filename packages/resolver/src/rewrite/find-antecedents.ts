import { type Cluster, compareSpans, type Mention } from '@coref/core';
import { classifyPronoun, isFunctionWord } from '@coref/core/internal';
import { type PhraseAnalyzer, PhraseType } from '../naming/phrase-analyzer.js';
import type { Phrase } from '../naming/select-name.js';

const COPULA =
  /^(?:is|are|was|were|'s|'re|be|been|became|remains|es|son|era|eran|fue|fueron|zijn|waren|werd|ist|war|est|était)$/;
const MAX_COPULA_WORDS = 3;

/** The evidence for what a pronoun or an implicit mention refers to. */
export interface Antecedent {
  /** The nearest noun phrase of the mention's cluster. */
  phrase: Phrase;
  /** The probability that the mention refers to `phrase`. */
  confidence: number;
  /**
   * The nearest occurrence of the cluster's name or of a variant, with the probability that the mention refers to that
   * name.
   */
  name?: { phrase: Phrase; confidence: number };
}

export function getContentWords(analyzer: PhraseAnalyzer, phrase: Phrase): string[] {
  const lexicon = analyzer.getLexicon(phrase.start);
  const isProper = phrase.type >= PhraseType.NameWithArticle;
  const words = isProper ? analyzer.getWords(phrase) : analyzer.getCoreWords(phrase);
  return words.filter((word) => !isFunctionWord(word, lexicon));
}

/** Whether one phrase is a shorter form of the other: a subset of its content words, or its acronym. */
export function isVariant(analyzer: PhraseAnalyzer, a: Phrase, b: Phrase): boolean {
  if (
    analyzer.isCoordination(a) !== analyzer.isCoordination(b) &&
    a.type !== PhraseType.NameWithArticle &&
    b.type !== PhraseType.NameWithArticle
  )
    return false;
  const [shorter, longer] = [a, b]
    .map((phrase) => getContentWords(analyzer, phrase))
    .sort((x, y) => x.length - y.length);
  const acronym = longer.map(([initial]) => initial).join('');
  return (
    shorter.length > 0 &&
    (shorter.every((word) => longer.includes(word)) || shorter.join('').replaceAll('.', '') === acronym)
  );
}

/** Whether only a copula separates `mention` from `subject`. */
function isPredicate(analyzer: PhraseAnalyzer, subject: Mention, mention: Mention): boolean {
  const start = subject.kind ? subject.start : subject.end;
  if (mention.start - start > MAX_COPULA_WORDS) return false;
  const words = analyzer.getWords({ start, end: Math.max(start, mention.start) });
  return words.some((word) => COPULA.test(word)) && words.every((word) => /\p{L}/u.test(word));
}

/** Whether a proper name is only the start of a longer one, as "York" is in "York Minster". */
function isNameFragment(analyzer: PhraseAnalyzer, { type, start, end, mention }: Phrase): boolean {
  if (type !== PhraseType.Name || end !== mention.end || analyzer.getLexicon(start).language === 'de') return false;
  const continues =
    analyzer.getGapBefore(end) === ' ' && analyzer.isCapitalized(end) && !analyzer.isSentenceInitial(end);
  return continues && !analyzer.isFunctionWord(end) && !/day$/.test(analyzer.getWord(end));
}

/**
 * Traces the pronouns and implicit mentions of a cluster back to its noun phrases. A pronoun that follows another is
 * only as certain as the links before it, so the confidences along the chain are multiplied.
 * @param phrases The cluster's noun phrases.
 * @param name The phrase that names the cluster.
 * @returns An entry for each mention that follows a noun phrase, or precedes the first in the same sentence.
 */
export function findAntecedents(
  analyzer: PhraseAnalyzer,
  cluster: Cluster,
  phrases: readonly Phrase[],
  name: Phrase,
): Map<Mention, Antecedent> {
  const mentions = cluster.mentions.toSorted(compareSpans);
  const phrasesByMention = new Map(phrases.map((phrase) => [phrase.mention, phrase]));
  // A repeated variant links to its own earlier occurrences, so only its first link is evidence for the name.
  const getKey = (phrase: Phrase) => getContentWords(analyzer, phrase).join(' ');
  const variantConfidences = new Map([[getKey(name), 1]]);
  const antecedents = new Map<Mention, Antecedent>();
  const cataphors: Mention[] = [];
  let latest: Antecedent | undefined;
  for (const [index, mention] of mentions.entries()) {
    const phrase = phrasesByMention.get(mention);
    const { confidence = 1, linkConfidence = 1 } = mention;
    if (!phrase) {
      if (!latest) cataphors.push(mention);
      else {
        // "he" and "she" are always mentions, so only their link is uncertain.
        const isGendered = !mention.kind && /^(?:masculine|feminine)$/.test(classifyPronoun(analyzer, mention) ?? '');
        antecedents.set(mention, extendChain(latest, isGendered ? linkConfidence : confidence));
        latest = extendChain(latest, linkConfidence);
      }
      continue;
    }
    const isName = isVariant(analyzer, phrase, name);
    // "Ann is a pilot. She..." and "[the [Senate]]. It..." refer to the first phrase, regardless of the second phrase's
    // link.
    const isNested = latest?.name && mention.end <= latest.phrase.mention.end;
    if (latest && (isNested || (!isName && isPredicate(analyzer, mentions[index - 1], mention)))) continue;
    let nameLink = latest && extendChain(latest, linkConfidence).name;
    if (isNameFragment(analyzer, phrase)) nameLink = undefined;
    else if (isName) {
      const key = getKey(phrase);
      const isAfterName = latest?.name !== undefined || cluster.name !== undefined;
      if (!variantConfidences.has(key) && isAfterName) variantConfidences.set(key, latest ? linkConfidence : 1);
      const variantConfidence = variantConfidences.get(key);
      nameLink = variantConfidence === undefined ? undefined : { phrase, confidence: variantConfidence };
    }
    latest = { phrase, confidence: isNameFragment(analyzer, phrase) ? 0 : 1, name: nameLink };
    let chain = extendChain(latest, linkConfidence);
    for (const cataphor of cataphors.splice(0).reverse()) {
      if (analyzer.getSentenceIndex(cataphor.start) !== analyzer.getSentenceIndex(mention.start)) break;
      antecedents.set(cataphor, chain);
      chain = extendChain(chain, cataphor.linkConfidence ?? 1);
    }
  }
  return antecedents;
}

function extendChain({ phrase, confidence, name }: Antecedent, linkConfidence: number): Antecedent {
  return {
    phrase,
    confidence: confidence * linkConfidence,
    name: name && { ...name, confidence: name.confidence * linkConfidence },
  };
}
