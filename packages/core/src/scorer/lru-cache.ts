import { LRUCache } from 'lru-cache';
import type { ScorerCache } from './types.js';

/**
 * Creates a least-recently-used `ScorerCache`.
 * @param capacity The maximum number of entries, from 0 to `Infinity`. The default suffices for an ensemble, whose
 * members request the same encoder windows in turn.
 */
export function createLruCache(capacity = 16): ScorerCache {
  if (capacity === 0) return { get: (_key, compute) => compute() };
  // Unlike `max`, `maxSize` preallocates nothing.
  const maxSize = Math.min(capacity, Number.MAX_SAFE_INTEGER);
  const entries = new LRUCache<string, Promise<Float32Array>>({ maxSize, sizeCalculation: () => 1 });
  return {
    get(key, compute) {
      const value = entries.get(key) ?? compute();
      entries.set(key, value);
      return value;
    },
  };
}
