import type { Mention, WordSpan } from '@coref/core';
import { classifyPronoun, findFirstIndex, findLastItem, findQuotations, normalizeWord } from '@coref/core/internal';
import { type PhraseAnalyzer, PhraseType } from '../naming/phrase-analyzer.js';
import type { Phrase } from '../naming/select-name.js';
import { analyzeClusters, type ClusterNames, listNameCandidates } from './cluster-names.js';
import { applyReplacements, type Replacement } from './edits.js';
import { isInScope, isSameVoice } from './guards.js';
import { isEnglishFirstPerson } from './rules/english-first-person.js';
import type { LanguageRules, Name } from './rules/types.js';
import type { TextStructure } from './text-structure.js';
import type { SkipReason } from './types.js';

const MAX_NAME_LENGTH = 200;
const NUMBER_WORD =
  /^(?:both|ambos|ambas|beide|two|three|four|five|six|seven|eight|nine|ten|dos|tres|cuatro|cinco|twee|drie|vier|vijf)$/;

/** A pronoun or an implicit mention, with the index of its cluster. */
export interface Target {
  mention: Mention;
  cluster: number;
}

export interface SelectedName {
  name: Name;
  /** The phrase that the name was copied from. Undefined for a caller's or a speaker's name. */
  source?: Phrase;
}

/** Decides which name, if any, can be written for a mention. */
export class NameSelector {
  readonly #clusterNames: ClusterNames[];
  readonly #quotations: (WordSpan & { isAttributed: boolean })[];
  readonly #lowerCaseWords: Set<string>;

