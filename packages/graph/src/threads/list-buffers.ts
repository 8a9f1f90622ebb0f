import type { Feed } from '../runtime/types.js';

/** Lists each distinct buffer of `values`, for a message's transfer list. */
export function listBuffers(values: Readonly<Record<string, Feed | ArrayBufferView>>): ArrayBuffer[] {
  const views = Object.values(values).flatMap((value) =>
    typeof value === 'number' ? [] : ['shape' in value ? value.data : value],
  );
  return [...new Set(views.map(({ buffer }) => buffer as ArrayBuffer))];
}
