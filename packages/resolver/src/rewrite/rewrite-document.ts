import { type CharSpan, compareSpans, type Document, getSpanOffsets, InputError, type Mention } from '@coref/core';
import { PhraseAnalyzer, PhraseType } from '../naming/phrase-analyzer.js';
import type { Phrase } from '../naming/select-name.js';
import { MAX_SHORT_NAME_WORDS } from './cluster-names.js';
import { applyReplacements, type Replacement } from './edits.js';
import { isFreestanding, isNamedInClause } from './guards.js';
import { NameSelector, type Target } from './name-selector.js';
import { dutchRules } from './rules/dutch.js';
import { englishRules } from './rules/english.js';
import { isDummyIt } from './rules/english-dummy-it.js';
import { isEnglishFirstPerson } from './rules/english-first-person.js';
import { joinSubstitutions } from './rules/join-substitutions.js';
import { spanishRules } from './rules/spanish.js';
import type { LanguageRules, Name } from './rules/types.js';
import { TextStructure } from './text-structure.js';
import type { RewriteMode, Rewritten, SkippedMention, SkipReason } from './types.js';

/** Chosen on the GUM and AnCora dev sets with `tools/figures/linking/rewriting.ts`. */
export const DEFAULT_REWRITE_THRESHOLD = 0.9;

const RULES = new Map<string, LanguageRules>([
  ['en', englishRules],
  ['es', spanishRules],
  ['nl', dutchRules],
]);
/** The minimum distance, in words, between two insertions of a long name. */
const LONG_NAME_INTERVAL = 100;

export interface RewriteOptions {
  /** A language tag. By default it is detected. */
  lang?: string;
  mode?: RewriteMode;
  threshold?: number;
  /** UTF-16 ranges to leave unchanged. */
  protectedRanges?: readonly CharSpan[];
  /** Whether `document.clusters` include the singletons. Default: true. */
  hasSingletons?: boolean;
}

/** A replacement with the mention that it resolves and the source of its name. */
export interface PlannedReplacement extends Replacement, Target {
  name: string;
  /** The phrase that the name was copied from. Undefined for a caller-supplied name. */
  source?: Phrase;
}

class Rewriter {
  readonly mode: Rewritten['mode'];
  readonly replacements: PlannedReplacement[] = [];
  readonly skipped: SkippedMention[] = [];
  readonly analyzer: PhraseAnalyzer;
  readonly #structure: TextStructure;
  readonly #nameSelector: NameSelector;
  /** For each cluster, the word index of the last insertion of a long name. */
  readonly #longNameIndices = new Map<number, number>();

  constructor(
    private readonly document: Document,
    private readonly options: RewriteOptions,
  ) {
    this.analyzer = new PhraseAnalyzer(document, options.lang);
    this.mode = selectRewriteMode(options.mode, this.analyzer.lexicon.language);
    this.#structure = new TextStructure(document.text, options.protectedRanges);
    const { threshold = DEFAULT_REWRITE_THRESHOLD } = options;
    this.#nameSelector = new NameSelector(this.analyzer, this.#structure, threshold, this.replacements);
  }

  planReplacements(): this {
    const targets = this.#listTargets();
    let [sentenceIndex, sentenceStart] = [0, 0];
    targets.forEach((target, index) => {
      const current = this.analyzer.getSentenceIndex(target.mention.start);
      if (current !== sentenceIndex) {
        this.#revertPartialFirstPerson(sentenceIndex, sentenceStart);
        [sentenceIndex, sentenceStart] = [current, this.replacements.length];
      }
      const isShared = [index - 1, index + 1].some(
        (other) => targets[other] && compareSpans(targets[other].mention, target.mention) === 0,
      );
      const result = isShared ? 'grammar' : this.#planReplacement(target);
      if (typeof result === 'string') this.#recordSkip(target, result);
      else this.replacements.push(result);
    });
    this.#revertPartialFirstPerson(sentenceIndex, sentenceStart);
    this.skipped.sort((a, b) => a.original.start - b.original.start);
    return this;
  }

