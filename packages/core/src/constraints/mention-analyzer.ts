import type { CandidateMention } from '../decoder/types.js';
import { DialogueIndex } from '../dialogue/dialogue-index.js';
import { findTurns } from '../dialogue/find-turns.js';
import { findQuotations, selectLongestMention, selectSubject } from '../dialogue/quotations.js';
import type { Speaker } from '../dialogue/types.js';
import type { Document, WordSpan } from '../document/types.js';
import { classifyPronoun } from '../language/personal-pronouns.js';
import type { PronounClass } from '../language/personal-pronouns.js';
import { WordReader } from '../language/word-reader.js';
import { AcronymIndex } from './acronyms.js';
import type { ConstraintName } from './constraint-names.js';
import { parsePersonalName } from './personal-names.js';
import { getNameRole } from './phrase-head.js';
import { createSpeakerTraits, mergeTraits } from './traits.js';
import type { Traits } from './traits.js';

/** Languages in which "he" and "she" denote persons only. */
const PERSONAL_GENDER_LANGUAGES = new Set(['en', 'es', 'it', 'no', 'zh', 'ja']);

/** A candidate mention with its constraints. */
export interface AnalyzedMention {
  candidate: CandidateMention;
  span: CandidateMention['span'];
  traits: Traits;
  /** The probable referent of a second-person pronoun. */
  addressee?: Speaker;
  /** Mentions are linked in ascending order of this value, which is document order with a few exceptions. */
  rank: number;
  isFirstPerson?: boolean;
  /** The mention's index among the block's candidates. */
  index: number;
}

/** Derives the constraints on a document's mentions from its words, one block at a time. */
export class MentionAnalyzer {
  readonly #reader: WordReader;
  readonly #dialogue: DialogueIndex;
  readonly #acronyms?: AcronymIndex;
  /** The words that are capitalized somewhere inside a sentence. */
  readonly #properNouns = new Set<string>();
  /** The must-link key of each entity identifier among the given mentions. */
  readonly #keysById = new Map<string, object>();

