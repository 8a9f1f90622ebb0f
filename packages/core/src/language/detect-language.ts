/** Frequent words of each language. A word votes for every language that lists it. */
const FUNCTION_WORDS = {
  en: 'the and of to that with she his it you they for this are from not be have',
  es: 'el los las y por para pero su sus muy fue está ella como',
  nl: 'het een van ik hij zij ze niet dat op voor zijn haar met naar maar heeft',
  de: 'und ist nicht das ein eine sie ich von mit auf dem sich wurde im',
  fr: 'les et est des une il elle dans pour qui pas au du je sur avec',
  it: 'di che è della per non gli nel sono dei più alla',
  ca: 'els amb és dels però aquest aquesta el les per va més també als pel hi seva',
  // Without these entries, such texts would be detected as English, Spanish or Italian.
  pt: 'não uma em os ao aos são foi seu sua por para como está',
  pl: 'się nie że jest oraz przez dla czy tak ale od po',
  no: 'og ikke ikkje det til som på av har',
};

/** Further function words, for a text that is too short for `FUNCTION_WORDS` alone. */
const FALLBACK_WORDS: Record<string, string> = {
  en: 'i me my we us our your he him her its them their a an in on at by is was were has had will',
  es: 'yo tú él ellos ellas usted nosotros mi me se lo le la un una de del al en con que es',
  nl: 'jij je wij we hem hun mijn zich de en in aan is was die',
  de: 'er es ihn ihm ihr wir der die den in zu war hat',
  fr: 'tu nous vous ils elles lui son sa ses le la un de à en que',
  it: 'io lui lei loro suo sua il lo la un una e ha',
  pt: 'eu você ele ela eles elas o a um de do da e é que',
};

/** Scripts with the language that is assumed for each. Japanese precedes Chinese, whose characters it shares. */
const SCRIPTS: [language: string, pattern: RegExp][] = [
  ['ja', /[\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ['zh', /\p{sc=Han}/gu],
  ['ko', /\p{sc=Hangul}/gu],
  ['ru', /\p{sc=Cyrillic}/gu],
  ['ar', /\p{sc=Arabic}/gu],
  ['he', /\p{sc=Hebrew}/gu],
];

const SAMPLE_WORD_COUNT = 300;
const SAMPLE_LENGTH = 2000;
const SHORT_TEXT_LENGTH = 400;
/**
 * A language needs at least one vote per this many words, so that a quoted English title does not make a Russian text
 * English.
 */
const MAX_WORDS_PER_VOTE = 30;
const MIN_SCRIPT_SHARE = 0.1;

/** @param prefersListOrder Whether a tie goes to the language that is listed first, and not to the first to reach the count. */
function createVoter(wordsByLanguage: Record<string, string>, prefersListOrder = false): (text: string) => string {
  const languagesByWord = new Map<string, string[]>();
  for (const [language, words] of Object.entries(wordsByLanguage)) {
    for (const word of words.split(' ')) languagesByWord.set(word, [...(languagesByWord.get(word) ?? []), language]);
  }
  return (text) => {
    const votes = new Map<string, number>();
    let winner = 'und';
    let wordCount = 0;
    for (const [word] of text.matchAll(/\p{L}{1,30}/gu)) {
      if (++wordCount > SAMPLE_WORD_COUNT) break;
      for (const language of languagesByWord.get(word.toLowerCase()) ?? []) {
        const count = (votes.get(language) ?? 0) + 1;
        votes.set(language, count);
        if (count > (votes.get(winner) ?? 0)) winner = language;
      }
    }
    if (prefersListOrder && winner !== 'und')
      winner = Object.keys(wordsByLanguage).find((language) => votes.get(language) === votes.get(winner)) ?? winner;
    return (votes.get(winner) ?? 0) * MAX_WORDS_PER_VOTE >= wordCount ? winner : 'und';
  };
}

/**
 * The first and most reliable step of `detectLanguage`. The word splitter uses it alone, since its language-neutral
 * rules are safer than those of a wrong language.
 */
export const detectByFunctionWords = /* @__PURE__ */ createVoter(FUNCTION_WORDS);
const detectByAllWords = /* @__PURE__ */ createVoter(
  Object.fromEntries(
    Object.entries(FUNCTION_WORDS).map(([language, words]) => [language, `${words} ${FALLBACK_WORDS[language] ?? ''}`]),
  ),
  true,
);

function detectByScript(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const countMatches = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const letterCount = countMatches(/\p{L}/gu);
  return SCRIPTS.find(([, pattern]) => countMatches(pattern) > MIN_SCRIPT_SHARE * letterCount)?.[0];
}

/**
 * Detects the language of the start of `text` from its function words and script.
 * @returns An ISO 639-1 code, or `und` if there is no evidence.
 */
export function detectLanguage(text: string): string {
  const language = detectByFunctionWords(text);
  const fallback = language === 'und' ? (detectByScript(text) ?? language) : language;
  // In a short text one homograph can decide the vote, such as the Dutch "met" in "Ann met him".
  const isShort = text.length <= SHORT_TEXT_LENGTH;
  return isShort && (fallback === 'und' || fallback in FALLBACK_WORDS) ? detectByAllWords(text) : fallback;
}

/** Returns the primary subtag of a language tag, with two letters where such a code exists: `en` for `eng` or `en_GB`. */
export function getPrimaryLanguage(tag: string): string {
  const [subtag] = tag.toLowerCase().split(/[-_]/);
  return /^[a-z]{3}$/.test(subtag) ? new Intl.Locale(subtag).baseName.split('-')[0] : subtag;
}
