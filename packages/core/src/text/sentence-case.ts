import type { Document, Sentence } from '../document/types.js';
import { detectByFunctionWords } from '../language/detect-language.js';

/** A shorter run of upper-case words in a mixed text is a heading or an acronym, which models see in training. */
const MIN_RUN_WORDS = 20;

/** Whether the sentence has no lower-case letter, and is not in a caseless script with an acronym or two. */
function isUpperCase({ words }: Document, { start, end }: Sentence): boolean {
  for (let index = start; index < end; index++) if (/[\p{Ll}\p{Lo}]/u.test(words[index].text)) return false;
  return true;
}

/** Finds the sentences in runs of upper case that have `MIN_RUN_WORDS` words or are over half of the document. */
function findUpperCaseSentences(document: Document): Sentence[] {
  const runs: Sentence[][] = [[]];
  for (const sentence of document.sentences) {
    if (isUpperCase(document, sentence)) runs[runs.length - 1].push(sentence);
    else if (runs[runs.length - 1].length > 0) runs.push([]);
  }
  const minimum = Math.min(MIN_RUN_WORDS, document.words.length / 2);
  return runs.filter((run) => run.length > 0 && run[run.length - 1].end - run[0].start > minimum).flat();
}

/**
 * Returns the document as a model should read it, with the words of upper-case passages in sentence case. Subword
 * vocabularies split upper-case words into rare tokens. `text` and all offsets are unchanged.
 */
export function toSentenceCase(document: Document): Document {
  const sentences = findUpperCaseSentences(document);
  if (sentences.length === 0) return document;
  const keepsCapitalI = ['en', 'und'].includes(detectByFunctionWords(document.text));
  const words = document.words.slice();
  for (const { start, end } of sentences) {
    let isFirst = true;
    for (let index = start; index < end; index++) {
      const { text } = words[index];
      const hasLetter = /\p{L}/u.test(text);
      const isKept = (text === 'I' && keepsCapitalI) || /^(\p{Lu}{1,2}\.){2,}$/u.test(text);
      if (hasLetter && !isKept) {
        const lowerCase = text.toLowerCase();
        words[index] = {
          ...words[index],
          text: isFirst ? lowerCase.replace(/\p{L}/u, (first) => first.toUpperCase()) : lowerCase,
        };
      }
      isFirst &&= !hasLetter;
    }
  }
  return { ...document, words };
}
