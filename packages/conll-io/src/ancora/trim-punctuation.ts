import type { WordSpan } from '@coref/core';

export interface PunctuationToken {
  text: string;
  isPunctuation: boolean;
}

const PAIRED_MARKS = ['()', '¿?', '¡!'];

function isBalanced(tokens: readonly PunctuationToken[]): boolean {
  const countMarks = (mark: string): number => tokens.filter(({ text }) => text === mark).length;
  return countMarks('"') % 2 === 0 && PAIRED_MARKS.every(([open, close]) => countMarks(open) === countMarks(close));
}

/**
 * Removes the punctuation at the edges of `span`. One mark stays on either side if that balances the quotes and
 * parentheses inside. The result is empty if `span` has only punctuation.
 */
export function trimPunctuation(tokens: readonly PunctuationToken[], span: WordSpan): WordSpan {
  let { start, end } = span;
  while (start < end && tokens[start].isPunctuation) start++;
  while (start < end && tokens[end - 1].isPunctuation) end--;
  const [outerStart, outerEnd] = [Math.max(start - 1, span.start), Math.min(end + 1, span.end)];
  const candidates = [
    { start, end },
    { start, end: outerEnd },
    { start: outerStart, end },
    { start: outerStart, end: outerEnd },
  ];
  return candidates.find((candidate) => isBalanced(tokens.slice(candidate.start, candidate.end))) ?? { start, end };
}
