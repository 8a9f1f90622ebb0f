import { createWordSet } from '../language/lexicons.js';
import { classifyPronoun } from '../language/personal-pronouns.js';
import { WordReader } from '../language/word-reader.js';
import { toWordSpan } from '../text/char-spans.js';
import type { Speaker, Turn } from './types.js';

const TIMESTAMP = String.raw`[[(]?\d{1,2}:\d\d[\d:. APMapm]{0,10}[\])]?`;
const LABEL_WORD = String.raw`[\p{Lu}\p{Lo}\d][\p{L}\p{M}\d.'’_#-]{0,24}`;
const CAPITALIZED_LABEL = String.raw`(?!\d)${LABEL_WORD}(?: (?:(?:van|von|de|del|der) )?${LABEL_WORD}){0,3}`;
const USER_NAME = String.raw`\p{Ll}[\p{L}\d_-]{1,24}`;
/** `Name:`, with an optional timestamp before or after the name, and optional Markdown emphasis. */
const LABEL = new RegExp(
  String.raw`(?:${TIMESTAMP} (?:- )?)?\**(${CAPITALIZED_LABEL}|${USER_NAME})(?: ${TIMESTAMP})?\** ?(?::\**\s|：)`,
  'uy',
);
/** Labels that introduce a section of one author's text. */
const HEADINGS =
  createWordSet(`note notes nb ps p.s. warning caution tip hint example update edit summary subject title date
  step reason result results problem solution issue cause fix goal background context status pro pros con cons source
  question answer conclusion description expected actual error todo before after first second finally yesterday today
  tomorrow blockers monday tuesday wednesday thursday friday saturday sunday day part chapter option plan
  nota aviso ejemplo resumen problema solución opmerking voorbeeld`);

interface Label {
  name: string;
  /** The index of the first word of the label's line or sentence. */
  start: number;
}

/** Finds the turns of a `Name: text` transcript. A turn includes its label and lasts until the next label. */
export function findTranscriptTurns(reader: WordReader): Turn[] {
  const { document } = reader;
  const labels: Label[] = [];
  const sentenceStarts = new Set(document.sentences.map(({ start }) => start));
  let lineCount = 0;
  let labelEnd = 0;
  for (const [index, word] of document.words.entries()) {
    const startsLine = index === 0 || reader.getGapBefore(index).includes('\n');
    if (startsLine) lineCount++;
    if (index < labelEnd || !(startsLine || sentenceStarts.has(index))) continue;
    LABEL.lastIndex = word.start;
    const name = LABEL.exec(document.text)?.[1];
    if (!name || HEADINGS.has(name.toLowerCase().split(' ')[0])) continue;
    labels.push({ name, start: index });
    labelEnd = toWordSpan(document, { start: word.start, end: LABEL.lastIndex }).end;
  }

  const speakersByName = new Map<string, Speaker>();
  const turns = labels.map(({ name, start }, index): Turn => {
    const speaker = speakersByName.get(name.toLowerCase()) ?? { name };
    speakersByName.set(name.toLowerCase(), speaker);
    return { start, end: labels[index + 1]?.start ?? document.words.length, speaker };
  });
  const hasRecurringLabels = labels.length >= 1.5 * speakersByName.size;
  const hasDenseLabels = 2 * labels.length >= lineCount && !labels.some(({ name }) => /^\p{Ll}/u.test(name));
  const isTranscript =
    speakersByName.size > 1 && (hasRecurringLabels || hasDenseLabels) && turns.some((turn) => hasDeixis(reader, turn));
  return isTranscript ? turns : [];
}

/** Whether a turn has a first- or second-person pronoun, which a list of `Key: value` lines does not. */
function hasDeixis(reader: WordReader, { start, end }: Turn): boolean {
  for (let index = start; index < end; index++) {
    const pronounClass = classifyPronoun(reader, { start: index, end: index + 1 });
    if (pronounClass === 'first' || pronounClass === 'second') return true;
  }
  return false;
}
