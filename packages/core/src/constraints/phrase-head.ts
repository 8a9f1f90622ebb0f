import type { WordSpan } from '../document/types.js';
import { createWordSet } from '../language/lexicons.js';
import { WordReader } from '../language/word-reader.js';

/** `unknown` means that the words alone do not determine the role. */
export type NameRole = 'head' | 'modifier' | 'unknown';

/** "The city of Leeds" is Leeds. */
const PLACE_NOUNS = createWordSet(`city town village island state province county kingdom republic
  ciudad localidad municipio isla provincia ville ciutat città cidade`);
/** "The Pinochet case" in Romance word order, and "northern Italy", denote something other than the name. */
const NON_APPOSITIVE_WORDS = createWordSet(`northern southern eastern western central downtown greater rural anti pro
  caso cas affaire era época efecto gobierno governo gouvernement administración plan ley loi premio prix operación
  familia famille família famiglia informe calle`);
const NAME_SUFFIX = /^(?:inc|ltd|llc|plc|corp|co|gmbh|ag|s\.?a|n\.?v|jr|sr|himself|herself|itself)\.?$/;
const GENITIVE_PREPOSITION = /^(?:of|de|del|d'|du|van|von|di|do|da)$/;
const QUOTATION_MARK = /^["“”„«»‘’'「」]$/;
const CLAUSE_BOUNDARY = /^(?:[,;:([–—，、（]|--?|-lrb-)$/;
/** Languages in which a noun before a name, with no preposition, describes the name's own referent. */
const APPOSITIVE_LANGUAGES = new Set(['en', 'es', 'ca', 'fr', 'it', 'pt', 'nl', 'no', 'zh', 'ja', 'ko']);
const HEAD_FINAL_LANGUAGES = new Set(['zh', 'ja', 'ko']);
const CJK_CONJUNCTION = /^[和与與及跟或、とや]$|[와과]$/;

/**
 * Determines the role of a name in a longer phrase, from function words and punctuation.
 * @param isMention Whether the scorer accepts `name` by itself. Where a bare genitive follows its head noun, as in
 * Russian or Arabic, `isMention` distinguishes a modifier from the head.
 */
export function getNameRole(reader: WordReader, name: WordSpan, phrase: WordSpan, isMention = false): NameRole {
  const roles = [getRoleFromPrefix(reader, name, phrase, isMention), getRoleFromSuffix(reader, name, phrase)];
  return roles.includes('modifier') ? 'modifier' : roles.includes('unknown') ? 'unknown' : 'head';
}

function getRoleFromPrefix(reader: WordReader, name: WordSpan, phrase: WordSpan, isMention: boolean): NameRole {
  const { language, determiners, prepositions, conjunctions, relatives, pronouns } = reader.lexicon;
  const words = reader.getWords({ start: phrase.start, end: name.start }).filter((word) => !QUOTATION_MARK.test(word));
  if (HEAD_FINAL_LANGUAGES.has(language)) return words.some((word) => CJK_CONJUNCTION.test(word)) ? 'modifier' : 'head';
  // Spanish mentions can start with a contraction that contains their article.
  if (language === 'es' && /^(?:del|al)$/.test(words[0])) words[0] = 'el';
  const previous = words.at(-1);
  if (previous === undefined) return 'head';
  if (previous === ',') return isApposition(reader, name, phrase) ? 'head' : 'unknown';

  if (GENITIVE_PREPOSITION.test(previous) && PLACE_NOUNS.has(words.at(-2) ?? '')) words.pop();
  const hasArticle = determiners.has(words[0]);
  const rest = words.slice(Number(hasArticle));
  if (rest.some((word) => CLAUSE_BOUNDARY.test(word) && word !== '-')) return 'unknown';
  if (rest.some((word) => prepositions.has(word) || conjunctions.has(word) || relatives.has(word))) {
    // "Secretary of State Hillary Clinton" has another word between the preposition and the name.
    return reader.isFunctionWord(name.start - 1) ? 'modifier' : 'unknown';
  }
  // A clause that is marked as a mention: "she visited Berlin", "a bridge connecting Berlin".
  const isClause = language === 'en' && (!hasArticle || rest.length > 1) && /(?<!nam|call|k)(?:ed|ing)$/.test(previous);
  if (isClause || rest.some((word) => determiners.has(word) || (pronouns.has(word) && word !== "'s"))) return 'unknown';
  if (NON_APPOSITIVE_WORDS.has(previous) || previous === '-') return 'unknown';
  return rest.length === 0 || APPOSITIVE_LANGUAGES.has(language) || !isMention ? 'head' : 'unknown';
}

/** Whether `name` follows a description of its referent: "the mayor of Paris, Anne Hidalgo", not "Austin, Texas". */
function isApposition(reader: WordReader, name: WordSpan, phrase: WordSpan): boolean {
  const { prepositions, determiners } = reader.lexicon;
  const description = reader.getWords({ start: phrase.start, end: name.start - 1 });
  const isDescription = determiners.has(description[0]) || !reader.isCapitalized(phrase.start);
  if (!isDescription || description.includes(',')) return false;
  if (!reader.isCapitalized(name.start - 2)) return true;
  const preposition = description.findLast((word) => prepositions.has(word));
  return name.end - name.start > 1 && (preposition === undefined || GENITIVE_PREPOSITION.test(preposition));
}

function getRoleFromSuffix(reader: WordReader, name: WordSpan, phrase: WordSpan): NameRole {
  const { language, prepositions, conjunctions, relatives } = reader.lexicon;
  let index = name.end;
  if (index < phrase.end - 1 && reader.isPossessiveEnding(index) && reader.getGapBefore(index + 1)) {
    const isClosingQuote =
      QUOTATION_MARK.test(reader.getWord(index)) && QUOTATION_MARK.test(reader.getWord(name.start - 1));
    const isPartOfName = relatives.has(reader.getWord(index + 1));
    if (!isClosingQuote && !isPartOfName) return 'modifier';
  }
  const isIgnored = (word: string) => QUOTATION_MARK.test(word) || NAME_SUFFIX.test(word) || /^(?:'s|\.)$/.test(word);
  while (index < phrase.end && isIgnored(reader.getWord(index))) index++;
  if (index === phrase.end) return 'head';

  const next = reader.getWord(index);
  if (conjunctions.has(next) || CJK_CONJUNCTION.test(next)) return 'modifier';
  if (next === ',') return isList(reader, { start: index + 1, end: phrase.end }) ? 'modifier' : 'head';
  if (next === '-' || HEAD_FINAL_LANGUAGES.has(language)) return 'unknown';
  if (CLAUSE_BOUNDARY.test(next)) {
    // "Ann (32) and Bob" and "the European Union (EU) summit" continue after the bracket.
    const close = reader
      .getWords({ start: index, end: phrase.end })
      .findIndex((word) => /^(?:[)\]]|-rrb-)$/.test(word));
    return close < 0 ? 'head' : getRoleFromSuffix(reader, { start: name.start, end: index + close + 1 }, phrase);
  }
  return relatives.has(next) || prepositions.has(next) ? 'head' : 'unknown';
}

/** Whether the words after a comma continue a list, as in "Ann, Bob and Carl", and are not an apposition or a clause. */
function isList(reader: WordReader, rest: WordSpan): boolean {
  const { conjunctions, prepositions, relatives, determiners } = reader.lexicon;
  const words = reader.getWords(rest);
  const conjunctionIndex = words.findIndex((word) => conjunctions.has(word));
  const items = conjunctionIndex < 0 ? words : words.slice(0, conjunctionIndex);
  const hasOnlyNames = items.every(
    (word, offset) => word === ',' || determiners.has(word) || reader.isCapitalized(rest.start + offset),
  );
  if (conjunctionIndex < 0) return hasOnlyNames && items.filter((word) => word === ',').length > 1;
  if (hasOnlyNames || items.at(-1) === ',') return !items.some((word) => relatives.has(word));
  return reader.isCapitalized(rest.start) && !items.some((word) => prepositions.has(word) || relatives.has(word));
}
