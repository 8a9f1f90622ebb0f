/** Returns the index of the first item that satisfies `predicate`, or `items.length`. All later items must satisfy it too. */
export function findFirstIndex<T>(items: readonly T[], predicate: (item: T) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (predicate(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Returns the last item that satisfies `predicate`, by binary search. All earlier items must satisfy it too. */
export function findLastItem<T>(items: readonly T[], predicate: (item: T) => boolean): T | undefined {
  return items[findFirstIndex(items, (item) => !predicate(item)) - 1];
}
