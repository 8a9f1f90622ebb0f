/** Several windows in one inference run, concatenated without padding. */
import { ANY, input, toFloat16 } from '@coref/graph';
import { attendEqualLengths, attendPacked } from '@coref/graph/internal';
import type { Device, Feeds, Tensor } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import type { Tokens } from './layer-stack.js';

/**
 * The tokens that `packWindows` describes. In float16, every layer that is applied to them is computed in float16.
 * On the CPU, all windows of a run must have the same length.
 * @param states [tokenCount, hiddenSize]
 */
export function createPackedTokens(states: Tensor, device: Device, precision: Precision): Tokens {
  const packing = {
    paddedIndices: input('paddedIndices', 'int', [ANY, ANY]),
    sequenceStarts: input('sequenceStarts', 'int', [ANY]),
  };
  const attend = device === 'cuda' ? attendPacked : attendEqualLengths;
  return {
    states: precision === 'float16' ? toFloat16(states) : states,
    positions: input('positions', 'int', [ANY]),
    attendPacked: (projections, headCount) => attend(projections, headCount, packing),
  };
}

/** The feeds of `createPackedTokens`, and the token `ids`. */
export function packWindows(windows: readonly { ids: Int32Array }[]): Feeds & { sequenceStarts: Int32Array } {
  const sequenceStarts = new Int32Array(windows.length + 1);
  windows.forEach(({ ids }, i) => (sequenceStarts[i + 1] = sequenceStarts[i] + ids.length));
  const tokenCount = sequenceStarts[windows.length];
  const maxLength = windows.reduce((length, { ids }) => Math.max(length, ids.length), 0);
  const [ids, positions] = [new Int32Array(tokenCount), new Int32Array(tokenCount)];
  const paddedIndices = new Int32Array(windows.length * maxLength);
  let paddingIndex = tokenCount;
  windows.forEach((window, i) => {
    ids.set(window.ids, sequenceStarts[i]);
    for (let position = 0; position < maxLength; position++) {
      const index = position < window.ids.length ? sequenceStarts[i] + position : paddingIndex++;
      paddedIndices[index] = i * maxLength + position;
      if (index < tokenCount) positions[index] = position;
    }
  });
  return { ids, positions, sequenceStarts, paddedIndices: { data: paddedIndices, shape: [windows.length, maxLength] } };
}