  /**
   * @param threshold The minimum confidence of the links from a mention to its name.
   * @param replacements The replacements so far, which the caller appends to in document order.
   */
  constructor(
    private readonly analyzer: PhraseAnalyzer,
    private readonly structure: TextStructure,
    private readonly threshold: number,
    private readonly replacements: readonly Replacement[],
  ) {
    const { clusters, words } = analyzer.document;
    this.#clusterNames = analyzeClusters(analyzer, structure, clusters);
    const quotations = findQuotations(analyzer);
    // The parts of an interrupted quotation share one speaker and one attribution.
    const attributedSpeakers = new Set(
      quotations.filter(({ attribution }) => attribution).map(({ speaker }) => speaker),
    );
    this.#quotations = quotations.map(({ start, end, speaker }) => ({
      start,
      end,
      isAttributed: attributedSpeakers.has(speaker),
    }));
    this.#lowerCaseWords = new Set(words.map(({ text }) => text).filter((text) => /^\p{Ll}/u.test(text)));
  }

  hasAntecedent({ mention, cluster }: Target): boolean {
    return this.#clusterNames[cluster].antecedents.has(mention);
  }

  /** Whether a quantified mention of the cluster, such as "no student", is nearer than its name. */
  isBoundByQuantifier({ mention, cluster }: Target): boolean {
    const { antecedents, quantifiedMentions } = this.#clusterNames[cluster];
    const quantified = findLastItem(quantifiedMentions, ({ start }) => start <= mention.start);
    return quantified !== undefined && quantified.start >= (antecedents.get(mention)?.name?.phrase.mention.start ?? 0);
  }

  /** @param rules The rules that will substitute the name, or undefined if the name is written in brackets. */
  selectName(target: Target, rules?: LanguageRules): SelectedName | SkipReason {
    const { analyzer } = this;
    const { mention, cluster } = target;
    const threshold = rules?.adjustThreshold?.(analyzer, mention.start, this.threshold) ?? this.threshold;
    const { name: givenName, speaker } = analyzer.document.clusters[cluster];
    const names = this.#clusterNames[cluster];
    const isDeictic =
      isEnglishFirstPerson(analyzer, mention.start) ||
      /^(?:first|second)$/.test(classifyPronoun(analyzer, mention) ?? '');
    const quotation = findLastItem(this.#quotations, ({ start }) => start <= mention.start);
    const isQuoted = quotation !== undefined && mention.start < quotation.end;
    if (isDeictic && isQuoted && !quotation.isAttributed) return 'no-name';
    // A speaker is identified by the turn, and a cluster without a noun phrase by the caller, so there is no chain to trace.
    if (givenName !== undefined && (speaker === undefined ? !names.best : isDeictic))
      return (mention.linkConfidence ?? 1) < threshold ? 'low-confidence' : this.#createGivenName(givenName);

    const antecedent = names.antecedents.get(mention);
    // Outside a turn or a quotation, the referent of "I" is unknown.
    if (!antecedent || (isDeictic && !isQuoted)) return 'no-name';
    const candidates = listNameCandidates(analyzer, names, antecedent, threshold).filter(
      ({ anchor }) => givenName === undefined || anchor === antecedent.name?.phrase,
    );
    if (candidates.length === 0) return 'low-confidence';
    const inScope = candidates.filter(({ anchor }) => isInScope(analyzer, this.structure, mention, anchor.mention));
    if (inScope.length === 0) return 'other-item';
    if (givenName !== undefined) return this.#createGivenName(givenName);
    for (const { phrase } of inScope) {
      const name =
        isDeictic && phrase.type < PhraseType.NameWithTitle ? undefined : this.#copyPhrase(phrase, target, rules);
      if (name) return { name, source: phrase };
    }
    return 'no-name';
  }

  #createGivenName(givenName: string): SelectedName | 'no-name' {
    // A label such as "A" or "2" would be read as an ordinary word.
    if (!/\p{L}\S|\S\p{L}|\p{Lo}/u.test(givenName)) return 'no-name';
    const text = givenName.trim().replace(/\s+/g, ' ');
    const coreWords = normalizeWord(text).split(' ');
    const { determiners, conjunctions } = this.analyzer.lexicon;
    const isBareName = !determiners.has(coreWords[0]) || coreWords.length === 1;
    const isCoordination = coreWords.slice(1, -1).some((word) => conjunctions.has(word));
    return { name: { text, coreWords, isBareName, isCoordination, keepsCase: isBareName } };
  }

  /** Returns the form of `phrase` to write at a target, or undefined if it would mean something else there. */
  #copyPhrase(phrase: Phrase, { mention, cluster }: Target, rules?: LanguageRules): Name | undefined {
    const { analyzer, replacements } = this;
    const range = this.#clusterNames[cluster].ranges.get(phrase);
    if (!range || (phrase.start <= mention.start && mention.start < phrase.end)) return undefined;
    // A name may contain a pronoun itself: "his mother" becomes "John's mother".
    const [first, last] = [range.start, range.end].map((offset) =>
      findFirstIndex(replacements, ({ start }) => start >= offset),
    );
    const inner = rules ? replacements.slice(first, last).filter(({ end }) => end <= range.end) : [];
    const text = applyReplacements(analyzer.document.text, inner, range).text.replace(/\s+/g, ' ');
    const { possessives } = analyzer.getLexicon(phrase.start);
    const possessiveCount = analyzer.getWords(phrase).filter((word) => possessives.has(word)).length;
    const hasUnresolvedPossessive = possessiveCount > inner.length && phrase.type !== PhraseType.Name;
    if (text.length > MAX_NAME_LENGTH || (hasUnresolvedPossessive && !isSameVoice(analyzer, phrase, mention)))
      return undefined;
    const name = this.#createName(phrase, text);
    return rules ? rules.toDefinite(name) : name;
  }

  /** Builds a `Name` from the `text` of a phrase, without a capital that only marks the start of a sentence. */
  #createName(phrase: Phrase, text: string): Name {
    const { analyzer } = this;
    const { start, type } = phrase;
    const { determiners, language } = analyzer.getLexicon(start);
    const coreWords = analyzer.getCoreWords(phrase);
    const isCoordination = analyzer.isCoordination(phrase);
    // The article of a Spanish phrase may be contracted with the preposition before it.
    if (language === 'es' && /^(?:del|al)$/.test(analyzer.getWord(start - 1)))
      return { text: `el ${text}`, coreWords: ['el', ...coreWords], isBareName: false, isCoordination };

    const [firstWord] = text.split(' ');
    const normalized = normalizeWord(firstWord);
    const isCommonWord =
      determiners.has(normalized) ||
      (type === PhraseType.Description && (this.#lowerCaseWords.has(normalized) || NUMBER_WORD.test(normalized)));
    const isLowered = isCommonWord && /^\p{Lu}\p{Ll}*$/u.test(firstWord) && analyzer.isSentenceInitial(start);
    const startsSentence = analyzer.document.sentences[analyzer.getSentenceIndex(start)].start === start;
    return {
      text: isLowered ? text[0].toLowerCase() + text.slice(1) : text,
      coreWords,
      isBareName: type === PhraseType.Name,
      isArticledName: type === PhraseType.NameWithArticle,
      isCoordination,
      keepsCase: startsSentence && coreWords.length === 1 && /^\p{Ll}/u.test(text),
    };
  }
}
