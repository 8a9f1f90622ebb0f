const PERSONAL = '[我你您妳他她它牠祂咱][们們俩倆]?(?![们們俩倆])';
/** Words that start with a pronoun's character but contain no mention: "others", "our country", "hello". */
const LEXICALIZED = '他[人国國乡鄉杀殺日方处處]|我[国國军軍方]|[你您]好';
/** The possessive 其 is a mention only before these; 其他, 其实 and 其余 contain none. */
const POSSESSIVE = '其(?=[中后後间間所为為])';
/** Prepositions and verbs that the dictionary joins to a following pronoun. 吉他 and 尤其 start with none of them. */
const GOVERNOR = '[与與及以由为為给給对對向把被让讓和跟将將使令祝爱愛是]';

const LEADING_PRONOUN = new RegExp(`^(?!${LEXICALIZED})(?:${PERSONAL}|${POSSESSIVE})`);
const BEFORE_PRONOUN = new RegExp(`^${GOVERNOR}(?=(?:${PERSONAL}|其)$)`);

/** Splits a dictionary word at the pronouns in it, so that 他 in 他是 can be a mention. */
export function splitChinesePronouns(word: string): string[] {
  const first = word.length > 1 ? (LEADING_PRONOUN.exec(word) ?? BEFORE_PRONOUN.exec(word))?.[0] : undefined;
  return first && first !== word ? [first, ...splitChinesePronouns(word.slice(first.length))] : [word];
}
