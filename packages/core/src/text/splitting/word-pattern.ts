import {
  ABBREVIATION,
  ELIDED,
  ENGLISH_CLITIC,
  ENGLISH_PREFIX,
  FRENCH_ENCLITIC,
  HYPHENATED_PRONOUN,
  LEADING_ABBREVIATION,
  NUMBER_ABBREVIATION,
  SENTENCE_OPENER,
} from './word-lists.js';

const { raw } = String;

/** A letter of a script that puts no spaces between words. */
export const UNSPACED = raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ーｰﾞﾟ〆[[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{M}]]]`;
/** Word separators: whitespace, control and format characters. */
export const GAP = raw`[\s\p{Cc}\p{Cf}]`;

// Every quantifier is bounded, so a failed match costs constant time.
const LETTER = raw`[[\p{L}\p{M}\p{N}\u00ad\u200c\u200d\u2060]--${UNSPACED}]`;
const LETTERS = `${LETTER}{1,100}`;
const END = `(?!${LETTER})`;
const APOSTROPHE = `['’]`;
const HYPHEN = raw`[\-‐‑]`;
const SPACE = raw`\s{1,20}`;

const URL_PATTERN = raw`(?:(?:https?|ftp)://|www\.)[[\p{L}\p{N}!-~]--["<>]--${UNSPACED}]{0,500}[\w\/=]`;
const EMAIL = raw`\w[\w.+\-]{0,63}@[\w\-]{1,63}(?:\.[\w\-]{1,63}){1,8}`;
const HANDLE = raw`(?<!${LETTER})[@#][A-Za-z]\w{0,63}${END}`;
const ACRONYM = raw`(?:(?:[[\p{Lu}\p{Ll}]]|\p{Lu}{2})\.){2,8}${END}`;
const INITIAL = raw`(?<![°º'’])\p{Lu}\p{M}?\.(?!\.)(?=\s{0,20}\p{L})(?!${SPACE}${SENTENCE_OPENER}${END})`;
const LIST_NUMBER = raw`(?<=^|[\n\r])\d{1,2}\.(?= )`;
const FRACTION = raw`(?<=\s)\.\d{1,20}`;
const ABBREVIATED_WORD = raw`(?:${LEADING_ABBREVIATION}|${ABBREVIATION})\.(?!\.)${END}|${LEADING_ABBREVIATION}\.(?=\p{Lu})|${NUMBER_ABBREVIATION}\.(?=\s{0,20}\d)|v\.(?=\s)`;
const EMOJI_PART = raw`\p{Extended_Pictographic}[\p{M}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]{0,16}`;
const EMOJI = raw`\p{Regional_Indicator}{2}|${EMOJI_PART}(?:\u200d${EMOJI_PART}){0,8}`;
const SYMBOL = raw`\.{2,20}|[!?]{2,20}|-{2,20}|,,|[^\s]\p{M}{0,16}`;

/** Punctuation inside a word in any language: 1,000.5, 10:30, R&D, file_name, example.com, col·legi, צה"ל. */
const JOINERS = [
  raw`(?<=\p{Nd})[.,:\/٫٬](?=\p{Nd})`,
  raw`(?<=\p{Lu})&(?=\p{Lu})`,
  raw`[_·׳״]`,
  raw`\.(?=(?:com|org|net|edu|gov|io|js|txt|pdf|html)${END})`,
  raw`(?<=\p{sc=Hebrew})"`,
];

/** Returns a language's tokenization rules. GUM splits compounds and clitics; AnCora and OpenBoek do not. */
function getConventions(language: string): { words: string[]; joiners: string[] } {
  const clitic = `${APOSTROPHE}${ENGLISH_CLITIC}${END}`;
  const negation = `[nN]${APOSTROPHE}[tT]${END}`;
  const clitics = [`[A-Za-z]{2,6}(?=${negation})`, negation, raw`(?<=[${LETTER}.\)])${clitic}`];
  const elision = raw`${ELIDED}${APOSTROPHE}(?=\p{L})(?!${ENGLISH_CLITIC}${END})`;
  const enclitic = language === 'fr' ? `(?:${HYPHENATED_PRONOUN}|${FRENCH_ENCLITIC})` : HYPHENATED_PRONOUN;
  const bareEnclitic = `${HYPHEN}${enclitic}${END}(?!${HYPHEN})`;
  // The "-t" of "a-t-il" is a word of its own, so that "-il" can be a mention.
  const pronoun = `(?:${HYPHEN}t(?=${bareEnclitic})|${bareEnclitic})`;
  const verbPronoun = `(?<=${LETTER})${pronoun}`;
  const compound = `(?!${pronoun})${HYPHEN}`;
  switch (language) {
    case 'en':
      return {
        words: clitics,
        joiners: [`(?!${clitic})${APOSTROPHE}`, `(?<=(?<!${LETTER})${ENGLISH_PREFIX})${HYPHEN}`],
      };
    case 'es':
      return { words: [raw`\d{1,9}(?:[.,]\d{1,9})?%`], joiners: [APOSTROPHE, HYPHEN] };
    case 'nl':
      return { words: [`${APOSTROPHE}[tskmnr]${END}`, verbPronoun], joiners: [APOSTROPHE, compound] };
    case 'ca': {
      // "se'n" is two pronouns, but a verb keeps its enclitics ("veure'l", "fer-ho"), which are attached mentions.
      const reduced = `${APOSTROPHE}(?:ls?|ns?|[mst])${END}`;
      const elided = raw`[dlmnstDLMNST]${APOSTROPHE}(?=[\p{L}\p{N}])`;
      return {
        words: [`[smtSMT]e(?=${reduced})`, `(?<=${LETTER})${reduced}`, elided],
        joiners: [APOSTROPHE, HYPHEN],
      };
    }
    case 'de':
      return {
        words: [raw`\d{1,2}\.(?=${SPACE}\p{L})(?!${SPACE}${SENTENCE_OPENER}${END})`],
        joiners: [APOSTROPHE, HYPHEN],
      };
    case 'no':
    case 'nb':
    case 'nn':
      return { words: [raw`\d{1,2}\.(?=${SPACE}\p{Ll})`], joiners: [APOSTROPHE, HYPHEN] };
    default:
      return { words: [...clitics, elision, verbPronoun], joiners: [`(?!${clitic})${APOSTROPHE}`, compound] };
  }
}

const patterns = new Map<string, RegExp>();

/** Returns a sticky pattern for one word of a spaced script, or one symbol. It matches at any non-whitespace character. */
export function getWordPattern(language: string): RegExp {
  let pattern = patterns.get(language);
  if (!pattern) {
    const { words, joiners } = getConventions(language);
    const word = `${LETTERS}(?:(?:${[...JOINERS, ...joiners].join('|')})${LETTERS}){0,10}`;
    const special = [URL_PATTERN, EMAIL, HANDLE, ACRONYM, ABBREVIATED_WORD, INITIAL, LIST_NUMBER, FRACTION];
    pattern = new RegExp([...special, ...words, word, EMOJI, SYMBOL].join('|'), 'vy');
    patterns.set(language, pattern);
  }
  return pattern;
}
