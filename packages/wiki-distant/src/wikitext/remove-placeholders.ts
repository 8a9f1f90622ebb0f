import { REMOVED } from './sentinels.js';

const SEPARATORS = ',;:、，；：،؛';
const SPACE_AND_SEPARATORS = ` ${SEPARATORS}`;
const TERMINATORS = '.!?。';
const BRACKET_PAIRS = new Map(
  ['()', '（）', '[]', '「」', '『』', '“”', '«»', '〈〉', '⟨⟩'].map((pair) => [pair[0], pair[1]]),
);
const CLOSERS = [...BRACKET_PAIRS.values()].join('');
const SEPARATOR = new RegExp(`[${SEPARATORS}]`);

/** Removes each REMOVED sentinel, with the brackets that it leaves empty and the separators that become redundant. */
export function removePlaceholders(text: string): string {
  /** The output. No segment ends in a space or separator; those are buffered in `pendingSeparators`. */
  const segments: string[] = [];
  let pendingSeparators = '';
  const appendSegment = (segment: string): void => {
    let end = segment.length;
    while (end > 0 && SPACE_AND_SEPARATORS.includes(segment[end - 1])) end--;
    if (end > 0) segments.push(segment.slice(0, end));
    pendingSeparators = segment.slice(end);
  };

  const [head, ...rest] = text.split(REMOVED);
  appendSegment(head);
  for (let segment of rest) {
    for (;;) {
      let start = 0;
      while (start < segment.length && SPACE_AND_SEPARATORS.includes(segment[start])) start++;
      const leadingSeparators = segment.slice(0, start);
      if (leadingSeparators && (!pendingSeparators || SEPARATOR.test(leadingSeparators)))
        pendingSeparators = leadingSeparators;
      else if (leadingSeparators && !pendingSeparators.endsWith(' ')) pendingSeparators += ' ';
      segment = segment.slice(start);
      if (!segment) break;

      const left = segments.at(-1);
      const closer = left && BRACKET_PAIRS.get(left[left.length - 1]);
      if (left && closer === segment[0]) {
        segments.pop();
        appendSegment(left.slice(0, -1));
        segment = segment.slice(1);
        continue;
      }
      if (left && !closer && pendingSeparators && !CLOSERS.includes(segment[0]) && !TERMINATORS.includes(segment[0]))
        segments.push(pendingSeparators);
      appendSegment(segment);
      break;
    }
  }
  return segments.join('') + pendingSeparators;
}
