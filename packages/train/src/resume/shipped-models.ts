import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelSources } from '@coref/models';

/**
 * The directories of the members of the shipped model `name`. Undefined for any other name, and for a model that is no
 * longer shipped.
 */
export function findShippedDirectories(name: unknown): string[] | undefined {
  if (typeof name !== 'string') return undefined;
  try {
    const sources = modelSources(name);
    return sources[0] !== name && sources.every(existsSync) ? sources : undefined;
  } catch {
    // Loading the model reports why `name` does not resolve, if the run still needs it.
    return undefined;
  }
}

/** The SHA-256 of each member's weights file, joined by commas. Undefined unless `name` is a shipped model. */
export function hashShippedModel(name: string): string | undefined {
  const hashWeights = (directory: string) =>
    createHash('sha256')
      .update(readFileSync(join(directory, 'weights.safetensors')))
      .digest('hex');
  return findShippedDirectories(name)?.map(hashWeights).join();
}
