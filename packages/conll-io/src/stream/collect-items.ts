/** `Array.fromAsync`, which Node 20 lacks. */
export async function collectItems<T>(iterable: AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of iterable) items.push(item);
  return items;
}
