import { createWordSet, isFunctionWord } from '@coref/core/internal';
import {
  AUXILIARIES,
  isAdverb,
  isPastParticiple,
  isPastTense,
  MODALS,
  TENSE_AMBIGUOUS,
} from '../../naming/english-verbs.js';
import { substituteFirstPerson } from './english-first-person.js';
import type { LanguageRules, Name, RuleContext, Substitutions } from './types.js';
import { createWordPattern, getFollowingWords, isWord, setArticle } from './word-patterns.js';

const TARGETS = createWordSet('he him his she her hers it its they them their theirs i me my mine');
const POSSESSIVES = createWordSet('his hers its their theirs my mine');
const CONTRACTION = /^'(?:s|d|ll|re|ve|m)$/;
const NUMERAL = createWordPattern(
  'two three four five six seven eight nine ten eleven twelve twenty \\d{1,3} \\d+,\\d{3}',
);
/** Words that show a phrase to be a clause. */
const CLAUSE_WORD = createWordPattern(
  "i he she we they n't 'm 're 've 'll 'd is are was were has have had would could should",
);

/** Words outside the lexicon that start no noun phrase, so that "her" before them is an object. */
const AFTER_OBJECT =
  createWordSet(`again away up down out off too so now today tonight yesterday tomorrow when while if because
  until since though although once twice how why where whether not never always often soon anyway anymore instead alone
  aside everywhere anywhere somewhere nowhere somehow forever something anything nothing everything afterwards along ahead
  apart together enough either yet is was were are has had have would could should did does`);
/** Words that follow both an object and a possessive: "her back". */
const AFTER_EITHER =
  createWordPattern(`back home very more most much well first last next past later right just even still
  only all one other every will might (?!fami|bel|al|rep|assemb|supp)\\w+ly`);
/** Verbs with two objects: "gave her time". */
const DITRANSITIVE = createWordPattern(`g[ai]ve[ns]? giving tells? told telling show(?:s|ed|n|ing)? sen[dt]s? sending
  offer(?:s|ed|ing)? br(?:ings?|ought|inging) hand(?:s|ed) teach(?:es)? taught ask(?:s|ed)? pa(?:ys?|id) b(?:uys?|ought)
  ow(?:es?|ed) len[dt]s? wish(?:es|ed)? promised? denied costs? grant(?:s|ed)? award(?:s|ed)?`);
/** Nouns that are the direct object in a double-object construction with a "to" complement. */
const GRANTED_NOUN = createWordPattern(
  'time room space reasons? cause leave freedom strength courage hope orders instructions',
);
/** Verbs with an object and a predicate: "let her leave". */
const COMPLEX_TRANSITIVE = createWordPattern(`lets? letting ma[kd]es? making help(?:s|ed|ing)? s(?:ees?|aw|een|eeing)
  hear[sd]? watch(?:es|ed|ing)? call(?:s|ed|ing)? named? f(?:inds?|ound) ke(?:eps?|pt) consider(?:s|ed)? thought bade`);
/** Words that are both a noun and an intransitive verb, which no mention boundary disambiguates reliably. */
const NOUN_OR_VERB =
  createWordSet(`pay duck smile dance work walk cry laugh fall run move play look wave talk sleep change
  return rest stop stay wait act fight jump shout scream swim drive cook study promise answer turn nod`);

/** Participles that describe a state after "'s", which then means "is". */
const STATIVE_PARTICIPLE =
  createWordPattern(`worried tired married interested excited scared pleased surprised concerned
  supposed based located called named known born involved bored disappointed convinced determined embarrassed
  qualified committed dedicated designed situated satisfied confused annoyed`);

