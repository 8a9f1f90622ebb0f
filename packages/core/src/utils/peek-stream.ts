/**
 * Reads items from `stream` until `isComplete` accepts them or the stream ends.
 * @returns Those items, and the stream again from its first item.
 */
export async function peekStream<T>(
  stream: AsyncIterable<T>,
  isComplete: (head: T[]) => boolean,
): Promise<[head: T[], stream: AsyncGenerator<T>]> {
  const iterator = stream[Symbol.asyncIterator]();
  const head: T[] = [];
  while (!isComplete(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* replayStream(): AsyncGenerator<T> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head, replayStream()];
}
