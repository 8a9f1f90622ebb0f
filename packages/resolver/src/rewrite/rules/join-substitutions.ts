import type { PhraseAnalyzer } from '../../naming/phrase-analyzer.js';
import type { Replacement } from '../edits.js';
import type { Name, Substitutions } from './types.js';

/** Converts word substitutions to one replacement that keeps the text between them. */
export function joinSubstitutions(
  analyzer: PhraseAnalyzer,
  substitutions: Substitutions,
  name: Name,
): Omit<Replacement, 'cluster'> | undefined {
  const { text: original, words } = analyzer.document;
  const [[firstIndex]] = substitutions;
  const { start } = words[firstIndex];
  let [text, end] = ['', start];
  for (const [index, substitute] of substitutions) {
    const word = words[index];
    // In a corpus, all words of a multiword token may have the whole token's range.
    if (original.slice(word.start, word.end).replaceAll('\u00ad', '') !== word.text) return undefined;
    const gap = original.slice(end, word.start);
    if (substitute) text += (gap || (/^['’]/.test(word.text) ? ' ' : '')) + substitute;
    end = word.end;
  }
  const isCapitalized =
    /^\p{Lu}/u.test(original[start]) && (words[firstIndex].text !== 'I' || analyzer.isSentenceInitial(firstIndex));
  const keepsCase = text.startsWith(name.text) && (name.keepsCase || /^\p{L}+\p{Lu}/u.test(text));
  return {
    start,
    end,
    text: isCapitalized && !keepsCase ? text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()) : text,
  };
}