/** Classifies "her" as an object or a possessive, or returns undefined if it may be either. */
function classifyHer({ analyzer, index, hasSingletons }: RuleContext): 'object' | 'possessive' | undefined {
  const lexicon = analyzer.getLexicon(index);
  const [previous, next] = [analyzer.getWord(index - 1), analyzer.getWord(index + 1)];
  if (lexicon.conjunctions.has(next)) return lexicon.pronouns.has(analyzer.getWord(index + 2)) ? undefined : 'object';
  const mentionEnd = analyzer.getMentionEnd(index);
  const startsMention = mentionEnd > index + 1;
  if (!startsMention) {
    if (/^["“‘'«$€£*_[]$/.test(next) || AFTER_EITHER.test(next)) return undefined;
    if (!isWord(next) || isFunctionWord(next, lexicon) || AFTER_OBJECT.has(next)) return 'object';
  }
  if (DITRANSITIVE.test(previous)) {
    const startsNounPhrase = (start: number) => analyzer.isFunctionWord(start) || analyzer.isCapitalized(start);
    // "her" is the recipient in "gave her time to think", and is not in "gave her keys to us".
    if (GRANTED_NOUN.test(next) && analyzer.getWord(index + 2) === 'to' && !startsNounPhrase(index + 3))
      return 'object';
    if (!startsMention) return hasSingletons && analyzer.getMentionEnd(index + 1) > index + 1 ? 'object' : undefined;
    const hasRecipient = startsNounPhrase(mentionEnd + 1) || analyzer.getMentionEnd(mentionEnd + 1) > mentionEnd + 1;
    return analyzer.getWord(mentionEnd) === 'to' && hasRecipient ? 'possessive' : undefined;
  }
  if (!COMPLEX_TRANSITIVE.test(previous)) return 'possessive';
  if (!startsMention) return hasSingletons ? 'object' : undefined;
  return mentionEnd === index + 2 && (NOUN_OR_VERB.has(next) || next.endsWith('ing')) ? undefined : 'possessive';
}

/** Returns the full form of the contraction at `index`, or undefined if "'s" or "'d" is ambiguous. */
function expandContraction({ analyzer }: RuleContext, index: number): string | undefined {
  const contraction = analyzer.getWord(index);
  const [verb = '', next = ''] = getFollowingWords(analyzer, index, 6).filter((word) => !isAdverb(word));
  if (contraction === "'d") {
    if (TENSE_AMBIGUOUS.has(verb) || /^(?:come|become|run)$/.test(verb) || !isWord(verb)) return undefined;
    return isPastParticiple(verb) || verb === 'better' ? 'had' : 'would';
  }
  if (contraction !== "'s") return { "'ll": 'will', "'re": 'are', "'ve": 'have', "'m": 'am' }[contraction];
  if (/^(?:been|got|gotten|had|become|come)$/.test(verb)) return 'has';
  if (!isPastParticiple(verb) && !TENSE_AMBIGUOUS.has(verb) && verb !== 'run') return 'is';
  const hasObject = analyzer.getLexicon(index).determiners.has(next) || /^(?:him|them|me|us|it)$/.test(next);
  if (STATIVE_PARTICIPLE.test(verb)) return hasObject && next !== 'that' ? undefined : 'is';
  return next === 'by'
    ? 'is'
    : hasObject && !/^(?:considered|given|deemed|said|believed|thought)$/.test(verb)
      ? 'has'
      : undefined;
}

function isPlural({ coreWords, isCoordination }: Name): boolean {
  return isCoordination || /[^su']s$|men$|^(?:people|children|police)$/.test(coreWords.at(-1) ?? '');
}

function toPossessive({ text }: Name, isPluralPronoun: boolean): string {
  if (/['’]s$/.test(text)) return text;
  return isPluralPronoun && /[^s]s$/.test(text) ? `${text}'` : `${text}'s`;
}

/** Whether the pronoun is part of a fixed phrase: "he or she", "they all", "he who", "on its own". */
function isInFixedPhrase({ analyzer, index }: RuleContext): boolean {
  const [beforePrevious, previous, pronoun, next, afterNext] = analyzer.getWords({ start: index - 2, end: index + 3 });
  const isAlternative = (conjunction: string, other: string) =>
    conjunction === 'or' && /^(?:s?he|hi[ms]|hers?)$/.test(other);
  if (isAlternative(next, afterNext) || isAlternative(previous, beforePrevious)) return true;
  const isTagQuestion = next === '?' && analyzer.getWord(index - (previous === "n't" ? 3 : 2)) === ',';
  if (
    isTagQuestion ||
    (/^(?:majesty|highness|excellency|honou?r|holiness)$/.test(next) && analyzer.isCapitalized(index + 1))
  )
    return true;
  if (next === 'own') return /^(?:on|of)$/.test(previous) && analyzer.getMentionEnd(index) <= index + 2;
  return (
    /^(?:the[ym]|it) (?:all|both|each)$|^(?:s?he|they) who$|^my (?:god|goodness|gosh)$/.test(`${pronoun} ${next}`) ||
    /^(?:excuse|pardon|let|dear) me$|^oh my$/.test(`${previous} ${pronoun}`)
  );
}

function substitutePronoun(context: RuleContext): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const [pronoun, next] = [analyzer.getWord(index), analyzer.getWord(index + 1)];
  if (isInFixedPhrase(context)) return undefined;
  // "They are" cannot become "the firm are", nor "he is" "Ann and Bob is".
  if (pronoun === 'they' ? !isPlural(name) : name.isCoordination && !/^(?:the|it)/.test(pronoun)) return undefined;
  if (
    pronoun === 'it' &&
    !name.isBareName &&
    !name.isArticledName &&
    isPlural(name) &&
    !/(?:ics|news|ies|is)$/.test(name.coreWords.at(-1) ?? '')
  )
    return undefined;

  const role = pronoun === 'her' ? classifyHer(context) : POSSESSIVES.has(pronoun) ? 'possessive' : 'object';
  if (!role) return undefined;
  if (role === 'possessive') return [[index, toPossessive(name, pronoun.startsWith('their'))]];
  const isContracted = CONTRACTION.test(next);
  const verb = isContracted ? expandContraction(context, index + 1) : undefined;
  if (isContracted && !verb) return undefined;
  if (pronoun === 'i') return substituteFirstPerson(context, verb);
  return verb
    ? [
        [index, name.text],
        [index + 1, verb],
      ]
    : [[index, name.text]];
}

function toDefinite(name: Name): Name | undefined {
  const { coreWords, isBareName, text } = name;
  if (isBareName) return name;
  const [first] = coreWords;
  const last = coreWords[coreWords.length - 1];
  const isVerb =
    (isPastTense(last) || MODALS.has(last) || AUXILIARIES.has(last)) &&
    !name.isArticledName &&
    !/^(?:the|an?)$/.test(coreWords.at(-2) ?? '');
  if (isVerb || text.split(/ |(?=n't|')/).some((word) => CLAUSE_WORD.test(word.toLowerCase()))) return undefined;
  if (/^(?:another|one|other|lots|plenty|such|more|about|over|nearly|almost)$/.test(first)) return undefined;
  // The article of a title such as "A Tale of Two Cities" cannot change.
  if (first === 'a' || first === 'an')
    return name.isArticledName || /^(?:lot|few|couple|number|bit)$/.test(coreWords[1])
      ? undefined
      : setArticle(name, 'the', true);
  return NUMERAL.test(first) && coreWords.length > 1 ? setArticle(name, 'the', false) : name;
}

export const englishRules: LanguageRules = {
  isTarget: (analyzer, { start, kind }) => !kind && TARGETS.has(analyzer.getWord(start)),
  toDefinite,
  substitute: substitutePronoun,
};
