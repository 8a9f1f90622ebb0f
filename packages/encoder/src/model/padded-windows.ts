/** Several windows in one run, each padded to the longest. */
import { ANY, input, getRowIndices, MASK_VALUE } from '@coref/graph';
import type { Tensor } from '@coref/graph';
import DataLoader from 'dataloader';
import type { Tokens } from './layer-stack.js';

/** The maximum number of tokens in a batch, including padding. XLM-R's attention then takes 200 MB a layer. */
export const MAX_PADDED_BATCH_TOKENS = 8192;

/** A graph's token inputs: one window, or if `padded` the batch that `createPaddingFeeds` describes. */
export function createTokens(states: Tensor, padded: boolean): Tokens {
  return padded
    ? { states, positions: input('positions', 'int', [ANY]), padding: input('padding', 'float', [ANY, ANY]) }
    : { states, positions: getRowIndices(states) };
}

export function getMaxLength(windows: readonly { ids: Int32Array }[]): number {
  return Math.max(...windows.map(({ ids }) => ids.length));
}

export function createPaddingFeeds(windows: readonly { ids: Int32Array }[]) {
  const length = getMaxLength(windows);
  const data = new Float32Array(windows.length * length);
  windows.forEach(({ ids }, i) => data.fill(MASK_VALUE, i * length + ids.length, (i + 1) * length));
  return {
    padding: { data, shape: [windows.length, length] },
    positions: new Int32Array(data.length).map((_, i) => i % length),
  };
}

/** Concatenates `parts`, each zero-padded to the longest. */
export function concatPadded(parts: readonly Float32Array[]): Float32Array {
  const stride = Math.max(...parts.map(({ length }) => length));
  const values = new Float32Array(parts.length * stride);
  parts.forEach((part, i) => values.set(part, i * stride));
  return values;
}

/** Collects the windows that are requested in one event loop iteration, and runs them in batches sorted by length. */
export function createWindowBatcher<T extends { ids: Int32Array }>(
  run: (batch: T[]) => Promise<Float32Array[]>,
): (window: T) => Promise<Float32Array> {
  const runAll = async (windows: readonly T[]) => {
    const pending = windows.toSorted((a, b) => b.ids.length - a.ids.length);
    const results = new Map<T, Float32Array>();
    while (pending.length > 0) {
      const batch = pending.splice(0, Math.floor(MAX_PADDED_BATCH_TOKENS / pending[0].ids.length) || 1);
      (await run(batch)).forEach((result, i) => results.set(batch[i], result));
    }
    return windows.map((window) => results.get(window) as Float32Array);
  };
  const loader = new DataLoader(runAll, { cache: false });
  return (window) => loader.load(window);
}
