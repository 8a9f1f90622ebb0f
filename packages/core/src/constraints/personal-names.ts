import type { WordSpan } from '../document/types.js';
import { areNameVariants, isGivenName } from '../language/given-names.js';
import { createWordSet } from '../language/lexicons.js';
import { WordReader } from '../language/word-reader.js';
import { getNameRole } from './phrase-head.js';

/** A proper name that may be a person's. */
export interface PersonalName {
  /** The name's words without titles and particles, in lower case and without diacritics. */
  parts: string[];
  /** Whether a title or a known given name marks the name as a personal name. */
  isPersonal: boolean;
  /** The gender of the name's title. */
  gender?: 'masculine' | 'feminine';
}

const MASCULINE_TITLES = createWordSet(`mr mister sir lord king prince uncle father brother señor sr don meneer mijnheer
  herr monsieur signor`);
const FEMININE_TITLES = createWordSet(`mrs ms miss madam lady dame queen princess aunt mother sister señora señorita sra
  doña mevrouw juffrouw frau madame mme mlle signora`);
const NEUTRAL_TITLES =
  createWordSet(`dr doctor prof professor president vice senator sen governor gov mayor minister prime
  premier chancellor secretary ambassador chairman chairwoman chair director chief executive officer ceo judge justice
  attorney general captain capt colonel col major lieutenant lt sergeant sgt admiral commander detective inspector coach
  saint st pope bishop reverend rev rabbi sheikh emperor empress duke duchess count countess baron master
  majesty highness excellency lordship ladyship monseigneur seigneur hoogheid majesteit son daughter mom dad papa mama
  presidente presidenta ministro ministra rey reina koning koningin graaf gravin vorst vorstin`);
const PARTICLES = createWordSet('van von der den ter de del la di da du bin ibn al el -');
const NAME_WORD = /^(?:\p{Lu}\.|(?:\p{Ll}{1,2}[-'’])?\p{Lu}[\p{L}\p{M}'’-]*\p{Ll}\p{M}*\.?)$/u;
const PATRONYMIC = /(?:вич|вн)\p{L}{0,2}$/u;
const CYRILLIC = /\p{sc=Cyrillic}/u;
/** A head name starts within this many words of the start of its phrase. */
const MAX_PREFIX_LENGTH = 12;
/** A longer given mention is not parsed, which bounds the time for nested ones. */
const MAX_PHRASE_LENGTH = 60;
/** Inflected forms and diminutives of a name share a prefix of this length. */
const STEM_LENGTH = 3;

function getTitleWord(reader: WordReader, index: number): string {
  return reader.getWord(index).replace(/\.$/, '');
}

export function isTitle(word: string): boolean {
  return MASCULINE_TITLES.has(word) || FEMININE_TITLES.has(word) || NEUTRAL_TITLES.has(word);
}

/** Returns the run of capitalized words that heads `phrase`, without function words at its start. */
function findHeadName(reader: WordReader, phrase: WordSpan): WordSpan | undefined {
  const isNameWord = (index: number) => index < phrase.end && NAME_WORD.test(reader.getText(index));
  for (let start = phrase.start; start < Math.min(phrase.end, phrase.start + MAX_PREFIX_LENGTH); start++) {
    if (!isNameWord(start) || reader.isFunctionWord(start)) continue;
    let end = start + 1;
    for (let next = end; next < phrase.end; next++) {
      if (isNameWord(next)) end = next + 1;
      else if (!PARTICLES.has(reader.getText(next))) break;
    }
    if (getNameRole(reader, { start, end }, phrase, true) === 'head') return { start, end };
    start = end;
  }
  return undefined;
}

/**
 * Parses the name that heads a mention. A name with an article, such as "the Senate", is not personal.
 * @param isProperNoun Whether a word is capitalized for a reason other than its position in a sentence.
 */
export function parsePersonalName(
  reader: WordReader,
  mention: WordSpan,
  isProperNoun: (index: number) => boolean,
): PersonalName | undefined {
  const span = mention.end - mention.start > MAX_PHRASE_LENGTH ? undefined : findHeadName(reader, mention);
  if (!span) return undefined;
  let start = span.start;
  for (let index = span.start; index < span.end; index++) if (isTitle(getTitleWord(reader, index))) start = index + 1;
  const title = start > mention.start ? getTitleWord(reader, start - 1) : '';
  const hasTitle = isTitle(title);
  const parts = reader
    .getWords({ start, end: span.end })
    .filter((word, index) => !PARTICLES.has(word) && !(index > 0 && PATRONYMIC.test(word)))
    .flatMap((word) =>
      word
        .normalize('NFD')
        .replace(/[\p{M}.]/gu, '')
        .split('-'),
    );
  if (parts.length === 0) return undefined;

  const isPersonal = hasTitle || isGivenName(parts[0]);
  const hasArticle = start > mention.start && reader.lexicon.determiners.has(reader.getWord(start - 1));
  // German capitalizes every noun.
  const isProper = reader.lexicon.language !== 'de' && isProperNoun(span.end - 1);
  // Capitalized descriptions: "a lifelong Roman Catholic", "Man of the Match", "Chelsea-spissen".
  const isDescription =
    reader.lexicon.determiners.has(reader.getWord(mention.start)) ||
    (span.end < mention.end && reader.lexicon.prepositions.has(reader.getWord(span.end))) ||
    /-\p{Ll}/u.test(reader.getText(span.end - 1));
  if (hasArticle || !(isPersonal || (isProper && !isDescription))) return undefined;
  const gender = MASCULINE_TITLES.has(title) ? 'masculine' : FEMININE_TITLES.has(title) ? 'feminine' : undefined;
  return { parts, isPersonal, gender };
}

/** Whether two parts can be forms of one name: an initial, a short form, an inflection or a listed variant. */
function arePartsCompatible(a: string, b: string): boolean {
  if (a === b || areNameVariants(a, b)) return true;
  if (isGivenName(a) && isGivenName(b)) return false;
  const stemLength = Math.min(STEM_LENGTH, a.length, b.length);
  return a.slice(0, stemLength) === b.slice(0, stemLength) || a.endsWith(b) || b.endsWith(a);
}

/** Whether two names clearly denote different people, given that at least one is a personal name. */
export function areNamesDistinct({ parts: a }: PersonalName, { parts: b }: PersonalName): boolean {
  const hasMatch = (part: string, others: string[]) => others.some((other) => arePartsCompatible(part, other));
  const haveDifferentGivenNames = isGivenName(a[0]) && isGivenName(b[0]) && !hasMatch(a[0], b) && !hasMatch(b[0], a);
  if (haveDifferentGivenNames) return true;
  // One word may be a given name and the other a surname.
  if (a.length === 1 && b.length === 1) return false;
  // Russian diminutives are not listed, and often share no stem with the full name: "Саша" for "Александр".
  if (a.length === 1 || b.length === 1) return !CYRILLIC.test(a[0]) && !a.some((part) => hasMatch(part, b));
  return !hasMatch(a[a.length - 1], b) && !hasMatch(b[b.length - 1], a);
}
