import { getPrimaryLanguage } from './detect-language.js';

const WORD_CLASSES = [
  'pronouns',
  'determiners',
  'prepositions',
  'conjunctions',
  'relatives',
  'quantifiers',
  'possessives',
] as const;

type WordClass = (typeof WORD_CLASSES)[number];

/** A language's closed word classes, in the form that `normalizeWord` returns. */
export interface Lexicon extends Record<WordClass, ReadonlySet<string>> {
  /** The primary language subtag. */
  language: string;
}

/** Splits a whitespace-separated word list. */
export function createWordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/).filter(Boolean));
}

const WORD_LISTS: Record<string, Partial<Record<WordClass, string>>> = {
  en: {
    pronouns: `i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her
      hers herself it its itself they them their theirs themselves themself this that these those who whom whose which
      what one ones both each all other another here there then thou thee thy thine ye 'em 's`,
    determiners: 'the a an this that these those my our your his her its their some any every each no another',
    prepositions: `of in on at to for with by from about into onto over under after before between through during without
      against among near like as than toward towards upon across behind around beside within throughout`,
    conjunctions: 'and or but nor &',
    relatives: 'who whom whose which that where',
    quantifiers: `no none nobody nothing neither either every everyone everybody everything each any anyone anybody anything
      some someone somebody something many much few fewer most several whoever whatever whichever which what`,
    possessives: 'my our your his her its their',
  },
  es: {
    pronouns: `yo me mí mi mis conmigo tú te ti tu tus vos contigo usted ustedes él ella ello ellos ellas lo la los las le
      les se sí su sus suyo suya suyos suyas consigo nosotros nosotras nos nuestro nuestra nuestros nuestras vosotros
      vosotras os vuestro vuestra este esta esto estos estas éste ésta éstos éstas ese esa eso esos esas ése ésa aquel
      aquél aquella aquello aquellos aquellas que quien quienes cual cuales cuyo cuya cuyos cuyas donde ambos ambas todos
      todas mismo misma mismos mismas uno otro otra allí ahí aquí`,
    determiners: `el la los las un una unos unas este esta estos estas ese esa esos esas aquel aquella mi mis tu tus su sus
      nuestro nuestra nuestros nuestras`,
    prepositions: 'de del a al en con por para sin sobre entre desde hasta hacia contra según tras ante como',
    conjunctions: 'y e o ni pero',
    relatives: 'que quien quienes cuyo cuya cuyos cuyas donde',
    quantifiers: `ningún ninguno ninguna nadie nada ni cada todo toda cualquier cualquiera cualesquiera algún alguno alguna
      algunos algunas alguien algo muchos muchas pocos pocas varios varias quienquiera qué`,
    possessives: 'mi mis tu tus su sus nuestro nuestra nuestros nuestras vuestro vuestra',
  },
  nl: {
    pronouns: `ik 'k mij me mijn m'n mezelf mijzelf jij je jou jouw jezelf u uw gij ge hij ie -ie hem 'm zijn z'n zij ze
      haar d'r het 't wij we ons onze jullie hen hun zich zichzelf zelf hemzelf haarzelf elkaar die dat deze dit wie wat
      welke wiens beide beiden allen men er daar hier`,
    determiners: `de het 't een 'n deze die dit dat mijn m'n jouw uw zijn z'n haar ons onze hun geen elke ieder iedere den`,
    prepositions:
      'van in op aan met voor naar bij uit over door om te tot onder tegen zonder tussen na achter naast als',
    conjunctions: 'en of maar want',
    relatives: 'die dat wie wiens welke waar waarin waarop waarvan waarmee',
    quantifiers:
      'geen niemand niets elk elke ieder iedere iedereen iemand iets menig sommige enkele veel vele weinig meeste welk welke',
    possessives: "mijn m'n jouw je uw zijn z'n haar ons onze hun",
  },
  de: {
    pronouns: `ich mich mir du dich dir er ihn ihm sie ihr ihnen es wir uns euch sich man der die das dem den dessen deren
      dieser diese dieses mein meine meinen meinem meiner dein deine deinen deinem deiner sein seine seinen seinem seiner
      seines ihre ihren ihrem ihrer ihres unser unsere euer eure`,
    determiners: `der die das dem den des ein eine einen einem einer eines dieser diese dieses diesem diesen mein meine meinen
      meinem meiner dein deine sein seine seinen seinem seiner seines ihr ihre ihren ihrem ihrer ihres unser unsere`,
    prepositions: 'von vom in im an auf mit für zu zum zur aus bei nach über',
    conjunctions: 'und oder aber',
    quantifiers:
      'kein keine keinen keinem keiner keines niemand nichts jeder jede jedes jeden jedem jemand manche einige viele wenige',
    possessives:
      'mein meine meinen meinem meiner dein deine sein seine seinen seinem seiner ihr ihre ihren ihrem ihrer unser unsere',
  },
  fr: {
    pronouns: `je j' me m' moi tu te t' toi il elle on le la l' lui se s' soi nous vous ils elles les leur leurs eux y en
      mon ma mes ton ta tes son sa ses notre nos votre vos ce c' cela ça celui celle ceux celles qui que qu' dont où
      -il -elle -ils -elles -t-il -t-elle -je -tu -vous -nous -moi`,
    determiners: "le la l' les un une des ce cet cette ces mon ma mes ton ta tes son sa ses notre votre leur leurs",
    prepositions: "de d' du à au aux dans sur avec pour par en chez",
    conjunctions: 'et ou mais',
    relatives: "qui que qu' dont où",
    quantifiers:
      "aucun aucune nul nulle rien chaque chacun chacune quiconque quelqu' quelques certains certaines plusieurs",
    possessives: 'mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs',
  },
  it: {
    pronouns:
      'io mi me tu ti te lui lei egli esso essa lo la gli le li si noi ci voi vi loro essi suo sua suoi sue che cui',
    determiners: "il lo la l' i gli le un uno una questo questa",
    prepositions: 'di del della dei a al alla da in nel nella con su per',
    conjunctions: 'e ed o ma',
    relatives: 'che cui',
    quantifiers:
      'nessun nessuno nessuna niente ogni ognuno ciascun ciascuno ciascuna chiunque qualche qualcuno alcuni alcune',
    possessives: 'mio mia tuo tua suo sua suoi sue nostro nostra loro',
  },
  pt: {
    pronouns:
      'eu me mim tu te você vocês ele ela eles elas o a lhe lhes se nós nos seu sua seus suas dele dela isso que',
    determiners: 'o a os as um uma este esta seu sua',
    prepositions: 'de do da dos das em no na ao com por para',
    conjunctions: 'e ou mas',
    relatives: 'que cujo cuja onde',
    quantifiers: 'nenhum nenhuma ninguém nada cada qualquer alguém algum alguma alguns algumas',
    possessives: 'meu minha teu tua seu sua seus suas nosso nossa',
  },
  ru: {
    pronouns: `я меня мне мной ты тебя тебе он его него ему нему им ним нём нем она её ее неё нее ей ней оно мы нас нам вы
      вас вам они их них ими ними себя себе свой своя своё свое свои своего своей своих своим свою своем мой моя мои наш
      наша наши это этот эта который которая которое которые которого которой которых котором которую`,
    prepositions: 'в на с из к у о по для от',
    conjunctions: 'и или но',
    relatives: 'который которая которое которые которого которой которых которую где',
    quantifiers: 'никто никакой никакая ни каждый каждая каждое любой любая всякий некоторые многие',
  },
  ar: {
    pronouns: 'أنا نحن أنت أنتم هو هي وهو وهي فهو فهي هما هم هن ه ها هذا هذه ذلك تلك هؤلاء الذي التي الذين',
    prepositions: 'في من على إلى',
    quantifiers: 'كل أي أحد بعض',
  },
  he: {
    pronouns: 'אני אנחנו אתה אתם הוא היא הם הן זה זאת שלו שלה שלהם אותו אותה לו לה',
    prepositions: 'של על עם',
    quantifiers: 'כל אף',
  },
  ja: {
    pronouns: '私 わたし 僕 俺 あなた 君 彼 彼女 彼ら 彼女ら 自分 これ それ あれ その この',
    prepositions: 'の は が を に',
    quantifiers: '誰 各',
  },
  zh: {
    pronouns: '我 我们 我們 你 你们 您 他 她 它 他们 她们 它们 他們 自己 这 那 其',
    prepositions: '的 在',
    quantifiers: '每 每个 每個 每位 每名 任何 没有 沒有 有人 谁',
  },
  ca: {
    pronouns: `jo em m' mi tu et t' ell ella ells elles el la l' els les li es s' nosaltres ens vosaltres us vostè ho hi en
      seu seva seus seves que qui això`,
    determiners: "el la l' els les un una uns unes aquest aquesta aquests aquestes",
    prepositions: "de d' del dels a al als en amb per pel sense sobre entre",
    conjunctions: 'i o ni però',
    relatives: 'que qui on',
    quantifiers: 'ningú res cada cadascú qualsevol algú algun alguna alguns algunes',
    possessives: 'meu meva teu teva seu seva seus seves nostre nostra',
  },
  no: {
    pronouns: `jeg eg meg du deg han ham hans hun ho henne hennes hennar den det dens dets vi oss dere de dei dem deres
      deira seg sin sitt sine som`,
    determiners: 'en ei et ein eit den det de denne dette disse',
    prepositions: 'i på til av for med fra frå om ved',
    conjunctions: 'og eller men',
    relatives: 'som',
    quantifiers: 'ingen intet hver hvert enhver kvar noen nokon mange',
    possessives: 'min mitt din ditt hans hennes deres sin sitt sine vår',
  },
  pl: {
    pronouns: `ja mnie mi ty ciebie cię on ona ono oni one go jego niego mu jemu nim ją jej niej nią je ich nich im nimi my
      nas wy was się siebie sobie swój swoja swoje swojego swojej swoich który która które którzy`,
    prepositions: 'w z na do o od po dla przez',
    conjunctions: 'i a oraz lub ale',
    relatives: 'który która które którzy którego której których',
    quantifiers: 'nikt żaden żadna każdy każda ktoś niektórzy wielu',
  },
  id: {
    pronouns: 'saya aku kamu anda dia ia beliau kami kita mereka nya ini itu yang',
    prepositions: 'di ke dari pada untuk dengan oleh dalam',
    conjunctions: 'dan atau tetapi',
    relatives: 'yang',
    quantifiers: 'setiap tiap seseorang siapa beberapa',
  },
  ko: {
    pronouns:
      '나 나는 내가 나를 내 저는 너 너는 그 그는 그가 그를 그의 그에게 그녀 그녀는 그녀가 그녀를 그녀의 그녀에게 그들 그들은 그들이 그들을 그들의',
    quantifiers: '아무 아무도 각 모든 누구',
  },
};

const NORWEGIAN_STANDARDS = ['nb', 'nn'];
const LEXICONS = new Map(
  Object.entries(WORD_LISTS).map(([language, lists]) => [language, createLexicon(language, lists)]),
);

function createLexicon(language: string, lists: (typeof WORD_LISTS)[string]): Lexicon {
  const entries = WORD_CLASSES.map((wordClass) => [wordClass, createWordSet(lists[wordClass] ?? '')]);
  return { language, ...Object.fromEntries(entries) };
}

/** Returns the lexicon for a language tag. An unknown language has empty word classes. */
export function getLexicon(tag: string): Lexicon {
  const language = getPrimaryLanguage(tag);
  return LEXICONS.get(NORWEGIAN_STANDARDS.includes(language) ? 'no' : language) ?? createLexicon(language, {});
}

/** Converts a word to lower case, NFC and ASCII apostrophes. */
export function normalizeWord(word: string): string {
  return word.normalize().toLowerCase().replaceAll('’', "'");
}

export function isFunctionWord(word: string, { pronouns, determiners, prepositions, conjunctions }: Lexicon): boolean {
  return pronouns.has(word) || determiners.has(word) || prepositions.has(word) || conjunctions.has(word);
}
