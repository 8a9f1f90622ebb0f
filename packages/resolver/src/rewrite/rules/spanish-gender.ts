import { createWordPattern } from './word-patterns.js';

/** Nouns and adjectives with both genders, or with a different meaning in each. */
const COMMON_GENDER =
  createWordPattern(`\\p{L}+ista \\p{L}+(?:crata|auta|iatra|cida) colega atleta compatriota guía guardia policía
  cura cometa camarada poeta homicida belga croata indígena terapeuta guardaespaldas testigo modelo piloto miembro soldado
  radio capital orden frente corte parte pendiente margen final mañana cólera defensa meta ultra base cabeza guardameta hincha
  monarca pirata escolta cineasta espía estratega cabecilla soprano \\p{L}+(?:arra|grana|terapeuta) israelita saudita`);
const MASCULINE =
  createWordPattern(`día mapa planeta tranvía mediodía sofá papá papa clima idioma aroma diploma drama carisma fantasma melodrama monoplaza
  panorama pijama síntoma trauma enigma dogma paradigma estigma prisma cisma (?!crema|yema|gema|diadema|quema|extrema|suprema)\\p{L}+ema
  \\p{L}+grama padre hombre nombre jefe presidente país coche parque informe debate ataque combate golpe viaje cine pie
  diente puente ambiente accidente aire baile bosque deporte transporte pasaporte gabinete límite enfoque
  alcance avance balance cierre nivel papel hotel plan fin régimen origen examen volumen crimen interés mes análisis rey club
  corazón avión camión guión guion hogar lugar poder deber placer error valor amor honor autor primer tercer buen mal
  hospital gol perfil comité café álbum jardín`);
const FEMININE =
  createWordPattern(`mano foto moto madre mujer gente muerte suerte mente fuente calle clase fase frase llave
  noche tarde sangre carne nave sede serie especie superficie fe ley red piel sal señal cárcel voz luz paz vez raíz nariz cruz
  imagen razón labor flor crisis tesis hipótesis tribu salud opinión unión reunión región religión rebelión web`);
/** Feminine nouns that start with a stressed "a" and take "el" in the singular. */
const STRESSED_A = createWordPattern(
  'agua alma arma área aula ala águila hambre habla hacha acta ama ansia alza ave asma aura ancla arca',
);

function guessSingularGender(noun: string): 'masculine' | 'feminine' | undefined {
  if (COMMON_GENDER.test(noun)) return undefined;
  if (FEMININE.test(noun) || STRESSED_A.test(noun)) return 'feminine';
  if (MASCULINE.test(noun) || /(?:o|aje|[dts]or)$/.test(noun)) return 'masculine';
  return /(?:a|[cstx]ión|[dt]ad|tud|umbre|triz)$/.test(noun) ? 'feminine' : undefined;
}

/** Returns the definite article of a lower-case noun or adjective, or undefined if its form does not determine one. */
export function guessDefiniteArticle(word: string, isPlural: boolean): string | undefined {
  if (!isPlural) {
    const gender = guessSingularGender(word);
    return gender && (gender === 'masculine' || STRESSED_A.test(word) ? 'el' : 'la');
  }
  if (!word.endsWith('s')) return undefined;
  const singular = word
    .replace(/iones$/, 'ión')
    .replace(/(?<=[aeiou][dlry])es$/, '')
    .replace(/(?<=[aeo])s$/, '');
  const gender = guessSingularGender(singular);
  return gender && (gender === 'masculine' ? 'los' : 'las');
}
