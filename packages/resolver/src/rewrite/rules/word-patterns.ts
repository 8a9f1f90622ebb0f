import { createWordSet } from '@coref/core/internal';
import type { PhraseAnalyzer } from '../../naming/phrase-analyzer.js';
import type { Name } from './types.js';

/** Compiles whitespace-separated patterns into one that matches a whole word. */
export function createWordPattern(patterns: string): RegExp {
  return new RegExp(`^(?:${[...createWordSet(patterns)].join('|')})$`, 'u');
}

export function isWord(token: string): boolean {
  return /[\p{L}\p{N}]/u.test(token);
}

/** Returns up to `limit` normalized words that follow `index` in its sentence. */
export function getFollowingWords(analyzer: PhraseAnalyzer, index: number, limit: number): string[] {
  const { end } = analyzer.document.sentences[analyzer.getSentenceIndex(index)];
  return analyzer.getWords({ start: index + 1, end: Math.min(end, index + 1 + limit) });
}

/** Returns up to `limit` normalized words that precede `index` in its sentence. */
export function getPrecedingWords(analyzer: PhraseAnalyzer, index: number, limit: number): string[] {
  const { start } = analyzer.document.sentences[analyzer.getSentenceIndex(index)];
  return analyzer.getWords({ start: Math.max(start, index - limit), end: index });
}

/** Prepends `article` to a name, replacing the name's first word if `replacesFirstWord`. */
export function setArticle(name: Name, article: string, replacesFirstWord: boolean): Name {
  const text = replacesFirstWord ? name.text.replace(/^\S+ /, '') : name.text;
  const coreWords = [article, ...name.coreWords.slice(Number(replacesFirstWord))];
  return { ...name, text: `${article} ${text}`, coreWords };
}
