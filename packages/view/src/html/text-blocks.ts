import type { Document, CharSpan } from '@coref/core';

/** A character range with its own element, so that `content-visibility` skips its layout while it is off screen. */
export interface TextBlock extends CharSpan {
  direction: 'ltr' | 'rtl';
}

const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/gu;
/** A longer line is split at a sentence boundary. */
const MAX_LINE_LENGTH = 4000;

/** Groups consecutive lines of the same direction. A block is closed once it has `size` characters. */
export function splitIntoTextBlocks(document: Document, size: number): TextBlock[] {
  const blocks: TextBlock[] = [];
  for (const { start, end } of iterateLines(document)) {
    const last = blocks.at(-1);
    const direction = detectDirection(document.text.slice(start, end));
    if (last && (!direction || direction === last.direction) && last.end - last.start < size) last.end = end;
    else blocks.push({ start, end, direction: direction ?? last?.direction ?? 'ltr' });
  }
  return blocks.length > 0 ? blocks : [{ start: 0, end: 0, direction: 'ltr' }];
}

function* iterateLines({ text, words, sentences }: Document): Generator<CharSpan> {
  const sentenceStarts = sentences.map((sentence) => words[sentence.start].start);
  let [start, next] = [0, 0];
  for (const line of text.matchAll(/[^\r\n]+[\r\n]*|[\r\n]+/g)) {
    const end = line.index + line[0].length;
    for (; next < sentenceStarts.length && sentenceStarts[next] < end; next++) {
      if (sentenceStarts[next] - start > MAX_LINE_LENGTH) yield { start, end: (start = sentenceStarts[next]) };
    }
    yield { start, end: (start = end) };
  }
}

/** Returns the direction of the majority of letters; `dir="auto"` is wrong for Arabic that starts with a Latin name. */
function detectDirection(line: string): TextBlock['direction'] | undefined {
  const letters = line.match(/\p{L}/gu)?.length;
  if (!letters) return undefined;
  return 2 * (line.match(RIGHT_TO_LEFT)?.length ?? 0) > letters ? 'rtl' : 'ltr';
}
