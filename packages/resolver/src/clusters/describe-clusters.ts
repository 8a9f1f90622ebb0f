import { createOffsetConverter, getSpanOffsets, spanText } from '@coref/core';
import type { CharSpan, Cluster, Mention, OffsetUnit } from '@coref/core';
import { findLastItem } from '@coref/core/internal';
import type { Prepared } from '../input/prepare-document.js';
import type { ResolvedCluster, ResolvedMention } from '../types.js';

/** Creates a function that converts UTF-16 spans of `text` to `unit`. */
export function createSpanConverter(text: string, unit: OffsetUnit): (span: CharSpan) => CharSpan {
  const { fromUtf16 } = createOffsetConverter(text, unit);
  return ({ start, end }) => ({ start: fromUtf16(start), end: fromUtf16(end) });
}

/** Converts named clusters over word indices to the result's form, with character offsets in `unit`. */
export function describeClusters(
  { document, preSplit, turns }: Prepared,
  clusters: readonly (Cluster & { name: string })[],
  unit: OffsetUnit,
): ResolvedCluster[] {
  const convertSpan = createSpanConverter(document.text, unit);
  const turnStarts = turns?.map(({ index, start }) => ({ index, start: convertSpan({ start, end: start }).start }));
  const describeMention = (mention: Mention): ResolvedMention => {
    const { start, end } = convertSpan(getSpanOffsets(document, mention));
    const turn = turnStarts && findLastItem(turnStarts, (each) => each.start <= start);
    return {
      start,
      end,
      text: spanText(document, mention),
      ...(mention.kind && { kind: mention.kind }),
      confidence: roundProbability(mention.confidence ?? 1),
      ...(mention.linkConfidence !== undefined && { linkConfidence: roundProbability(mention.linkConfidence) }),
      ...(preSplit && { words: { start: mention.start, end: mention.end } }),
      ...(turn && { turn: { index: turn.index, start: start - turn.start, end: end - turn.start } }),
    };
  };
  return clusters.map(({ id: entity, name, speaker, fields, mentions }, id) => ({
    id,
    name,
    ...(entity !== undefined && { entity }),
    ...(speaker !== undefined && { speaker }),
    ...fields,
    mentions: mentions.map(describeMention),
  }));
}

function roundProbability(probability: number): number {
  return Math.round(probability * 1e4) / 1e4;
}
