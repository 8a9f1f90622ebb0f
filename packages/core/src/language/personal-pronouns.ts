import type { MentionSpan } from '../document/types.js';
import { WordReader } from './word-reader.js';

/** First person singular, second person, or third person singular by gender. */
export type PronounClass = 'first' | 'second' | 'masculine' | 'feminine';

type Paradigm = Partial<Record<PronounClass, string>>;

/**
 * Forms with another common reading are omitted, such as Spanish "lo". So are the third-person forms of languages in
 * which they agree with a noun's grammatical gender, which can differ between two descriptions of one person.
 */
const PRONOUNS: Record<string, Paradigm> = {
  en: {
    first: 'i me my mine myself',
    second: 'you your yours yourself thou thee thy thine thyself',
    masculine: 'he him his himself',
    feminine: 'she her hers herself',
  },
  es: {
    first: 'yo me mí mi mis conmigo mío mía míos mías',
    second: 'tú te ti tu tus vos contigo usted tuyo tuya',
    masculine: 'él',
    feminine: 'ella',
  },
  nl: {
    first: "ik 'k mij me mijn m'n mezelf mijzelf",
    second: 'jij je jou jouw jezelf u uw gij ge',
    masculine: "hij ie -ie hem 'm hemzelf",
    feminine: "zij haar d'r haarzelf",
  },
  ca: {
    first: "jo em m' mi meu meva meus meves",
    second: "tu et t' teu teva vostè",
    masculine: 'ell',
    feminine: 'ella',
  },
  de: {
    first: 'ich mich mir mein meine meinen meinem meiner meines',
    second: 'du dich dir dein deine deinen deinem deiner deines',
    masculine: 'er ihn',
    feminine: 'sie',
  },
  fr: {
    first: "je j' -je me m' moi -moi mon ma mes",
    second: "tu -tu te t' toi -toi ton ta tes vous -vous votre vos",
    masculine: 'il -il',
    feminine: 'elle -elle',
  },
  it: {
    first: 'io me mi mio mia miei mie',
    second: 'tu te ti tuo tua tuoi tue',
    masculine: 'lui egli',
    feminine: 'lei',
  },
  pt: {
    first: 'eu me mim meu minha meus minhas comigo',
    second: 'tu te ti você teu tua contigo',
    masculine: 'ele dele',
    feminine: 'ela dela',
  },
  no: {
    first: 'jeg eg meg min mitt mine',
    second: 'du deg din ditt dine',
    masculine: 'han ham hans',
    feminine: 'hun ho henne hennes hennar',
  },
  pl: {
    first: 'ja mnie mi mną mój moja moje',
    second: 'ty ciebie cię tobie twój twoja',
    masculine: 'on',
    feminine: 'ona',
  },
  ru: {
    first: 'я меня мне мной мой моя моё мое мои моего моей моих мою моим моём моем',
    second: 'ты тебя тебе тобой твой твоя твои вы вас вам вами ваш ваша ваши',
    masculine: 'он',
    feminine: 'она',
  },
  ar: { first: 'أنا انا', second: 'أنت أنتَ أنتِ', masculine: 'هو وهو فهو', feminine: 'هي وهي فهي' },
  he: { first: 'אני שלי אותי לי', second: 'אתה שלך אותך לך', masculine: 'הוא', feminine: 'היא' },
  id: { first: 'saya aku', second: 'kamu anda engkau' },
  ja: { first: '私 わたし 僕 ぼく 俺 おれ', second: 'あなた 君 きみ', masculine: '彼', feminine: '彼女' },
  ko: { first: '나 나는 내가 나를 내 나의 저는 제가', second: '너 너는 네가 너를 너의 당신 당신은' },
  zh: { first: '我', second: '你 您 妳', masculine: '他', feminine: '她' },
};

/** First-person forms that have no other reading in these languages, for a text that mixes them. */
const UNIVERSAL_FIRST_PERSON = /^(?:i|my|myself|yo|ik|ich|jeg|я|أنا|我)$/;

/** The endings of host words that identify the class of an implicit mention. The first match wins. */
const HOST_PATTERNS: Record<string, [PronounClass, RegExp][]> = {
  'es zero': [
    // Irregular third-person preterites also end in an unaccented "o".
    [
      'first',
      /(?<!dijo|hizo|vino|tuvo|pudo|puso|quiso|trajo|supo|hubo|dujo|^dio|^vio)(?<=o|é|í|oy|^he|^fui|^vi|dije|hice|tuve|pude|puse|quise)$/,
    ],
    ['second', /(?:[aei]ste|[aeáé]s)(?<!^es)$/],
  ],
  'ar attached': [
    ['feminine', /ها$/],
    ['masculine', /ه$/],
    ['first', /ي$/],
    ['second', /ك$/],
  ],
};

const classesByLanguage = new Map<string, Map<string, PronounClass>>();

function getClasses(language: string): Map<string, PronounClass> | undefined {
  if (!Object.hasOwn(PRONOUNS, language)) return undefined;
  let classes = classesByLanguage.get(language);
  if (!classes) {
    const paradigm = Object.entries(PRONOUNS[language]) as [PronounClass, string][];
    classes = new Map(paradigm.flatMap(([name, words]) => words.split(' ').map((word) => [word, name])));
    classesByLanguage.set(language, classes);
  }
  return classes;
}

/** Returns the class of a mention that is a personal pronoun, overt or implicit. */
export function classifyPronoun(reader: WordReader, { start, end, kind }: MentionSpan): PronounClass | undefined {
  if (end - start > 1) return undefined;
  const { language } = reader.lexicon;
  const word = reader.getWord(start);
  if (kind) {
    const host = word.replace(/\p{M}/gu, '');
    return HOST_PATTERNS[`${language} ${kind}`]?.find(([, pattern]) => pattern.test(host))?.[0];
  }
  // An acronym, such as "EU" in Portuguese.
  if (/^\p{Lu}{2,}$/u.test(reader.getText(start))) return undefined;
  const classes = getClasses(language);
  const pronounClass = classes?.get(word) ?? (UNIVERSAL_FIRST_PERSON.test(word) ? 'first' : undefined);
  if (pronounClass !== 'masculine' && pronounClass !== 'feminine') return pronounClass;
  // "he or she" and "his/her" have no definite gender.
  const isAlternative = [-1, 1].some((step) => {
    const other = classes?.get(reader.getWord(start + 2 * step));
    return /^(?:or|o|of|ou|oder|eller|или|\/)$/.test(reader.getWord(start + step)) && other && other !== pronounClass;
  });
  return isAlternative ? undefined : pronounClass;
}
