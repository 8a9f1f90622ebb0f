import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { validateArgument } from '@coref/core/internal';
import { copyEncoder } from '@coref/encoder';
import { writeAtomically } from '@coref/core/internal';
import { encodeWeights, precisions } from '@coref/graph/internal';
import type { Precision } from '@coref/graph/internal';
import writeFileAtomic from 'write-file-atomic';
import type { Weights } from '../weights.js';
import { FORMAT, MANIFEST_FILE, WEIGHTS_FILE } from './manifest.js';
import type { Manifest } from './manifest.js';

/**
 * Writes `model.json` and `weights.safetensors`, each atomically. A bundled encoder is copied into the same directory,
 * so the saved model does not depend on the bundle that it was trained from.
 * @param directory created if it does not exist
 * @param dtype the data type of the saved matrices
 * @throws InputError if an argument is invalid
 */
export async function saveModel(
  model: { manifest: Manifest; weights: Weights },
  directory: string,
  dtype: Precision = 'float32',
): Promise<void> {
  validateArgument('model', model, typeof model?.manifest === 'object', 'a SpanModel');
  validateArgument('directory', directory, typeof directory === 'string' && directory !== '', 'a path');
  validateArgument('dtype', dtype, precisions.includes(dtype), '"float32", "float16" or "int8"');
  const { manifest, weights } = model;
  await mkdir(directory, { recursive: true });
  const { bundled, hashes } = manifest.encoder;
  if (bundled) await copyEncoder(manifest.encoder, directory);
  const encoder = bundled ? { source: '.', hashes, bundled } : manifest.encoder;
  await writeAtomically(join(directory, WEIGHTS_FILE), (temporaryPath) =>
    writeFile(temporaryPath, encodeWeights(weights, dtype), { flush: true }),
  );
  // A manifest that was read from an earlier format has the keys of the current one.
  const format = Math.max(manifest.format, FORMAT);
  await writeFileAtomic(
    join(directory, MANIFEST_FILE),
    `${JSON.stringify({ ...manifest, format, encoder }, null, 2)}\n`,
  );
}
