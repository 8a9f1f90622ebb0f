import { expect, it } from 'vitest';
import { BatchQueue } from './batch-queue.js';

/** A queue that doubles numbers, in batches of up to three with the same parity. It fails on a negative number. */
function createQueue(concurrency = 1) {
  const log = { batches: [], runningCount: 0, maxRunningCount: 0 };
  const queue = new BatchQueue({
    concurrency,
    createFilter() {
      const admitted = [];
      return (value) => admitted.length < 3 && (value - (admitted[0] ?? value)) % 2 === 0 && admitted.push(value) > 0;
    },
    async run(batch) {
      log.batches.push(batch);
      log.maxRunningCount = Math.max(log.maxRunningCount, ++log.runningCount);
      await new Promise(setImmediate);
      log.runningCount--;
      if (batch.some((value) => value < 0)) throw new Error('negative');
      return batch.map((value) => 2 * value);
    },
  });
  return { queue, log };
}

it.each([1, 2])('starts each batch with the oldest request, and runs %i at a time', async (concurrency) => {
  const { queue, log } = createQueue(concurrency);
  const values = [1, 2, 3, 4, 5, 7, 9];
  expect(await Promise.all(values.map((value) => queue.enqueueRequest(value)))).toEqual(
    values.map((value) => 2 * value),
  );
  expect(log.batches).toEqual([
    [1, 3, 5],
    [2, 4],
    [7, 9],
  ]);
  expect(log.maxRunningCount).toBe(concurrency);
});

it('rejects only the requests of a batch that fails', async () => {
  const { queue } = createQueue();
  const results = await Promise.allSettled([-1, 1, 2].map((value) => queue.enqueueRequest(value)));
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
  expect(await queue.enqueueRequest(3)).toBe(6);
});
