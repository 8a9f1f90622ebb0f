import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { ScorerCache } from '@coref/core';
import { readCacheFile, writeCacheFile } from '@coref/encoder/internal';

/**
 * Stores each value in a file of its own, so frozen layers run once for all epochs, and for all runs that share
 * `directory`. A corrupt file is recomputed.
 */
export function createDiskCache(directory: string): ScorerCache {
  return {
    async get(key, compute) {
      // Earlier versions read the name without an extension, and expect no checksum in it.
      const path = join(directory, `${createHash('sha256').update(key).digest('hex')}.f32`);
      const bytes = await readCacheFile(path);
      if (bytes) return new Float32Array(new Uint8Array(bytes).buffer);
      const values = await compute();
      await writeCacheFile(path, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
      return values;
    },
  };
}
