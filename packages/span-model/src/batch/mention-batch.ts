/** The feeds and results of `buildMentionGraph`. */
import type { DecodeRequest, MentionSpan, ScoredSpan, WordSpan } from '@coref/core';
import { getSpanBudget, validateScores } from '@coref/core/internal';
import type { Block } from '@coref/core/internal';
import { packWindows } from '@coref/encoder/internal';
import type { Window } from '@coref/encoder/internal';
import { MASK_VALUE } from '@coref/graph';
import type { Feeds } from '@coref/graph';
import { getCellSpan, getSlot, getSlotCount } from '../cells.js';
import type { CellLayout } from '../cells.js';

/** Consecutive blocks of one document. `start` and `end` cover the words of all their candidates and given spans. */
export interface Segment extends WordSpan {
  request: DecodeRequest;
  blocks: readonly Block[];
  /** The windows that overlap the segment. */
  windows: readonly Window[];
  givenSpans: readonly MentionSpan[];
}

export interface SegmentMentions {
  candidatesByBlock: ScoredSpan[][];
  /** The state of each candidate and given span, as a view of the batch's output. */
  states: Map<MentionSpan, Float32Array>;
}

interface MentionOutputs {
  rowIndices: Int32Array;
  cells: Int32Array;
  scores: Float32Array;
  states: Float32Array;
  scoreTotal: Float32Array;
}

/** A slot width that no word allows. */
const DISABLED_SLOT = 2 ** 30;

/**
 * Concatenates the segments' words, and describes each block by:
 * - `blockWords` and `maxWidths`, [blocks, longest block]: each word's index, and its widest candidate (0 for padding);
 * - `slotWidths`, [blocks, slots]: the width that a word must allow for the slot to be a candidate;
 * - `budgets` and `minScores`, [blocks]: the maximum number of cells to keep, and the score that they must exceed.
 * @returns the feeds, and a function that splits the outputs by segment
 */
export function collateSegments(segments: readonly Segment[], layout: CellLayout) {
  const slotCount = getSlotCount(layout);
  const wordStarts = [0];
  for (const { start, end } of segments) wordStarts.push(wordStarts[wordStarts.length - 1] + end - start);
  // The offsets that convert a word's index in its document to its index in the batch.
  const wordShifts = segments.map(({ start }, i) => wordStarts[i] - start);
  const blocks = segments.flatMap(({ blocks, request }, i) =>
    blocks.map((block) => ({ block, request, wordShift: wordShifts[i] })),
  );
  const { rankCount, ...blockFeeds } = collateBlocks(blocks, layout);
  const givenCells = segments.flatMap(({ givenSpans }, i) =>
    givenSpans.map((span) => (span.start + wordShifts[i]) * slotCount + getSlot(layout, span)),
  );
  const feeds: Feeds = {
    ...collateWindows(segments, wordShifts, wordStarts[segments.length]),
    ...blockFeeds,
    ranks: new Int32Array(rankCount).map((_, rank) => rank),
    // The final cell keeps every tensor non-empty.
    givenCells: Int32Array.from([...givenCells, 0]),
  };

  const splitOutputs = ({ rowIndices, cells, scores, states, scoreTotal }: MentionOutputs): SegmentMentions[] => {
    validateScores(scoreTotal, 1, 'mention');
    const stateSize = states.length / cells.length;
    const getState = (row: number) => states.subarray(row * stateSize, (row + 1) * stateSize);
    let [row, blockEnd, givenRow] = [0, 0, cells.length - 1 - givenCells.length];
    return segments.map((segment, i) => {
      const spanStates = new Map(segment.givenSpans.map((span) => [span, getState(givenRow++)]));
      const candidatesByBlock = segment.blocks.map(() => {
        const candidates: ScoredSpan[] = [];
        for (blockEnd += rankCount; rowIndices[row] < blockEnd; row++) {
          const span = getCellSpan(layout, Math.floor(cells[row] / slotCount) - wordShifts[i], cells[row] % slotCount);
          spanStates.set(span, getState(row));
          candidates.push({ span, score: scores[row] });
        }
        return candidates;
      });
      return { candidatesByBlock, states: spanStates };
    });
  };
  return { feeds, splitOutputs };
}

/** The packed tokens, and the indices of each word's `first` and `last` token. */
function collateWindows(segments: readonly Segment[], wordShifts: readonly number[], wordCount: number): Feeds {
  const tokenFeeds = packWindows(segments.flatMap(({ windows }) => windows));
  const [first, last] = [new Int32Array(wordCount), new Int32Array(wordCount)];
  let windowIndex = 0;
  segments.forEach(({ start, end, windows }, i) => {
    for (const window of windows) {
      const tokenShift = tokenFeeds.sequenceStarts[windowIndex++];
      for (let word = Math.max(start, window.start); word < Math.min(end, window.end); word++) {
        first[word + wordShifts[i]] = window.first[word - window.start] + tokenShift;
        last[word + wordShifts[i]] = window.last[word - window.start] + tokenShift;
      }
    }
  });
  return { ...tokenFeeds, first, last };
}

function collateBlocks(
  blocks: readonly { block: Block; request: DecodeRequest; wordShift: number }[],
  layout: CellLayout,
) {
  const slotCount = getSlotCount(layout);
  const slotSpans = Array.from({ length: slotCount }, (_, slot) => getCellSpan(layout, 0, slot));
  const maxLength = blocks.reduce((length, { block }) => Math.max(length, block.end - block.start), 0);
  const [blockWords, maxWidths] = [0, 1].map(() => new Int32Array(blocks.length * maxLength));
  const slotWidths = new Int32Array(blocks.length * slotCount);
  const [budgets, minScores] = [new Int32Array(blocks.length), new Float32Array(blocks.length)];
  blocks.forEach(({ block: { start, end, limits }, request: { decoding, findMentions }, wordShift }, i) => {
    for (let offset = 0; offset < end - start; offset++) {
      blockWords[i * maxLength + offset] = start + offset + wordShift;
      maxWidths[i * maxLength + offset] = Math.min(limits[offset] - start - offset, decoding.maxSpanWidth);
    }
    slotSpans.forEach(({ end: width, kind }, slot) => {
      slotWidths[i * slotCount + slot] = kind && !decoding.implicitKinds.includes(kind) ? DISABLED_SLOT : width;
    });
    const budget = Math.min(getSpanBudget(end - start, decoding.spansPerWord), (end - start) * slotCount);
    budgets[i] = findMentions ? budget : 0;
    minScores[i] = decoding.pruning === 'positive' ? 0 : MASK_VALUE / 2;
  });
  return {
    rankCount: budgets.reduce((count, budget) => Math.max(count, budget), 1),
    blockWords: { data: blockWords, shape: [blocks.length, maxLength] },
    maxWidths: { data: maxWidths, shape: [blocks.length, maxLength, 1] },
    slotWidths,
    budgets,
    minScores,
  };
}
