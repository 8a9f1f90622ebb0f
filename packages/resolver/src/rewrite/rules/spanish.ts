import { createWordSet, isFunctionWord } from '@coref/core/internal';
import { guessDefiniteArticle } from './spanish-gender.js';
import type { LanguageRules, Name, RuleContext, Substitutions } from './types.js';
import { createWordPattern, getFollowingWords, getPrecedingWords, isWord, setArticle } from './word-patterns.js';

const TARGETS = createWordSet('él ella ellos ellas su sus');
const PLURAL_DETERMINER = /^(?:l[oa]s|est?[oa]s|aquell[oa]s|sus|mis|nuestr[oa]s|amb[oa]s)$/;
const NUMERAL = createWordPattern('dos tres cuatro cinco seis siete ocho nueve diez once doce veinte \\d[\\d.]*');
/** Nouns that form an idiom or a title with "su": "a su vez", "Su Majestad". */
const IDIOM_NOUNS =
  createWordSet(`vez parte caso día momento juicio favor cargo pesar manera modo gusto entender parecer alrededor
  contra lugar sitio mayoría totalidad conjunto paso tiempo cuenta antojo costa majestad señoría santidad alteza excelencia`);
const INVARIABLE_ADJECTIVE = createWordPattern(
  'gran grandes (?:mejor|peor|mayor|menor|principal|actual|anterior|posible|reciente)(?:e?s)? ex dos tres',
);
const MAX_POSSESSED_WORDS = 3;

/** Clitics and adverbs that occur between a subject and its verb. */
const PREVERBAL = createWordSet(
  'me te se nos os lo la le los las les no ya nunca jamás también tampoco siempre aún todavía sólo solo apenas',
);
const BEFORE_SUBJECT =
  createWordPattern(`[,;:] \\d+ que porque cuando aunque pero si mientras donde pues después luego entonces ayer
  hoy ahora además`);
const FIRST_OR_SECOND_PERSON =
  createWordPattern(`\\p{L}*(?:[éíiso]|oy|aste) (?!(?:ins|ex|cons|res|as|pers)iste)\\p{L}+iste he
  (?:dij|hic|tuv|estuv|pud|pus|quis|sup|vin|traj)e`);
const IRREGULAR_THIRD_PERSON = /(?:dijo|hizo|tuvo|pudo|puso|quiso|supo|vino|trajo|dujo|^dio|^vio|^es|^esté)$/;

function isThirdPerson(verb: string): boolean {
  return IRREGULAR_THIRD_PERSON.test(verb) || !FIRST_OR_SECOND_PERSON.test(verb);
}

function isPlural({ coreWords, isCoordination, isBareName }: Name): boolean {
  return isCoordination || PLURAL_DETERMINER.test(coreWords[0]) || (!isBareName && /(?:[^ií]s)$/.test(coreWords[0]));
}

/** Substitutes `text` at `index`, and contracts a preceding "a" or "de" with an initial "el". */
function substituteWithContraction({ analyzer, index }: RuleContext, text: string): Substitutions {
  const previous = analyzer.getWord(index - 1);
  if (!/^(?:a|de)$/.test(previous) || !/^el(?: |$)/.test(text)) return [[index, text]];
  return [
    [index - 1, `${previous}l`],
    [index, text.slice('el '.length)],
  ];
}

function substituteStressedPronoun(context: RuleContext): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const [previous, pronoun, next] = analyzer.getWords({ start: index - 1, end: index + 2 });
  if (/^(?:mism[oa]s?|sol[oa]s?|dos|tres)$/.test(next) || /^tod[oa]s$/.test(previous)) return undefined;
  if (pronoun.endsWith('s') !== isPlural(name)) return undefined;
  // The partitive "siete de ellos" requires a definite group.
  const isDefinite = name.isBareName || PLURAL_DETERMINER.test(name.coreWords[0]);
  if (pronoun.endsWith('s') && /^(?:de|entre)$/.test(previous) && !isDefinite) return undefined;
  return substituteWithContraction(context, name.text);
}

