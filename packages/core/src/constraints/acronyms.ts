import type { WordSpan } from '../document/types.js';
import { WordReader } from '../language/word-reader.js';

const ACRONYM = /^(?:\p{Lu}\.?){2,8}$/u;
const MAX_NAME_LENGTH = 12;

/** Returns `mention` without its article and possessive ending. */
function trimMention(reader: WordReader, mention: WordSpan): WordSpan {
  const { start, end } = reader.trimPossessive(mention);
  const word = reader.getWord(start);
  const isArticle = /^(?:the|el|la|los|las|del|al|de|het|der|die|das|dem|den|le|les|l'|il|o|a)$/.test(word);
  const isEnglishIndefinite = word === 'a' && reader.lexicon.language === 'en';
  return { start: end - start > 1 && isArticle && !isEnglishIndefinite ? start + 1 : start, end };
}

/**
 * Two letters are a match only after an article, since the initials of a person often spell "PM" or "TV" by chance.
 */
function isDistinctive(letters: string, trimmed: WordSpan, mention: WordSpan): boolean {
  return letters.length > 2 || (letters.length === 2 && trimmed.start > mention.start);
}

/** Returns the letters of a mention that is an acronym: `FTC` for "the F.T.C.". */
function parseAcronym(reader: WordReader, mention: WordSpan): string | undefined {
  const span = trimMention(reader, mention);
  const letters = reader.getText(span.start).replaceAll('.', '');
  return span.end - span.start === 1 && ACRONYM.test(letters) && isDistinctive(letters, span, mention)
    ? letters
    : undefined;
}

/** A name of several words, with its possible acronyms. */
interface Expansion {
  name: string;
  acronyms: string[];
}

/** Parses a mention that is a capitalized name. "Department of Justice" has the acronyms `DJ` and `DOJ`. */
function parseExpansion(reader: WordReader, mention: WordSpan): Expansion | undefined {
  const { prepositions, determiners, conjunctions } = reader.lexicon;
  const span = trimMention(reader, mention);
  const indices: number[] = [];
  for (let index = span.start; index < span.end && !/^[(,]$/.test(reader.getText(index)); index++) {
    const word = reader.getWord(index);
    const isParticle = prepositions.has(word) || determiners.has(word) || conjunctions.has(word);
    if (indices.length === MAX_NAME_LENGTH || !(isParticle || reader.isCapitalized(index) || word === '-'))
      return undefined;
    if (word !== '-') indices.push(index);
  }
  if (indices.length < 2 || !reader.isCapitalized(indices[0]) || !reader.isCapitalized(indices[indices.length - 1])) {
    return undefined;
  }
  const acronyms = [indices.filter((index) => reader.isCapitalized(index)), indices].map((selected) =>
    selected.map((index) => reader.getText(index).normalize('NFD')[0].toUpperCase()).join(''),
  );
  return {
    name: indices.map((index) => reader.getWord(index)).join(' '),
    acronyms: [...new Set(acronyms)].filter((letters) => isDistinctive(letters, span, mention)),
  };
}

/** Assigns one must-link key to an acronym and to the name that it abbreviates. */
export class AcronymIndex {
  readonly #entries = new Map<string, { name?: string; isAmbiguous?: boolean }>();

  constructor(private readonly reader: WordReader) {
    for (const { text } of reader.document.words) {
      if (ACRONYM.test(text)) this.#entries.set(text.replaceAll('.', ''), {});
    }
  }

  /** Must be called in document order. An acronym that matches two different names has no key. */
  getKeys(mention: WordSpan): object[] {
    if (this.#entries.size === 0) return [];
    const letters = parseAcronym(this.reader, mention);
    const expansion = letters ? undefined : parseExpansion(this.reader, mention);
    return (letters ? [letters] : (expansion?.acronyms ?? [])).flatMap((acronym) => {
      const entry = this.#entries.get(acronym);
      if (entry && expansion) entry.isAmbiguous ||= (entry.name ??= expansion.name) !== expansion.name;
      return entry && !entry.isAmbiguous ? entry : [];
    });
  }
}
