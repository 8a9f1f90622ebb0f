import { createScorer, decode, documentAround, getSpanKey, spanText, toWordSpan } from '@coref/core';
import type { CharSpan, DecodeOptions, Document, MentionSpan } from '@coref/core';

interface MarkedRange extends CharSpan {
  isGiven: boolean;
  entity?: string;
}

export interface MarkedTextOptions extends DecodeOptions {
  /** The pair logit from the two mentions' texts. Default: 5, so that the scorer links everything. */
  scorePair?: (anaphor: string, antecedent: string) => number;
}

/** Parses `[a scorer's mention]`, `{a given mention}` and `{a given mention=its entity}`. They may nest. */
function parseMarkedText(markedText: string): { text: string; ranges: MarkedRange[] } {
  const [starts, ranges]: [number[], MarkedRange[]] = [[], []];
  let text = '';
  for (const [token, entity] of markedText.matchAll(/=(\w+)\}|[^]/gu)) {
    if (token === '[' || token === '{') starts.push(text.length);
    else if (token === ']' || token.endsWith('}')) {
      ranges.push({ start: starts.pop() as number, end: text.length, isGiven: token !== ']', entity });
    } else text += token;
  }
  return { text, ranges };
}

/**
 * Decodes a text with a stub scorer that finds exactly the marked mentions.
 * @returns Each cluster as `mention/mention`, prefixed with `entity=` and `speaker: ` if it has them.
 */
export async function decodeMarkedText(markedText: string, options: MarkedTextOptions = {}): Promise<string[]> {
  const { text, ranges } = parseMarkedText(markedText);
  const document: Document = documentAround('', text, ranges, options);
  const spans = ranges.map((range) => ({ ...toWordSpan(document, range), entity: range.entity }));
  const keys = new Set(spans.filter((_, index) => !ranges[index].isGiven).map(getSpanKey));
  const getText = (span: MentionSpan) => spanText(document, span);
  const scorer = createScorer({
    scoreMention: (span) => (keys.has(getSpanKey(span)) ? 5 : -5),
    scorePair: (anaphor, antecedent) => options.scorePair?.(getText(anaphor), getText(antecedent)) ?? 5,
  });
  const mentions = spans.filter((_, index) => ranges[index].isGiven);
  const clusters = await decode(scorer, document, { mentions, findMentions: true, ...options });
  return clusters.map(
    ({ id, speaker, mentions }) =>
      `${id ? `${id}=` : ''}${speaker ? `${speaker}: ` : ''}${mentions.map(getText).join('/')}`,
  );
}