/** Converts "su padre" to "el padre de Ana", if the noun has a known gender and no complement. */
function substitutePossessive(context: RuleContext): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const lexicon = analyzer.getLexicon(index);
  const mentionWords = analyzer.getWords({ start: index + 1, end: Math.max(index + 1, analyzer.getMentionEnd(index)) });
  const words = mentionWords.includes(',') ? mentionWords.slice(0, mentionWords.indexOf(',')) : mentionWords;
  const lastIndex = index + words.length;
  const isSimple = words.every(
    (word, offset) =>
      /^\p{Ll}+$/u.test(analyzer.document.words[index + 1 + offset].text) &&
      !isFunctionWord(word, lexicon) &&
      !IDIOM_NOUNS.has(word),
  );
  if (words.length === 0 || words.length > MAX_POSSESSED_WORDS || !isSimple) return undefined;
  // A following complement or conjunct would attach to the name.
  const [next = '', afterNext = ''] = getFollowingWords(analyzer, lastIndex, 2);
  if (/^(?:del?|que)$/.test(next) || (/^[yeo]$/.test(next) && !/^sus?$/.test(afterNext))) return undefined;
  if (/^\p{Lu}/u.test(analyzer.document.words[lastIndex + 1]?.text ?? '') && isWord(next)) return undefined;

  const noun = words.find((word) => !INVARIABLE_ADJECTIVE.test(word));
  const article = noun && guessDefiniteArticle(noun, analyzer.getWord(index) === 'sus');
  if (!article) return undefined;
  const possessor = name.text.startsWith('el ') ? `d${name.text}` : `de ${name.text}`;
  return [
    ...substituteWithContraction(context, article),
    [lastIndex, `${analyzer.document.words[lastIndex].text} ${possessor}`],
  ];
}

/** Inserts the subject of a third-person verb, before its clitics and negation. */
function insertSubject({ analyzer, index, name }: RuleContext): Substitutions | undefined {
  const verb = analyzer.getWord(index);
  if (!isThirdPerson(verb) || verb.endsWith('n') !== isPlural(name)) return undefined;
  const preceding = getPrecedingWords(analyzer, index, 60);
  const isImpersonal = verb === 'hay' || (/^trat/.test(verb) && preceding.at(-1) === 'se');
  if (isImpersonal || preceding.includes('¿')) return undefined;
  const preverbalCount = preceding.length - 1 - preceding.findLastIndex((word) => !PREVERBAL.has(word));
  const start = index - preverbalCount;
  const before = preceding.slice(0, preceding.length - preverbalCount);
  const { words } = analyzer.document;

  // A reporting verb after a quotation precedes its subject: «Sí», dijo Ana.
  const followsQuotation = /["”»] ,$|, ["”»]$|\p{L}.* [—–-]$/u.test(before.join(' '));
  const [next = ''] = getFollowingWords(analyzer, index, 1);
  if (followsQuotation) return isWord(next) ? undefined : [[index, `${words[index].text} ${name.text}`]];
  if (before.some(isWord) && !BEFORE_SUBJECT.test(before[before.length - 1])) return undefined;
  // In "Ana llegó, comió y salió" the verbs share one subject.
  if (before.at(-1) === ',' && (!isWord(next) || before.includes(name.coreWords.at(-1) ?? ''))) return undefined;
  return [[start, `${name.text} ${words[start].text.toLowerCase()}`]];
}

function toDefinite(name: Name): Name | undefined {
  const [first, second = ''] = name.coreWords;
  if (name.isBareName || /^(?:el|l[aoe]s?|est?[eoa]s?|aquel\p{L}*|sus?|mis?|nuestr[oa]s?|amb[oa]s)$/u.test(first))
    return name;
  const isIndefinite = /^un(?:a|[oa]s)?$/.test(first);
  if (isIndefinite) return setArticle(name, { un: 'el', una: 'la', unos: 'los' }[first] ?? 'las', true);
  if (name.isCoordination || /^\p{Lu}/u.test(name.text)) return name;
  // A common noun needs an article, which the mention lacks after "del" or "al".
  const isCounted = NUMERAL.test(first);
  const article = guessDefiniteArticle(isCounted ? second : first, isCounted || first.endsWith('s'));
  return article && !/^otr/.test(first) ? setArticle(name, article, false) : undefined;
}

export const spanishRules: LanguageRules = {
  isTarget: (analyzer, { start, kind }) => (kind ? kind === 'zero' : TARGETS.has(analyzer.getWord(start))),
  // "su" agrees with its possessor in neither gender nor number, and its links are less reliable than their confidence.
  adjustThreshold: (analyzer, index, threshold) =>
    /^sus?$/.test(analyzer.getWord(index)) ? Math.sqrt(threshold) : threshold,
  toDefinite,
  substitute: (context) => {
    if (context.kind) return insertSubject(context);
    return context.analyzer.getWord(context.index).startsWith('su')
      ? substitutePossessive(context)
      : substituteStressedPronoun(context);
  },
};
