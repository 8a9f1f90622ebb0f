/** English words that express gender, in lower case. */

export type Gender = 'female' | 'male';

export const pronounGenders = new Map<string, Gender>([
  ...['she', 'her', 'hers', 'herself'].map((word) => [word, 'female'] as const),
  ...['he', 'him', 'his', 'himself'].map((word) => [word, 'male'] as const),
]);

function splitWords(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** `male:female`. If a word is in several pairs, the first gives its counterpart. */
const PAIRS = `
  he:she himself:herself him:her his:hers
  mr:ms mr:mrs mr.:ms. mr.:mrs. mister:madam sir:madam sir:ma'am monsieur:madame monsieur:mademoiselle
  man:woman men:women boy:girl boys:girls gentleman:lady gentlemen:ladies guy:girl lad:lass lads:lasses
  male:female males:females father:mother fathers:mothers dad:mom dads:moms dad:mum daddy:mommy daddy:mummy
  papa:mama papa:mamma son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives
  uncle:aunt uncles:aunts nephew:niece nephews:nieces boyfriend:girlfriend boyfriends:girlfriends fiancé:fiancée
  grandfather:grandmother grandfathers:grandmothers grandpa:grandma grandpa:granny grandson:granddaughter
  grandsons:granddaughters stepfather:stepmother stepson:stepdaughter godfather:godmother widower:widow
  bridegroom:bride boyhood:girlhood manhood:womanhood fatherhood:motherhood schoolboy:schoolgirl
  king:queen kings:queens prince:princess princes:princesses emperor:empress duke:duchess baron:baroness
  monk:nun monks:nuns wizard:witch landlord:landlady waiter:waitress headmaster:headmistress
  chairman:chairwoman spokesman:spokeswoman businessman:businesswoman congressman:congresswoman
  policeman:policewoman salesman:saleswoman englishman:englishwoman frenchman:frenchwoman`;

/** `word:counterpart`, where the counterpart is neutral or has other senses, and so is not swapped back. */
const ONE_WAY_PAIRS = `
  actress:actor actresses:actors heroine:hero hostess:host goddess:god mistress:master countess:count
  maid:manservant maiden:youth`;

const pairs = splitWords(PAIRS).map((pair) => pair.split(':') as [string, string]);

/** The counterpart of each gendered word. For "her" and "his", the context may require a different counterpart. */
export const counterparts = new Map<string, string>([
  ...pairs.flatMap(([male, female]) => [[male, female] as const, [female, male] as const]).reverse(),
  ...splitWords(ONE_WAY_PAIRS).map((pair) => pair.split(':') as [string, string]),
]);

/** Counterparts of words that are gendered only as a title before a name. */
export const titleCounterparts = new Map([
  ['miss', 'mr.'],
  ['lord', 'lady'],
  ['lady', 'lord'],
  ['dame', 'sir'],
]);

/** Titles and ranks without gender. They are capitalized like names, and the name after one may be a surname. */
export const neutralTitles = new Set(
  splitWords(`
    dr dr. doctor prof prof. professor president senator sen. governor gov. mayor minister prime secretary judge justice
    captain capt. colonel general major lieutenant sergeant admiral officer saint st st. pope bishop reverend rev.
    count master chief coach god`),
);

/** Words that do not start the noun phrase of a possessive determiner, so "her" before one is an object. */
export const nonNominalWords = new Set(
  splitWords(`
    a an the this that these those some any no all both each another my your his her its our their
    i you he she it we they me him us them something anything nothing everything
    and or but nor so yet because if unless although though while when whenever where whether as than then
    what who whom whose which why how
    about above across after against along among around at before behind below beside between beyond by down during
    for from in inside into like near of off on onto out outside over round since through till to toward towards
    under until up upon with within without
    again ago alone already also always anyway apart aside away enough ever forever here never not n't now often once
    there today together tomorrow tonight too twice well yesterday
    am are is was were be been has have had do does did would could should shall can must
    go come know see say tell get feel think take make`),
);
