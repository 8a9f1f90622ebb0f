import type { Window } from '@coref/encoder/internal';
import { MASK_VALUE } from '@coref/graph';

/** The indices of a step's windows in its [sequenceCount, sequenceLength] matrix of tokens. */
export interface TokenLayout {
  windows: readonly Window[];
  sequenceCount: number;
  sequenceLength: number;
  /** For each window, the index of its first token in the flattened matrix. */
  offsets: number[];
}

/** Tensor cores require dimensions that are multiples of this. */
const TENSOR_CORE_ALIGNMENT = 8;

function getMaxLength(windows: readonly Window[]): number {
  return windows.reduce((length, { ids }) => Math.max(length, ids.length), 0);
}

/** Gives each window a sequence of its own. */
export function padWindows(windows: readonly Window[]): TokenLayout {
  const sequenceLength = getMaxLength(windows);
  return { windows, sequenceCount: windows.length, sequenceLength, offsets: windows.map((_, i) => i * sequenceLength) };
}

/** Packs windows into sequences of the longest one's length, by first-fit decreasing. */
export function packSequences(windows: readonly Window[]): TokenLayout {
  const sequenceLength = Math.ceil(getMaxLength(windows) / TENSOR_CORE_ALIGNMENT) * TENSOR_CORE_ALIGNMENT;
  const offsets = windows.map(() => 0);
  const usedLengths: number[] = [];
  for (const [index, { ids }] of [...windows.entries()].sort(([, a], [, b]) => b.ids.length - a.ids.length)) {
    let sequence = usedLengths.findIndex((used) => used + ids.length <= sequenceLength);
    if (sequence < 0) sequence = usedLengths.push(0) - 1;
    offsets[index] = sequence * sequenceLength + usedLengths[sequence];
    usedLengths[sequence] += ids.length;
  }
  return { windows, sequenceCount: usedLengths.length, sequenceLength, offsets };
}

/**
 * The inputs that describe `layout`: each token's position id, padding mask and 1-based window index (0 for padding),
 * and the index of each word's `first` and `last` token.
 */
export function createTokenFeeds({ windows, sequenceCount, sequenceLength, offsets }: TokenLayout) {
  const shape = [sequenceCount, sequenceLength];
  const tokenCount = sequenceCount * sequenceLength;
  const maxPosition = getMaxLength(windows) - 1;
  const positions = new Int32Array(tokenCount).map((_, token) => Math.min(token % sequenceLength, maxPosition));
  const padding = new Float32Array(tokenCount).fill(MASK_VALUE);
  const windowIndices = new Int32Array(tokenCount);
  windows.forEach(({ ids }, index) => {
    const [start, end] = [offsets[index], offsets[index] + ids.length];
    for (let token = start; token < end; token++) positions[token] = token - start;
    padding.fill(0, start, end);
    windowIndices.fill(index + 1, start, end);
  });
  const [first, last] = (['first', 'last'] as const).map((side) =>
    Int32Array.from(windows.flatMap((window, index) => Array.from(window[side], (token) => offsets[index] + token))),
  );
  return { positions, padding: { data: padding, shape }, windowIndices: { data: windowIndices, shape }, first, last };
}