  constructor(
    document: Document,
    private readonly constraints: readonly ConstraintName[],
    lang?: string,
  ) {
    const reader = (this.#reader = new WordReader(document, lang));
    const turns = constraints.includes('speakers') ? findTurns(reader) : [];
    this.#dialogue = new DialogueIndex(reader, turns, constraints.includes('quotations') ? findQuotations(reader) : []);
    if (constraints.includes('acronyms')) this.#acronyms = new AcronymIndex(reader);
    for (const { start, end } of constraints.includes('names') ? document.sentences : []) {
      for (let index = start + 1; index < end; index++) {
        if (reader.isCapitalized(index) && /[\p{L},]$/u.test(reader.getText(index - 1))) {
          this.#properNouns.add(reader.getText(index));
        }
      }
    }
  }

  /**
   * @param candidates The mentions of `block`, in document order.
   * @returns The same mentions in linking order.
   */
  analyzeBlock(block: WordSpan, candidates: readonly CandidateMention[]): AnalyzedMention[] {
    const mentions = candidates.map((candidate, index) => this.#analyzeMention(candidate, index));
    if (this.constraints.includes('heads')) this.#addHeadConstraints(mentions);
    this.#addAttributions(block, mentions);
    return mentions.sort((a, b) => a.rank - b.rank);
  }

  #analyzeMention(candidate: CandidateMention, index: number): AnalyzedMention {
    const { span } = candidate;
    const traits: Traits = { id: span.entity };
    const mention: AnalyzedMention = { candidate, span, traits, rank: index, index };
    const pronounClass = classifyPronoun(this.#reader, span);
    if (pronounClass) this.#addPronounTraits(mention, pronounClass);
    else if (!span.kind) this.#addNameTraits(span, traits);
    if (!this.constraints.includes('gender')) traits.gender = undefined;
    return mention;
  }

  #addPronounTraits(mention: AnalyzedMention, pronounClass: PronounClass): void {
    const { span, traits } = mention;
    const isThirdPerson = pronounClass === 'masculine' || pronounClass === 'feminine';
    traits.isPerson = !isThirdPerson || PERSONAL_GENDER_LANGUAGES.has(this.#reader.lexicon.language);
    if (isThirdPerson) traits.gender = pronounClass;
    mention.isFirstPerson = pronounClass === 'first';
    const turn = this.#dialogue.findTurn(span.start);
    if (!turn) return;
    if (mention.isFirstPerson) mergeTraits(traits, createSpeakerTraits(turn.speaker));
    else traits.excludedKeys = new Set([turn.speaker]);
    if (pronounClass === 'second') mention.addressee = turn.addressee;
  }

  #addNameTraits(span: WordSpan, traits: Traits): void {
    const speaker = this.#dialogue.findNamedSpeaker(span);
    if (speaker) mergeTraits(traits, createSpeakerTraits(speaker));
    for (const key of this.#acronyms?.getKeys(span) ?? []) (traits.keys ??= new Set()).add(key);
    if (!this.constraints.includes('names') && !this.constraints.includes('gender')) return;
    const name = parsePersonalName(this.#reader, span, (index) => this.#properNouns.has(this.#reader.getText(index)));
    if (!name) return;
    mergeTraits(traits, { gender: name.gender, isPerson: name.isPersonal });
    if (this.constraints.includes('names')) traits.names = [name];
  }

  /** Relates each given mention to the scorer's phrases that contain it. A phrase has at most one head. */
  #addHeadConstraints(mentions: readonly AnalyzedMention[]): void {
    const overtMentions = mentions.filter(({ span }) => !span.kind);
    const phrases = overtMentions.filter(({ candidate }) => !candidate.isGiven);
    const phrasesWithHead = new Set<AnalyzedMention>();
    // Of nested given mentions, the longest is the head.
    const names = overtMentions
      .filter(({ candidate }) => candidate.isGiven)
      .sort((a, b) => a.span.start - b.span.start || b.span.end - a.span.end);
    for (const name of names) {
      const { id } = name.traits;
      const key = (id !== undefined && this.#keysById.get(id)) || {};
      if (id !== undefined) this.#keysById.set(id, key);
      mergeTraits(name.traits, { keys: new Set([key]) });
      for (const phrase of phrases) {
        if (phrase.span.start > name.span.start) break;
        if (phrase.span.end < name.span.end) continue;
        const role = getNameRole(this.#reader, name.span, phrase.span, name.candidate.isProposed);
        if (role === 'unknown' || (role === 'head' && phrasesWithHead.has(phrase))) continue;
        if (role === 'modifier') {
          mergeTraits(phrase.traits, { excludedKeys: new Set([key]) });
          continue;
        }
        phrasesWithHead.add(phrase);
        mergeTraits(phrase.traits, name.traits);
        // The scorer was trained on whole phrases, so the phrase selects the antecedent.
        name.rank = Math.max(name.rank, phrase.rank + 0.25);
      }
    }
  }

  /** Adds the must-link keys of each quotation's speaker and addressee to the speech verb's subject and object. */
  #addAttributions(block: WordSpan, mentions: readonly AnalyzedMention[]): void {
    const reader = this.#reader;
    for (const { start, attribution, speaker, addressee } of this.#dialogue.listAttributedQuotations(block)) {
      if (!attribution) continue;
      const addParticipant = (mention?: AnalyzedMention, key?: Speaker) => {
        if (!mention || !key) return;
        mergeTraits(mention.traits, { keys: new Set([key]) });
        // Rank `mention` before the quotation's pronouns, whose links depend on its entity.
        if (mention.span.start > start) mention.rank = mentions.findIndex(({ span }) => span.start >= start) - 0.5;
      };
      addParticipant(selectSubject(reader, attribution, mentions), speaker);
      if (attribution.object === undefined) continue;
      addParticipant(selectLongestMention(reader, [{ start: attribution.object }], mentions), addressee);
    }
  }
}
