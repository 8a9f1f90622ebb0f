export function sumBy<T>(items: Iterable<T>, getValue: (item: T, index: number) => number): number {
  let total = 0;
  let index = 0;
  for (const item of items) total += getValue(item, index++);
  return total;
}

export function groupBy<T, K>(items: Iterable<T>, getKey: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The number of unordered pairs among `count` items. */
export function countPairs(count: number): number {
  return (count * count - count) / 2;
}
