import { createWordSet, isFunctionWord } from '@coref/core/internal';
import { inflectThirdPerson, isAdverb, isPastTense, MODALS, TENSE_AMBIGUOUS } from '../../naming/english-verbs.js';
import type { PhraseAnalyzer } from '../../naming/phrase-analyzer.js';
import type { RuleContext, Substitutions } from './types.js';
import { getFollowingWords, getPrecedingWords, isWord } from './word-patterns.js';

const AGREEING_AUXILIARY = /^(?:am|do|have)$/;
const PAST_AUXILIARY = /^(?:was|were|did|had)$/;
const BEFORE_INVERSION = /^(?:what|where|when|why|how|who|whom|which|so|nor|neither|and|but|or)$/;
/** Words after "I" that are not an inflectable verb. */
const NOT_INFLECTABLE = createWordSet(
  'ai gotta wanna gonna dunno better sort kind be been done seen mean wan gon uh um er sure pretty sorry',
);
const MAX_SENTENCE_WORDS = 100;

export function isEnglishFirstPerson(analyzer: PhraseAnalyzer, index: number): boolean {
  return /^(?:i|me|my|mine|myself)$/.test(analyzer.getWord(index)) && analyzer.getLexicon(index).language === 'en';
}

/** Whether a later verb may share the subject, as "work" does in "I live here and work there". */
function hasCoordinatedVerb({ analyzer }: RuleContext, verbIndex: number, isPresent: boolean): boolean {
  const lexicon = analyzer.getLexicon(verbIndex);
  const words = getFollowingWords(analyzer, verbIndex, MAX_SENTENCE_WORDS);
  return words.some((word, offset) => {
    if (!/^(?:and|but|or|,)$/.test(word)) return false;
    const distance = words.slice(offset + 1).findIndex((later) => !isAdverb(later));
    if (distance < 0 || words[offset + 1] === 'so') return false;
    const index = verbIndex + offset + distance + 2;
    const candidate = analyzer.getWord(index);
    if (AGREEING_AUXILIARY.test(candidate)) return true;
    if (!isPresent || !/^\p{Ll}+$/u.test(analyzer.document.words[index].text)) return false;
    const isOtherClass =
      isFunctionWord(candidate, lexicon) || /(?:[^s]s|ing)$|^(?:because|if|when|though|please)$/.test(candidate);
    return (
      !isOtherClass && !isPastTense(candidate) && !MODALS.has(candidate) && analyzer.getMentionEnd(index) === index
    );
  });
}

/** Handles "am I", "don't I" and "can I". */
function substituteInverted(context: RuleContext, auxiliaryIndex: number): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const auxiliary = analyzer.getWord(auxiliaryIndex);
  if (!AGREEING_AUXILIARY.test(auxiliary)) return [[index, name.text]];
  const [previous = ''] = getPrecedingWords(analyzer, auxiliaryIndex, 1);
  if (isWord(previous) && !BEFORE_INVERSION.test(previous)) return undefined;
  return [
    [auxiliaryIndex, inflectThirdPerson(auxiliary)],
    [index, name.text],
  ];
}

/**
 * Replaces the subject "I" and makes its verb agree in the third person.
 * @param contractedVerb The full form of a contraction that follows "I".
 */
export function substituteFirstPerson(context: RuleContext, contractedVerb?: string): Substitutions | undefined {
  const { analyzer, index, name } = context;
  const preceding = getPrecedingWords(analyzer, index, MAX_SENTENCE_WORDS);
  const auxiliaryDistance = preceding.at(-1) === "n't" ? 2 : 1;
  const auxiliary = preceding.at(-auxiliaryDistance) ?? '';
  if (
    !contractedVerb &&
    (AGREEING_AUXILIARY.test(auxiliary) || PAST_AUXILIARY.test(auxiliary) || MODALS.has(auxiliary))
  ) {
    const isQuestion = getFollowingWords(analyzer, index, MAX_SENTENCE_WORDS).includes('?');
    const isElliptical = /^(?:so|nor|neither)$/.test(preceding.at(-auxiliaryDistance - 1) ?? '');
    return isQuestion || isElliptical ? substituteInverted(context, index - auxiliaryDistance) : undefined;
  }

  const following = getFollowingWords(analyzer, index, 4);
  const verbIndex = index + 1 + (contractedVerb ? 0 : following.findIndex((word) => !isAdverb(word)));
  const verb = contractedVerb ?? analyzer.getWord(verbIndex);
  const isUninflected = MODALS.has(verb) || isPastTense(verb);
  if (hasCoordinatedVerb(context, verbIndex, !isUninflected && verb !== 'am')) return undefined;
  if (isUninflected)
    return contractedVerb
      ? [
          [index, name.text],
          [verbIndex, verb],
        ]
      : [[index, name.text]];

  const isVerb = /^[a-z]+$/.test(verb) && (verb === 'like' || !isFunctionWord(verb, analyzer.getLexicon(index)));
  if (!isVerb || TENSE_AMBIGUOUS.has(verb) || NOT_INFLECTABLE.has(verb) || /^(?:are|is)$/.test(verb)) return undefined;
  if (verb === 'see' && !isWord(analyzer.getWord(verbIndex + 1))) return undefined;
  // In "Ann and I live here" the subject is plural.
  const mayBeConjunct = /^(?:and|or)$/.test(auxiliary) && isWord(preceding.at(-2) ?? '') && !preceding.includes('i');
  if (mayBeConjunct && verb !== 'am') return undefined;
  return [
    [index, name.text],
    [verbIndex, inflectThirdPerson(verb)],
  ];
}
