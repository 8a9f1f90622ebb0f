import { type CharSpan, getSpanOffsets, type Mention, type WordSpan } from '@coref/core';
import { isFunctionWord } from '@coref/core/internal';
import type { PhraseAnalyzer } from '../naming/phrase-analyzer.js';
import type { Name } from './rules/types.js';
import { getFollowingWords, isWord } from './rules/word-patterns.js';
import type { TextStructure } from './text-structure.js';

const MAX_CLAUSE_WORDS = 8;
const MAX_LABEL_LENGTH = 200;
/** A quotation mark, a paragraph break, a quoted reply or a speaker label. */
const VOICE_BOUNDARY = /["“”«»„]|\n\s*\n|\n\s*>|\n[^\n:]{1,40}:/;

/** Whether a word is prose: neither part of an identifier, path, handle or compound, nor quoted as a word. */
export function isFreestanding(text: string, { start, end }: CharSpan): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 2)];
  if (/["“‘']$/.test(before) && /^["”’'](?!\p{L})/u.test(after)) return false;
  // "[her]" may be the label of a reference link.
  if (before.endsWith('[') && /^\](?![([])/.test(after)) return false;
  return !/\w[._:,]$|[@#$/\\<=]$|^= $/.test(before) && !/^(?:[._:@-]\w|[(=[/\\>$])/.test(after);
}

/** Whether the table row or list item of `mention` may take a name from `antecedent`. */
export function isInScope(
  analyzer: PhraseAnalyzer,
  structure: TextStructure,
  mention: Mention,
  antecedent: Mention,
): boolean {
  const { document } = analyzer;
  const [offset, antecedentOffset] = [mention, antecedent].map((span) => getSpanOffsets(document, span).start);
  const [item, antecedentItem] = [structure.findItem(offset), structure.findItem(antecedentOffset)];
  if (item === antecedentItem) return true;
  if (!item || item.isRow) return false;
  if (antecedentItem && !(antecedentItem.start <= offset && offset < antecedentItem.end)) return false;
  // A list item continues its introduction's topic, unless it starts with a label or a name of its own.
  if (offset - item.start > MAX_LABEL_LENGTH) return false;
  const prefix = document.text.slice(item.start, offset).replace(/^\W*(?:\d+[.)]|\[[ x]\])?/, '');
  const previousSentences = prefix.replace(/[^.!?]*$/, '');
  const continuesPronoun = /^\W*(?:s?he|it|they|his|her|its|their|él|ella|sus?|hij|zij|ze)(?!\p{L})/iu.test(prefix);
  return continuesPronoun || (!/[:–—`*]| - /.test(prefix) && previousSentences === '');
}

/** Whether the rest of the clause contains the name, so that "she is Ann" would become "Ann is Ann". */
export function isNamedInClause(analyzer: PhraseAnalyzer, index: number, name: Name): boolean {
  const lexicon = analyzer.getLexicon(index);
  const nameWords = name.coreWords.filter((word) => isWord(word) && !isFunctionWord(word, lexicon) && word !== "'s");
  for (const word of getFollowingWords(analyzer, index, MAX_CLAUSE_WORDS)) {
    if (/^[,;:.()|]$/.test(word) || lexicon.conjunctions.has(word)) return false;
    if (nameWords.includes(word)) return true;
  }
  return false;
}

/** Whether a possessive in `phrase` has the same referent at `mention`: one speaker, and adjacent sentences. */
export function isSameVoice(analyzer: PhraseAnalyzer, phrase: WordSpan, mention: WordSpan): boolean {
  const { sentences, words, text } = analyzer.document;
  const [source, target] = [phrase, mention].map(({ start }) => analyzer.getSentenceIndex(start));
  if (mention.start < phrase.end || target - source > 1 || sentences[source].speaker !== sentences[target].speaker)
    return false;
  return !VOICE_BOUNDARY.test(text.slice(words[phrase.end - 1].end, words[mention.start].start));
}
