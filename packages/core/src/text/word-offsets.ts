import type { Word } from '../document/types.js';

export const SOFT_HYPHEN = '\u00ad';

/** Returns the word at `index`, where `offsets` has a start and end pair for each word. */
export function createWord(text: string, offsets: Uint32Array, index: number): Word {
  const start = offsets[2 * index];
  const end = offsets[2 * index + 1];
  return { text: text.slice(start, end), start, end };
}

/** Removes soft hyphens from each word's `text` in place, since they change how a model tokenizes it. */
export function removeSoftHyphens(words: readonly Word[]): void {
  for (const word of words) word.text = word.text.replaceAll(SOFT_HYPHEN, '') || word.text;
}

export function createWords(text: string, offsets: Uint32Array): Word[] {
  const words = new Array<Word>(offsets.length / 2);
  for (let i = 0; i < words.length; i++) words[i] = createWord(text, offsets, i);
  if (text.includes(SOFT_HYPHEN)) removeSoftHyphens(words);
  return words;
}
