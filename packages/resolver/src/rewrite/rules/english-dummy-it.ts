import { AUXILIARIES, isAdverb, isPastParticiple, MODALS } from '../../naming/english-verbs.js';
import type { PhraseAnalyzer } from '../../naming/phrase-analyzer.js';
import { createWordPattern, getFollowingWords, getPrecedingWords, isWord } from './word-patterns.js';

const COPULA =
  createWordPattern(`is was 's be been being bec[ao]mes? seem(?:s|ed)? appear(?:s|ed)? remain(?:s|ed)? feels? felt
  looks? looked sounds? gets? got getting`);
/** Predicates of weather and time. */
const AMBIENT =
  createWordPattern(`rain(?:s|ed|ing|y)? snow(?:s|ed|ing|y)? drizzl\\w+ pouring sunny cloudy windy foggy freezing
  noon midnight morning evening night time late early dark (?:mon|tues|wednes|thurs|fri|satur|sun)day \\d\\d?:\\d\\d`);
/** Verbs whose subject "it" anticipates a clause: "it turns out that", "it takes a year to". */
const EXTRAPOSING_VERB =
  createWordPattern(`turn(?:s|ed)? happen(?:s|ed)? follows matter(?:s|ed)? takes? took costs? helps
  occur(?:s|red)? emerged depends makes? made hurts pays surprised struck`);
/** Participles that take a "to" complement with a referential subject: "it is expected to open". */
const RAISING_PREDICATE = createWordPattern(
  '\\w+ed \\w+ing set due able unable about ready likely unlikely known built made meant',
);
const SMALL_CLAUSE_VERB = createWordPattern(
  'ma[kd]es? making f(?:inds?|ound|inding) consider(?:s|ed)? deem(?:s|ed)? thought',
);
const COMPLEMENTIZER = /^(?:that|whether|if|how|why|what|who|when|where|because|since|until|before|like|as)$/;
const IDIOM = new RegExp(
  `^(?:(?:damn|darn|face|appreciate[sd]?|doubt|mention|forget|blew|beat|call|cool|believe) it|ma[kd](?:es?|ing) it (?:to|through|into|out|home|in|on|back)` +
    `|(?:takes?|took|taking) it (?:easy|from)|it comes? to|it came to|(?:is|'s) it(?: going|$))\\b`,
);
const MAX_PREDICATE_WORDS = 8;

/** Whether the previous sentence is a question with "who", which "it was the landlord" answers. */
function followsWhoQuestion(analyzer: PhraseAnalyzer, index: number): boolean {
  const previous = analyzer.document.sentences[analyzer.getSentenceIndex(index) - 1];
  if (!previous) return false;
  const words = analyzer.getWords({ start: Math.max(previous.start, previous.end - 40), end: previous.end });
  return words.includes('?') && words.includes('who');
}

/** Whether the word at `index` is an "it" without a referent: extraposition, cleft, weather, time or idiom. */
export function isDummyIt(analyzer: PhraseAnalyzer, index: number): boolean {
  if (analyzer.getWord(index) !== 'it') return false;
  const [previous = ''] = getPrecedingWords(analyzer, index, 2)
    .filter((word) => word !== "n't")
    .slice(-1);
  const following = getFollowingWords(analyzer, index, 20).filter(
    (word) => !isAdverb(word) || /^(?:early|(?:un)?likely)$/.test(word),
  );
  const clauseEnd = following.findIndex((word) => (!isWord(word) && word !== '-') || word === 'but');
  const words = clauseEnd < 0 ? following : following.slice(0, clauseEnd);
  if (IDIOM.test(`${previous} it ${words[0] ?? ''}`.trimEnd()) || IDIOM.test(`it ${words.join(' ')}`)) return true;
  if (/^(?:ma[kd]es?|making)$/.test(previous) && words.length === 0) return true;

  const verbCount = words.findIndex((word) => !COPULA.test(word) && !AUXILIARIES.has(word) && !MODALS.has(word));
  const verbs = verbCount < 0 ? words : words.slice(0, verbCount);
  const predicate = words.slice(verbs.length, verbs.length + MAX_PREDICATE_WORDS);
  const [head = ''] = predicate;
  if (AMBIENT.test(head) && (verbs.length > 0 || /^(?:rain|snow|drizzl)/.test(head))) return true;

  // "Is it true that" and "makes it hard to" have their verb before "it".
  const isSmallClause = SMALL_CLAUSE_VERB.test(previous);
  const isCopular = verbs.some((verb) => COPULA.test(verb)) || /^(?:is|was)$/.test(previous);
  if (isCopular && followsWhoQuestion(analyzer, index)) return true;
  if (!isCopular && !isSmallClause && !EXTRAPOSING_VERB.test(head)) return false;
  if (/^(?:worth|up|no)$/.test(head)) return head !== 'up' || predicate[1] === 'to';
  return predicate.some((word, offset) => {
    if (word === 'to') {
      const isPreposition = analyzer.getLexicon(index).determiners.has(words[verbs.length + offset + 1]);
      return !isPreposition && offset > 0 && !RAISING_PREDICATE.test(predicate[offset - 1]);
    }
    // A cleft has "that" or "who" after a whole phrase. Other complementizers count only near the verb.
    if (word === 'that' || word === 'who') return offset <= 1 || !isPastParticiple(head);
    const isSubject = offset <= 1 && /^(?:i|we|you|he|she|they|there)$/.test(word);
    return isSubject || (offset <= 2 && COMPLEMENTIZER.test(word) && !(offset > 0 && /^(?:as|like)$/.test(word)));
  });
}
