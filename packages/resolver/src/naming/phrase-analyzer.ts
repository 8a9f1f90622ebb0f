import { detectLanguage, type Document, spanText, type WordSpan } from '@coref/core';
import {
  createWordSet,
  findFirstIndex,
  getLexicon,
  isFunctionWord,
  type Lexicon,
  WordReader,
} from '@coref/core/internal';

/** In increasing order of preference as a name: "he", "the mayor", "the mayor Hidalgo", "the Senate", "Anne Hidalgo". */
export enum PhraseType {
  Pronoun,
  Description,
  NameWithTitle,
  NameWithArticle,
  Name,
}

/** Lower-case words that occur inside proper names, in any language. */
const NAME_PARTICLES =
  createWordSet(`of the for and & de del la las los y van der den het ter ten en von zu du des da do
  di della bin ibn al el d' l' 's - . ,`);
const GENITIVE_PREPOSITIONS = createWordSet('of de del van von du di');
const POSSESSIVE_ENDINGS = createWordSet("'s '");
/** Spanish corpora include these in a mention, since they contain its article. */
const FUSED_ARTICLES = createWordSet('del al');
const OPENING_BRACKET = /^(?:[([{<（【]|-L[RSC]B-)$/;
const CLOSING_BRACKET = /^(?:[)\]}）】]|-R[RSC]B-)$/;
const QUOTE = /^(?:["“”„«»‘’'「」『』]|``|'')$/;
const CLAUSE_PUNCTUATION = /^(?:[,;:–—،，、]|--+)$/;
/** A sentence needs this many function words of another language to override the document's language. */
const MIN_FOREIGN_FUNCTION_WORDS = 2;

/** Analyzes phrases by capitalization, punctuation and function words, without a part-of-speech tagger. */
export class PhraseAnalyzer extends WordReader {
  /** The lexicon of the document's main language. It is empty if the language is unknown. */
  override readonly lexicon: Lexicon;
  readonly #sentenceLexicons = new Map<number, Lexicon>();
  /** For each word that starts an overt mention, the end of the longest such mention. */
  readonly #mentionEnds = new Map<number, number>();

  /**
   * @param document Its `clusters` should include singletons, which show where noun phrases start and end.
   * @param lang A language tag. By default it is detected, for the document and then for each sentence.
   */
  constructor(
    document: Document,
    private readonly lang?: string,
  ) {
    const language = lang || detectLanguage(document.text);
    super(document, language);
    this.lexicon = getLexicon(language);
    for (const { start, end, kind } of document.clusters.flatMap(({ mentions }) => mentions))
      if (!kind && end > this.getMentionEnd(start)) this.#mentionEnds.set(start, end);
  }

  /** Returns the end of the longest overt mention that starts at `index`, or `index` if there is none. */
  getMentionEnd(index: number): number {
    return this.#mentionEnds.get(index) ?? index;
  }

  getSentenceIndex(wordIndex: number): number {
    return findFirstIndex(this.document.sentences, ({ end }) => end > wordIndex);
  }

  /** Returns the lexicon of the sentence that contains the word at `index`. */
  getLexicon(index: number): Lexicon {
    if (this.lang) return this.lexicon;
    const sentenceIndex = this.getSentenceIndex(index);
    const lexicon = this.#sentenceLexicons.get(sentenceIndex) ?? this.#detectLexicon(sentenceIndex);
    this.#sentenceLexicons.set(sentenceIndex, lexicon);
    return lexicon;
  }

  /** Whether the word at `index` is in a position where any word would be capitalized. */
  isSentenceInitial(index: number): boolean {
    const sentence = this.document.sentences.at(this.getSentenceIndex(index));
    return sentence?.start === index || /^[^\p{L}\p{N},;&]+$/u.test(this.getText(index - 1));
  }

  /** Returns the words before the first preposition or relative clause: "the", "mayor" for "the mayor of Leeds". */
  getCoreWords(span: WordSpan): string[] {
    const { prepositions, relatives } = this.getLexicon(span.start);
    const words = this.getWords(span);
    const end = words.findIndex((word, index) => index > 0 && (prepositions.has(word) || relatives.has(word)));
    return end < 0 ? words : words.slice(0, end);
  }

  isCoordination(span: WordSpan): boolean {
    const { conjunctions } = this.getLexicon(span.start);
    return this.getCoreWords(span).some((word, index) => index > 0 && conjunctions.has(word));
  }

  /** Returns the part of a mention that names it, without appositions, relative clauses and edge punctuation. */
  getHeadPhrase(mention: WordSpan): WordSpan {
    const whole = this.#trimSpan(mention);
    const headEnd = this.#findHeadEnd(whole);
    if (this.#hasLaterConjunct(whole, headEnd)) return whole;
    const head = this.#removeTitle(this.#trimSpan({ start: whole.start, end: headEnd }));
    if (this.getWord(headEnd) !== ',' || headEnd === whole.end || this.classifyPhrase(head) === PhraseType.Name)
      return head;

    // The apposition is the name in "the mayor of Paris, Anne Hidalgo", but not in "a clinic in Austin, Texas".
    const rest = this.#trimSpan({ start: headEnd + 1, end: whole.end });
    const apposition = this.#trimSpan({ start: rest.start, end: this.#findHeadEnd(rest) });
    const { prepositions } = this.getLexicon(head.start);
    const hasLocation = this.getWords(head).some((word) => prepositions.has(word) && !GENITIVE_PREPOSITIONS.has(word));
    const couldBeRegion = this.#isNameWord(head.end - 1) && (hasLocation || apposition.end - apposition.start < 2);
    return this.classifyPhrase(apposition) === PhraseType.Name && !couldBeRegion ? apposition : head;
  }

  classifyPhrase(span: WordSpan): PhraseType {
    const { determiners, prepositions } = this.getLexicon(span.start);
    const indices = this.getWords(span).map((_, offset) => span.start + offset);
    const content = indices.filter((index) => this.#isContentToken(index) && !this.#isClosedClass(index));
    if (content.length === 0) return PhraseType.Pronoun;

    // A capitalized article in mid-sentence is part of the name: "El Salvador".
    const hasArticle = content[0] > span.start && (!this.#isNameWord(span.start) || this.isSentenceInitial(span.start));
    const body = indices.slice(content[0] - span.start);
    const isNamePart = (index: number) =>
      this.#isNameWord(index) || NAME_PARTICLES.has(this.getWord(index)) || !/\p{L}/u.test(this.getWord(index));
    if (this.#isNameWord(body[0]) && body.every(isNamePart))
      return hasArticle ? PhraseType.NameWithArticle : PhraseType.Name;
    const isFlat = !body.some((index) => prepositions.has(this.getWord(index)) || determiners.has(this.getWord(index)));
    return isFlat && body.length > 1 && this.#isNameWord(span.end - 1)
      ? PhraseType.NameWithTitle
      : PhraseType.Description;
  }

  /** Returns "Luis Vera" for "the Paraguayan striker Luis Vera". A single final word is kept in context: "the letter B". */
  #removeTitle(span: WordSpan): WordSpan {
    if (this.classifyPhrase(span) !== PhraseType.NameWithTitle || this.isCoordination(span)) return span;
    let start = span.end;
    while (start > span.start && this.#isNameWord(start - 1)) start--;
    const afterNoun = /^\p{Ll}/u.test(this.getText(start - 1)) && !this.#isClosedClass(start - 1);
    return span.end - start > 1 && afterNoun && !NAME_PARTICLES.has(this.getWord(start - 1))
      ? { start, end: span.end }
      : span;
  }

  /** Whether another conjunct follows the parenthesis that starts at `headEnd`: "Ann, the mayor, and Bob". */
  #hasLaterConjunct({ end }: WordSpan, headEnd: number): boolean {
    if (headEnd === end || !/^[,(]$/.test(this.getWord(headEnd))) return false;
    const { conjunctions } = this.getLexicon(headEnd);
    if (conjunctions.has(this.getWord(headEnd + 1))) return true;
    const rest = this.getWords({ start: headEnd + 1, end });
    const closingIndex = rest.indexOf(this.getWord(headEnd) === '(' ? ')' : ',');
    return closingIndex >= 0 && conjunctions.has(rest[closingIndex + 1]);
  }

  #detectLexicon(sentenceIndex: number): Lexicon {
    const sentence = this.document.sentences.at(sentenceIndex);
    if (!sentence) return this.lexicon;
    const detected = getLexicon(detectLanguage(spanText(this.document, sentence)));
    if (detected === this.lexicon) return detected;
    const words = this.getWords(sentence);
    const [detectedCount, mainCount] = [detected, this.lexicon].map(
      (lexicon) => words.filter((word) => isFunctionWord(word, lexicon)).length,
    );
    return detectedCount >= MIN_FOREIGN_FUNCTION_WORDS && detectedCount > 2 * mainCount ? detected : this.lexicon;
  }

  /** Whether a word is capitalized, possibly after a short prefix as in "d'Arc" or "iPhone". */
  #isNameWord(index: number): boolean {
    return /^(?:\p{Ll}{1,3}['’-]?)?[\p{Lu}\p{Lt}]/u.test(this.getText(index));
  }

  #isContentToken(index: number): boolean {
    const text = this.getText(index);
    return /[\p{L}\p{N}\p{So}\p{Sc}%]/u.test(text) && !OPENING_BRACKET.test(text) && !CLOSING_BRACKET.test(text);
  }

  /** An upper-case word such as "US" or "WHO" is an acronym, unless an adjacent word is upper case too. */
  #isClosedClass(index: number): boolean {
    const isUpperCase = (index: number) => /^\p{Lu}{2,}$/u.test(this.getText(index));
    const acronym = isUpperCase(index) && !isUpperCase(index - 1) && !isUpperCase(index + 1);
    return !acronym && isFunctionWord(this.getWord(index), this.getLexicon(index));
  }

  /** Removes edge punctuation and a possessive ending. */
  #trimSpan(span: WordSpan): WordSpan {
    let { start, end } = span;
    while (start < end && !this.#isContentToken(start) && !this.#isAttached(start, start + 1, /^[#@+−.-]$/)) start++;
    if (end - start > 1 && FUSED_ARTICLES.has(this.getText(start)) && this.getLexicon(start).language === 'es') start++;
    const isTrailing = (index: number) =>
      POSSESSIVE_ENDINGS.has(this.getWord(index)) ||
      (!this.#isContentToken(index) && !this.#isAttached(index, index - 1, /^[#+]$/));
    while (end - start > 1 && isTrailing(end - 1)) end--;
    if (start === end) return span;
    // A quotation that starts inside the phrase, as in `the film "Up"`, keeps its closing mark.
    const quotes = this.getWords({ start, end }).filter((word) => QUOTE.test(word) && !POSSESSIVE_ENDINGS.has(word));
    return { start, end: quotes.length % 2 === 1 && end < span.end && QUOTE.test(this.getText(end)) ? end + 1 : end };
  }

  /** Whether a symbol is part of the adjacent word, as in "C++" or ".NET". */
  #isAttached(index: number, neighborIndex: number, symbol: RegExp): boolean {
    const [first, second] = [Math.min(index, neighborIndex), Math.max(index, neighborIndex)].map(
      (index) => this.document.words[index],
    );
    return symbol.test(this.getText(index)) && first !== undefined && first.end === second?.start;
  }

  /** Returns the index of the first bracket, relative clause or apposition, or else the span's end. */
  #findHeadEnd({ start, end }: WordSpan): number {
    const { relatives, prepositions, determiners, conjunctions } = this.getLexicon(start);
    const unpairedQuote = this.#findUnpairedQuote({ start, end });
    for (let index = start + 1; index < end; index++) {
      const [text, before] = [this.getText(index), this.getWord(index - 1)];
      if (OPENING_BRACKET.test(text) || CLOSING_BRACKET.test(text) || index === unpairedQuote) return index;
      // After a function word, "that" and "die" are determiners, and "the house in" would be incomplete.
      if (relatives.has(text) && ![prepositions, determiners, conjunctions].some((set) => set.has(before)))
        return index;
      if (
        text === ','
          ? this.#isHeadBoundary({ start, end }, index)
          : CLAUSE_PUNCTUATION.test(text) || this.#isDash(index)
      )
        return index;
    }
    return end;
  }

  #findUnpairedQuote({ start, end }: WordSpan): number | undefined {
    const quotes = this.getWords({ start, end }).flatMap((word, offset) =>
      QUOTE.test(word) && !POSSESSIVE_ENDINGS.has(word) ? start + offset : [],
    );
    return quotes.length % 2 === 1 ? quotes.at(-1) : undefined;
  }

  #isDash(index: number): boolean {
    const { words } = this.document;
    // Text made from a corpus's words has spaces around the hyphen of "Jean - Luc" as well.
    const spaced = words[index].text === '-' && words[index - 1].end < words[index].start;
    return (
      spaced && this.#isClosedClass(index + 1) && !this.getLexicon(index).prepositions.has(this.getWord(index + 1))
    );
  }

  /** A comma does not end the head in "a tall, thin man", "May 5, 2020" or "Ann, Bob and Carl". */
  #isHeadBoundary({ start, end }: WordSpan, comma: number): boolean {
    const { conjunctions, relatives, prepositions, determiners } = this.getLexicon(start);
    const next = this.getWord(comma + 1);
    if (relatives.has(next) || prepositions.has(next)) return true;
    const after = this.getWords({ start: comma + 1, end });
    const last = after.findIndex((word) => conjunctions.has(word));
    if (last >= 0 && !after.slice(0, last).some((word) => relatives.has(word) || prepositions.has(word))) {
      const hasSameCase = (index: number) => this.#isNameWord(index) === this.#isNameWord(comma - 1);
      if (hasSameCase(end - 1) && (last === 0 || hasSameCase(comma + last) || after[last - 1] === ',')) return false;
    }
    if (/^\d/.test(next) && /^\d/.test(this.getWord(comma - 1))) return false;
    const isBesideName = this.#isNameWord(comma - 1) || this.#isNameWord(comma + 1);
    return isBesideName || determiners.has(next) || comma - start > 3;
  }
}
