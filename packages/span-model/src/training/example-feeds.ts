import { isWordRange } from '@coref/core';
import type { MentionSpan } from '@coref/core';
import { getSpanBudget } from '@coref/core/internal';
import { getCellSpan, getSlot, getSlotCount } from '../cells.js';
import type { CellLayout } from '../cells.js';
import type { Architecture } from '../io/manifest.js';
import { createWordFeeds } from './cell-attributes.js';
import type { WordFeeds } from './cell-attributes.js';
import { countExampleWords, listAnnotatedTargets } from './example.js';
import type { Example } from './example.js';
import { createTokenFeeds, padWindows } from './token-layout.js';

/** The attributes of one example's words, and the labels of its cells. */
export type ExampleFeeds = WordFeeds & {
  /** [cells]: -1 for a cell that is not a candidate, 0 for one that is not a mention, or its 1-based cluster index. */
  entities: Int32Array;
  detectionMask: Float32Array;
  linkMask: Float32Array;
  selectorIndex: Int32Array;
  selectionMask: Float32Array;
  /** The number of spans that pruning keeps. It is 0 if the example has no candidates. */
  keep: number;
};

/**
 * Creates the inputs of `stepLoss` for one example, except its states and dropout keys.
 * @param spansPerWord the number of spans that pruning keeps for each word
 * @param keepGold whether pruning keeps at least as many spans as there are gold mentions
 */
export function stepFeeds(example: Example, architecture: Architecture, spansPerWord: number, keepGold: boolean) {
  return {
    ...createExampleFeeds(example, architecture, spansPerWord, keepGold),
    ...createTokenFeeds(padWindows(example.windows)),
    lossDivisor: example.lossDivisor ?? countExampleWords(example),
  };
}

/** The part of `stepFeeds` that does not depend on the example's batch. */
export function createExampleFeeds(
  example: Example,
  architecture: Architecture,
  spansPerWord: number,
  keepGold: boolean,
): ExampleFeeds {
  const { selectorIndex } = example;
  const { candidateCount, mentionCount, ...labels } = labelCells(example, architecture);
  const spanBudget = getSpanBudget(countExampleWords(example), spansPerWord);
  return {
    ...createWordFeeds(example, architecture.genres),
    ...labels,
    selectorIndex: Int32Array.of(selectorIndex ?? 0),
    selectionMask: Float32Array.of(Number(selectorIndex !== undefined)),
    keep: Math.min(Math.max(spanBudget, keepGold ? mentionCount : 0), candidateCount),
  };
}

/** Computes the training targets of each of the example's cells. */
function labelCells(example: Example, layout: CellLayout) {
  const { document, windows, supervises = listAnnotatedTargets([document]) } = example;
  const offset = windows[0].start;
  const wordCount = countExampleWords(example);
  const slotCount = getSlotCount(layout);
  const sentenceEnds = new Int32Array(wordCount);
  for (const { start, end } of document.sentences) {
    const [from, to] = [start, end].map((word) => Math.min(Math.max(word - offset, 0), wordCount));
    sentenceEnds.fill(offset + to, from, to);
  }
  const entities = new Int32Array(wordCount * slotCount).fill(-1);
  const setEntity = (span: MentionSpan, entity: number) => {
    const [word, slot] = [span.start - offset, getSlot(layout, span)];
    if (word >= 0 && word < wordCount && slot >= 0 && span.end <= sentenceEnds[word])
      entities[word * slotCount + slot] = entity;
  };

  // A batch has about 200,000 cells, so per-slot values are computed once, and the loops use no callbacks.
  const slots = Array.from({ length: slotCount }, (_, slot) => {
    const { end: width, kind } = getCellSpan(layout, 0, slot);
    const isSupervised = supervises.includes(kind ?? 'overt');
    return { width, isSupervised, isCandidate: isSupervised && !(example.marksOnly && !kind) };
  });
  for (let word = 0, cell = 0; word < wordCount; word++)
    for (let slot = 0; slot < slotCount; slot++, cell++)
      if (slots[slot].isCandidate && offset + word + slots[slot].width <= sentenceEnds[word]) entities[cell] = 0;
  const { clusters = [], ignored = [] } = example.ignoresLabels ? {} : document;
  clusters.forEach(({ mentions }, cluster) => {
    for (const mention of mentions) if (isWordRange(mention)) setEntity(mention, cluster + 1);
  });
  for (const span of ignored) setEntity(span, -1);

  const hasLinks = supervises.includes('links');
  const [detectionMask, linkMask] = [new Float32Array(entities.length), new Float32Array(entities.length)];
  let [candidateCount, mentionCount] = [0, 0];
  for (let cell = 0; cell < entities.length; cell++) {
    if (entities[cell] >= 0) candidateCount++;
    if (entities[cell] > 0) mentionCount++;
    if (entities[cell] >= 0 && slots[cell % slotCount].isSupervised) detectionMask[cell] = 1;
    if (hasLinks && (entities[cell] > 0 || !example.linksMarkedOnly)) linkMask[cell] = 1;
  }
  return { entities, detectionMask, linkMask, candidateCount, mentionCount };
}
