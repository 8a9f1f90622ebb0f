import { validateArgument } from '../utils/validate-argument.js';
import type { Document, Sentence, Word } from './types.js';

/**
 * Creates a document from tokenized sentences. Its `text` has a space between words and a line for each sentence.
 * @param sentenceWords The words of each sentence. Empty sentences are skipped.
 * @throws InputError if `sentenceWords` is not an array of arrays.
 */
export function documentFromWords(id: string, sentenceWords: readonly (readonly string[])[]): Document {
  const isValid = Array.isArray(sentenceWords) && sentenceWords.every(Array.isArray);
  validateArgument('sentenceWords', sentenceWords, isValid, 'an array of arrays of words');
  const words: Word[] = [];
  const sentences: Sentence[] = [];
  const nonEmpty = sentenceWords.filter((sentence) => sentence.length > 0);
  let offset = 0;
  for (const sentence of nonEmpty) {
    sentences.push({ start: words.length, end: words.length + sentence.length });
    for (const text of sentence) {
      words.push({ text, start: offset, end: offset + text.length });
      offset += text.length + 1;
    }
  }
  return { id, text: nonEmpty.map((sentence) => sentence.join(' ')).join('\n'), words, sentences, clusters: [] };
}
