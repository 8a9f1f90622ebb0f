import type { Example } from '@coref/span-model';
import { countExampleTokens } from '@coref/span-model/internal';

/**
 * Groups consecutive examples into batches of at most `batchTokens` tokens. A longer example is a batch of its own, as is
 * every example by default.
 */
export function groupIntoBatches(examples: readonly Example[], batchTokens = 0): Example[][] {
  const batches: Example[][] = [];
  let tokenCount = Infinity;
  for (const example of examples) {
    const exampleTokens = countExampleTokens(example);
    tokenCount += exampleTokens;
    if (tokenCount > batchTokens) {
      batches.push([]);
      tokenCount = exampleTokens;
    }
    batches[batches.length - 1].push(example);
  }
  return batches;
}
