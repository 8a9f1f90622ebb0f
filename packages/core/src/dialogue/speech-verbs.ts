import { createWordSet } from '../language/lexicons.js';

/** Finite forms of verbs that attribute a quotation to their subject, in several languages. */
export const SPEECH_VERBS = createWordSet(`
  said says say told tells asked asks answered answers replied replies added adds explained explains continued wrote writes
  cried shouted yelled whispered muttered murmured exclaimed declared insisted admitted remarked observed repeated
  recalled recalls noted stated tweeted responded retorted thought inquired demanded protested sighed snapped promised
  dijo dice dije afirmó afirma añadió añade agregó explicó explica aseguró asegura señaló señala declaró comentó comenta
  indicó manifestó respondió contestó preguntó exclamó gritó concluyó admitió reconoció subrayó insistió apuntó escribió
  zei zeide zegt vroeg vraagt antwoordde antwoordt riep roept sprak dacht vertelde vertelt fluisterde vervolgde hernam aldus
  sagte sagt fragte fragt antwortete rief erklärte erklärt meinte betonte schrieb
  dit déclaré déclare demanda demande répondit répond ajouta ajoute ajouté explique expliqué reprit écria
  disse detto dichiarato aggiunto spiegato chiese rispose diz afirmou perguntou respondeu acrescentou
  sa sier seier spurte svarte forteller сказал сказала говорит спросил спросила ответил ответила заявил заявила`);

/** Auxiliaries and clitics that can separate a speech verb from the quotation or from its subject. */
export const PREVERBAL_WORDS = createWordSet('has had also then later once le les me ha a');

/** Nouns that start an adverbial after a speech verb, and are not its subject. */
export const TIME_NOUNS =
  createWordSet(`monday tuesday wednesday thursday friday saturday sunday yesterday today week night
  lunes martes miércoles jueves viernes sábado domingo ayer hoy semana noche maandag dinsdag woensdag donderdag vrijdag
  zaterdag zondag gisteren`);