  #recordSkip({ mention, cluster }: Target, reason: SkipReason): void {
    this.skipped.push({ original: getSpanOffsets(this.document, mention), cluster, reason });
  }

  #listTargets(): Target[] {
    return this.document.clusters
      .flatMap(({ mentions, name }, cluster) =>
        mentions.length > 1 || name
          ? mentions.filter((mention) => this.#isTarget(mention, cluster)).map((mention) => ({ mention, cluster }))
          : [],
      )
      .sort((a, b) => compareSpans(a.mention, b.mention));
  }

  #isTarget(mention: Mention, cluster: number): boolean {
    const { analyzer } = this;
    if (mention.end - mention.start !== 1) return false;
    const lexicon = analyzer.getLexicon(mention.start);
    const isPronoun = analyzer.classifyPhrase(mention) === PhraseType.Pronoun;
    if (this.mode === 'replace')
      return (
        (isPronoun || mention.kind !== undefined) && (RULES.get(lexicon.language)?.isTarget(analyzer, mention) ?? false)
      );
    if (mention.kind) return true;
    // Without a lexicon, any one-word mention that is not a form of the name may be a pronoun.
    if (lexicon.pronouns.size === 0) return this.#nameSelector.hasAntecedent({ mention, cluster });
    return isPronoun && !lexicon.relatives.has(analyzer.getWord(mention.start));
  }

  #planReplacement(target: Target): PlannedReplacement | SkipReason {
    const { analyzer, document } = this;
    const { mention, cluster } = target;
    const index = mention.start;
    const range = getSpanOffsets(document, mention);
    if (this.#structure.isProtected(range) || !isFreestanding(document.text, range)) return 'protected';

    const { language } = analyzer.getLexicon(index);
    if (this.#nameSelector.isBoundByQuantifier(target) || (language === 'en' && isDummyIt(analyzer, index)))
      return 'non-referential';

    const selected = this.#nameSelector.selectName(target, this.mode === 'replace' ? RULES.get(language) : undefined);
    if (typeof selected === 'string') return selected;
    const { name, source } = selected;
    const isLong = source !== undefined && name.text.split(' ').length > MAX_SHORT_NAME_WORDS;
    const isRecent = index - (this.#longNameIndices.get(cluster) ?? -Infinity) < LONG_NAME_INTERVAL;
    if ((isLong && isRecent) || isNamedInClause(analyzer, index, name)) return 'repetition';

    const replacement = this.mode === 'brackets' ? this.#appendName(range, name) : this.#substituteName(mention, name);
    if (!replacement || replacement.start < (this.replacements.at(-1)?.end ?? 0)) return 'grammar';
    if (this.#structure.isProtected(replacement)) return 'protected';
    if (isLong) this.#longNameIndices.set(cluster, index);
    return { ...replacement, ...target, name: name.text, source };
  }

  #appendName(range: CharSpan, name: Name): Omit<Replacement, 'cluster'> {
    const { text } = this.document;
    // A word can host several mentions, and only the first edit covers it.
    const start = Math.max(range.start, Math.min(range.end, this.replacements.at(-1)?.end ?? 0));
    const separator = /['’]/.test(text[range.end - 1]) && /\p{L}/u.test(text.charAt(range.end)) ? ' ' : '';
    return { start, end: range.end, text: `${text.slice(start, range.end)} [${name.text}]${separator}` };
  }

  #substituteName({ start: index, kind }: Mention, name: Name): Omit<Replacement, 'cluster'> | undefined {
    const { analyzer, options } = this;
    const rules = RULES.get(analyzer.getLexicon(index).language);
    const substitutions = rules?.substitute({
      analyzer,
      index,
      kind,
      name,
      hasSingletons: options.hasSingletons ?? true,
    });
    return substitutions && joinSubstitutions(analyzer, substitutions, name);
  }

  /** Reverts a sentence's first-person replacements unless they are complete: "Ann loves my dog" would change the owner. */
  #revertPartialFirstPerson(sentenceIndex: number, firstReplacement: number): void {
    const { analyzer } = this;
    const isFirstPerson = ({ mention }: Target) => isEnglishFirstPerson(analyzer, mention.start);
    const replaced = this.replacements.slice(firstReplacement).filter(isFirstPerson);
    if (this.mode !== 'replace' || replaced.length === 0) return;
    const sentence = this.document.sentences[sentenceIndex];
    const pronouns = analyzer
      .getWords(sentence)
      .filter((_, offset) => isEnglishFirstPerson(analyzer, sentence.start + offset));
    if (pronouns.length === replaced.length) return;
    for (const replacement of this.replacements.splice(firstReplacement)) {
      if (isFirstPerson(replacement)) this.#recordSkip(replacement, 'grammar');
      else this.replacements.push(replacement);
    }
  }
}

/** @throws InputError if `mode` is `replace` and `language` has no rules. */
function selectRewriteMode(mode: RewriteMode = 'auto', language: string): Rewritten['mode'] {
  if (mode === 'auto') return RULES.has(language) ? 'replace' : 'brackets';
  if (mode === 'brackets' || RULES.has(language)) return mode;
  const supported = [...RULES.keys()].join(', ');
  throw new InputError(
    `rewriteMode: "replace" does not support the language "${language}"; set lang to one of ${supported}, or use "brackets"`,
  );
}

/** Returns the replacements that `rewriteDocument` applies, with the source of each name. */
export function planReplacements(document: Document, options: RewriteOptions = {}): PlannedReplacement[] {
  return new Rewriter(document, options).planReplacements().replacements;
}

/**
 * Writes the names of `document.clusters` at their pronouns and implicit mentions. All offsets are UTF-16.
 * A cluster's `name`, if it has one, is written instead of a phrase of the text.
 */
export function rewriteDocument(document: Document, options: RewriteOptions = {}): Rewritten {
  const { mode, analyzer, replacements, skipped } = new Rewriter(document, options).planReplacements();
  const { text, edits } = applyReplacements(document.text, replacements);
  return { text, mode, lang: analyzer.lexicon.language, edits, skipped };
}
