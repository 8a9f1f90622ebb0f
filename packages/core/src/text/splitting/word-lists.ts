/** Converts a whitespace-separated word list to a regular expression alternation. */
const toAlternation = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** The maximum letter count of the abbreviations below. */
export const LONGEST_ABBREVIATION = 6;

/** Abbreviations that precede another word, so their period never ends a sentence. */
export const LEADING_ABBREVIATION = toAlternation(`
  [Mm]rs? Ms Mx Messrs [Dd]rs? Dra [Pp]rof Rev Hon Pres Gov Sen Rep Gen Col Maj Capt Lt Sgt Cpl Adm Mt Ft
  Sra Srta Sres Dña Lic [Ii]ng Gral Sto Sta Avda [Dd]hr [Mm]evr [Mm]ej [Mm]w [Jj]hr ir [Dd]s Mme Mlle Mgr Hr Hrn [Ss]ig [Dd]ott
  vs cf viz approx aprox bijv bv nl resp zgn bzw vgl sog ggf проф ул им св
`);

/** Abbreviations that can also be the last word of a sentence. */
export const ABBREVIATION = toAlternation(`
  St Jr Sr Fr Esq Inc Ltd Co Corp Bros Dept Univ Ave Blvd Rd Ph\\.D Uds? Vds? Cía EE UU
  etc enz usw ecc eds? [Vv]ols? pp págs? blz (?<=et\\s)al Chr гг др тыс руб
`);

/** Forms that are abbreviations only before a number. */
export const NUMBER_ABBREVIATION = toAlternation(`
  Nos? [Nn]r [Nn]úm [Ff]igs? Art [Oo]p Ch Sec Eq [Tt]el art ust hlm km ca fl fr [bcdmnprv] Jan Feb Mar Apr Jun Jul Aug Sept? Oct Nov Dec
`);

/** Words that are capitalized only sentence-initially, and so mark a sentence boundary after an abbreviation. */
export const SENTENCE_OPENER = toAlternation(`
  The This That These Those There Then They Their He His She Her It Its We You In On At As But And If When What After However
  Él Ella Ellos Los Las En Pero Por Su Este Esta Hij Zij Ze Het Een Ik Dat Dit Maar Toen
  Il Elle Ils Les Er Sie Es Der Die Das Он Она Они Это
`);

/** English prefixes that keep their hyphen, where other compounds are split at it. */
export const ENGLISH_PREFIX = toAlternation(`
  [Aa]nti [Cc]o [Cc]ounter [Cc]ross [Dd]e [Ee] [Ee]x [Ii]nter [Ii]ntra [Mm]icro [Mm]id [Mm]ini [Mm]ulti [Nn]eo [Nn]on
  [Pp]ost [Pp]re [Pp]ro [Rr]e [Ss]emi [Ss]ub [Ss]uper [Tt]rans [Uu]ltra [Uu]n
`);

export const ENGLISH_CLITIC = toAlternation('s re ve ll d m S RE VE LL D M');

/** French, Italian and Catalan words that lose their vowel before an apostrophe. */
export const ELIDED = toAlternation(`
  [cdjlmnstCDJLMNST] (?:[Jj]us|[Ll]ors|[Pp]uis|[Qq]uoi)?qu Qu (?:[Dd][ae]|[Nn]e|[Ss]u|[Aa]|[Qq]ue)ll [Uu]n [Qq]uest
`);

/** Pronouns that French and colloquial Dutch attach to a verb with a hyphen. */
export const HYPHENATED_PRONOUN = toAlternation('ie je tu ils? elles? on nous vous moi toi lui');

/** Further words that French attaches with a hyphen: "est-ce", "celui-ci", "prends-les". */
export const FRENCH_ENCLITIC = toAlternation('ce ci là les? la leur en y');
