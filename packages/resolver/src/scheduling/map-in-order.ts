function ignoreError(): void {}

/**
 * Maps `items` concurrently and yields the results in input order. A finished result is yielded without waiting for the
 * next item, so a producer may wait for each result before producing the next item.
 * @param getWindowSize The maximum number of items that are read but not yet yielded. The value can change during
 * iteration.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  mapItem: (item: Item) => Promise<Result>,
  getWindowSize: () => number,
): AsyncGenerator<Result> {
  const iterator = (async function* () {
    yield* items;
  })();
  const results: Promise<Result>[] = [];
  const state = { isReading: false, isExhausted: false, isClosed: false };
  let onRead: (() => void) | undefined;

  function enqueueResult(result: Promise<Result>): void {
    // Avoids an unhandled rejection: the error is rethrown in input order, and iteration may end earlier.
    result.catch(ignoreError);
    results.push(result);
  }

  async function fillWindow(): Promise<void> {
    if (state.isReading) return;
    state.isReading = true;
    try {
      while (!state.isExhausted && results.length < getWindowSize()) {
        const next = await iterator.next();
        if (next.done || state.isClosed) state.isExhausted = true;
        else enqueueResult(mapItem(next.value));
        onRead?.();
      }
    } catch (error) {
      state.isExhausted = true;
      enqueueResult(Promise.reject(error));
      onRead?.();
    }
    state.isReading = false;
  }

  try {
    for (;;) {
      void fillWindow();
      if (results.length === 0 && !state.isExhausted) await new Promise<void>((resolve) => (onRead = resolve));
      if (results.length === 0) return;
      yield await results[0];
      void results.shift();
    }
  } finally {
    state.isClosed = true;
    const closed = iterator.return();
    // `return` waits for a pending `next`, which an idle producer may never settle.
    if (state.isReading) closed.catch(ignoreError);
    else await closed;
  }
}
