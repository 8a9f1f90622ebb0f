/** Frequent given names in lower case, without diacritics. Names that are joined by "/" can denote one person. */
const GIVEN_NAMES = `
  aaron abigail/abby adam adrian adriana agnes ahmed/ahmad alan/al alba albert/alberto/al/bert
  alexander/alexandre/alejandro/alessandro/alex/sasha/sandy alexandra/alex/sasha/sandra alfonso alfred/alfredo/al/fred ali
  alice/alicia alvaro amanda/mandy amelia amy andrea andrew/andres/andre/andreas/andy/drew angel angela/angie
  anna/ana/ann/anne/annie/nancy anthony/antonio/antoine/anton/tony/toni arthur/arturo barack barbara beatrice/beatriz
  benjamin/ben bernard/bernie boris brenda brian bruce bruno camille carla carmen carol/caroline/carolina/carrie
  catherine/katherine/kathryn/kathleen/kate/katie/kathy/kitty cecilia charles/carlos/carlo/carl/karl/karel/charlie/chuck
  charlotte/lottie chloe christian/chris christine/christina/cristina/chris/tina christopher/chris claire/clara claudia
  colin cynthia/cindy daniel/dan/danny/dani daniela david/dave deborah/debbie dennis diana/diane diego dirk
  dolores/lola donald/don donna dorothy/dolly/dora douglas/doug edward/eduardo/ed/eddie/ted/ned elena eleanor/nell/nora
  elizabeth/elisabeth/eliza/liz/lizzy/lizzie/beth/betty/betsy/bess ellen/nell emily emma emmanuel enrique/quique eric/erik
  ernest/ernesto esther ethan eva/eve fatima felix fernando frances/fanny francis/francisco/francesco/francois/frank/paco
  frederick/federico/fred gabriel gary george/jorge/georges/jordi gerald/gerard/gerry/jerry gloria gordon gregory/greg
  hannah harold/harry hassan helen/helena/nell henry/henri/hendrik/henk/harry/hal hillary hugo ian ibrahim ignacio/nacho
  ines ingrid irene isaac isabel/isabella/bella ivan jacob/jake jacques james/jaime/jim/jimmy/jamie jane/janet/jenny
  jason javier/xavier/javi jean jeffrey/jeff jennifer/jenny/jen jeremy jessica/jess jill joan joanna/johanna joaquin
  john/juan/joao/johan/johannes/jan/hans/giovanni/jack/johnny jonas jonathan/jon joseph/jose/josep/giuseppe/joe/pepe
  joshua/josh judith/judy julia/julie julian julio justin karen keith kenneth/ken kevin laura lauren lawrence/larry
  leonard/leonardo/leo linda lisa louis/luis/luigi louise/luisa lucas/luke/luca lucy/lucia manuel/manolo
  margaret/margarita/maggie/meg/peggy mariano mario mark/marc/marco/marcos/marcus martha/marta martin
  mary/maria/marie/molly/polly matthew/mateo/matt maurice max melissa michael/miguel/michel/mikhail/mike/mick michelle
  mohammed/mohamed/muhammad monica nadia natalie/natalia/natasha nathan nicholas/nicolas/nick nicole noah olga oliver
  olivia omar oscar owen pamela/pam patricia/pat/patty patrick/pat paul/pablo/paolo/paulo paula
  peter/pedro/pierre/pieter/piet/pietro/pete philip/philippe/felipe/phil pilar priya rachel rafael/rafa ralph ramon raul
  raymond/ray rebecca/becky richard/ricardo/rich/rick/dick robert/roberto/rob/bob/bobby rodrigo roger ronald/ron rosa ruth
  ryan samantha/sam samuel/sam sarah/sara/sally scott sean sebastian sergio/sergei sharon sigrid silvia/sylvia simon
  sonia sophie/sophia/sofia stephanie stephen/steven/stefan/esteban/steve susan/susana/sue teresa/theresa
  theodore/theo/ted thomas/tomas/tom/tommy timothy/tim ursula valerie victor/vic victoria/vicky vincent/vicente vladimir
  walter william/willem/wilhelm/guillermo/will/wim/bill/billy yusuf zoe`;

let groupsByName: Map<string, number[]> | undefined;

function getGroups(name: string): number[] {
  if (!groupsByName) {
    groupsByName = new Map();
    for (const [index, group] of GIVEN_NAMES.trim().split(/\s+/).entries()) {
      for (const variant of group.split('/')) groupsByName.set(variant, [...(groupsByName.get(variant) ?? []), index]);
    }
  }
  return groupsByName.get(name) ?? [];
}

/** @param name A given name in lower case, without diacritics. */
export function isGivenName(name: string): boolean {
  return getGroups(name).length > 0;
}

/** Whether two given names are listed as variants, as "william" and "bill" are. */
export function areNameVariants(a: string, b: string): boolean {
  return getGroups(a).some((group) => getGroups(b).includes(group));
}
