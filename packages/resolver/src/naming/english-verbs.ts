import { createWordSet } from '@coref/core/internal';

export const MODALS = createWordSet("can cannot ca could may might must shall sha should will wo would ought 'll 'd");
export const AUXILIARIES = createWordSet("am is are was were has have had do does did 'm 're 've");

/** Irregular forms that are both a past tense and a past participle. */
const PAST_AND_PARTICIPLE = `bent bled bought bound bred brought built burnt caught clung crept dealt dreamt dug fed felt
  fled flung fought found got had heard held hung kept knelt laid leapt learnt led left lent lit lost made meant met
  misled misunderstood overheard paid rebuilt repaid said sat sent shone shot slept slid sold sought spent spun stood
  struck stuck stung swept swung taught thought told understood upheld wept withheld won wound`;

const IRREGULAR_PAST =
  createWordSet(`${PAST_AND_PARTICIPLE} arose ate awoke became began bit blew bore broke came chose did
  drank drew drove fell flew forbade foresaw forgave forgot froze gave grew hid knew mistook overcame oversaw overtook ran
  rang rewrote rode rose sang sank saw shook shrank spoke sprang stole strode strove swam swore threw took tore undertook
  underwent was went were withdrew woke wore wove wrote`);

const IRREGULAR_PARTICIPLES =
  createWordSet(`${PAST_AND_PARTICIPLE} arisen beaten been begun bitten blown born broken chosen
  done drawn driven drunk eaten fallen flown forbidden forgiven forgotten frozen given gone gotten grown hidden known
  mistaken proven ridden risen rung seen shaken shown spoken stolen sung sunk sworn swum taken thrown torn withdrawn woken
  worn written`);

/** Verbs whose base form is also a past tense. */
export const TENSE_AMBIGUOUS =
  createWordSet(`beat bet bid broadcast burst cast cost cut fit forecast hit hurt lay let put
  quit read rid set shed shut split spread thrust upset wed`);

const ADVERBS =
  createWordSet(`not n't never always often also just still already even ever only now then once first soon
  sometimes seldom almost rather quite too very so much later again therefore thus however indeed perhaps maybe kinda
  sorta hereby further somehow nevertheless instead long`);

function hasRegularPastEnding(word: string): boolean {
  return /^\p{Ll}{2,}ed$/u.test(word) && !/(?<!agr|fr|guarant|decr)eed$|^(?:embed|shed)$/.test(word);
}

export function isPastTense(word: string): boolean {
  return IRREGULAR_PAST.has(word) || hasRegularPastEnding(word);
}

export function isPastParticiple(word: string): boolean {
  return IRREGULAR_PARTICIPLES.has(word) || hasRegularPastEnding(word);
}

export function isAdverb(word: string): boolean {
  return (
    ADVERBS.has(word) || /^(?!(?:re|ap|sup|com|im|multi)?p?ly$|fly$|(?:r|t)?ally$|bully$|family$)\p{Ll}+ly$/u.test(word)
  );
}

/** Returns the third-person singular present of a base form, "am" or "'m". */
export function inflectThirdPerson(verb: string): string {
  if (verb === 'am' || verb === "'m") return 'is';
  if (verb === 'have' || verb === "'ve") return 'has';
  if (/[^aeiou]y$/.test(verb)) return `${verb.slice(0, -1)}ies`;
  return /(?:[sxz]|[cs]h|[^aeiou]o)$/.test(verb) ? `${verb}es` : `${verb}s`;
}
