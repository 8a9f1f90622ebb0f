import type { Document, Span } from '@coref/core';
import type { WordTokenizer } from './tokenizer/load-tokenizer.js';

/** A range of words that the transformer encodes as one sequence. */
export interface Window extends Span {
  /** Token ids, including CLS and SEP. */
  ids: Int32Array;
  /** For each word, the indices in `ids` of its first and last token. */
  first: Int32Array;
  last: Int32Array;
}

/** A longer word, such as a URL, is truncated in the middle. */
const MAX_WORD_TOKENS = 24;

/**
 * Splits a document into windows of at most `maxTokens` tokens, at sentence boundaries unless a sentence is too long.
 * Window lengths are balanced, so that the last window does not lack context.
 */
export function splitIntoWindows(
  { words, sentences }: Document,
  tokenizer: WordTokenizer,
  maxTokens: number,
): Window[] {
  const capacity = maxTokens - 2;
  const half = Math.min(MAX_WORD_TOKENS, capacity) >> 1;
  const wordIds = words.map(({ text }) => {
    const ids = tokenizer.encode(text);
    return ids.length > 2 * half ? [...ids.slice(0, half), ...ids.slice(-half)] : ids;
  });
  const tokenOffsets = new Int32Array(words.length + 1);
  wordIds.forEach((ids, word) => (tokenOffsets[word + 1] = tokenOffsets[word] + ids.length));
  const boundaries = sentences.flatMap(({ start, end }) =>
    tokenOffsets[end] - tokenOffsets[start] > capacity
      ? Array.from({ length: end - start }, (_, i) => start + i + 1)
      : [end],
  );

  const windows: Window[] = [];
  for (let start = 0, boundaryIndex = 0; start < words.length; start = boundaries[boundaryIndex++]) {
    const remaining = tokenOffsets[words.length] - tokenOffsets[start];
    const targetLength = remaining / Math.ceil(remaining / capacity);
    const getLength = (index: number) => tokenOffsets[boundaries[index]] - tokenOffsets[start];
    while (
      boundaryIndex + 1 < boundaries.length &&
      getLength(boundaryIndex + 1) <= capacity &&
      getLength(boundaryIndex + 1) - targetLength < targetLength - getLength(boundaryIndex)
    )
      boundaryIndex++;
    const end = boundaries[boundaryIndex];
    windows.push({ start, end, ...joinWordIds(wordIds.slice(start, end), getLength(boundaryIndex), tokenizer) });
  }
  return windows;
}

function joinWordIds(wordIds: readonly (readonly number[])[], tokenCount: number, tokenizer: WordTokenizer) {
  const ids = new Int32Array(tokenCount + 2);
  const [first, last] = [new Int32Array(wordIds.length), new Int32Array(wordIds.length)];
  let token = 0;
  ids[token] = tokenizer.clsTokenId;
  for (let word = 0; word < wordIds.length; word++) {
    first[word] = token + 1;
    for (const id of wordIds[word]) ids[++token] = id;
    last[word] = token;
  }
  ids[token + 1] = tokenizer.sepTokenId;
  return { ids, first, last };
}
