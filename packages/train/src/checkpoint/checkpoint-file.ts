import { writeFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { CorefError } from '@coref/core';
import { writeAtomically } from '@coref/core/internal';
import { openSafetensors, readStored } from '@coref/graph';
import { encodeSafetensorsChunks } from '@coref/graph/internal';
import type { Values } from '@coref/graph';

function computeChecksum(state: ReadonlyMap<string, Values>, runJson: string): string {
  let checksum = crc32(runJson);
  for (const [, { data }] of [...state].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (data.length > 0) checksum = crc32(data, checksum);
  }
  return String(checksum);
}

/** Writes the weights, the optimizer state and the run's progress, one tensor at a time, so size is not limited. */
export function writeCheckpoint(path: string, state: ReadonlyMap<string, Values>, runJson: string): Promise<void> {
  const metadata = { run: runJson, crc32: computeChecksum(state, runJson) };
  return writeAtomically(path, (temporaryPath) =>
    writeFile(temporaryPath, encodeSafetensorsChunks(state, { metadata }), { flush: true }),
  );
}

/**
 * Overwrites each tensor of `state` with the checkpoint's.
 * @returns the `runJson` that was saved with them
 */
export async function readCheckpoint(path: string, state: ReadonlyMap<string, Values>): Promise<string> {
  const { tensors, metadata } = await openSafetensors(path);
  for (const [name, { data, shape }] of state) {
    const tensor = tensors.get(name);
    if (!tensor || String(tensor.shape) !== String(shape))
      throw new CorefError(`${path} has no tensor "${name}" of shape [${shape}]`);
    data.set(readStored(tensor).data);
  }
  // Checkpoints of earlier versions have no checksum.
  if ('crc32' in metadata && metadata.crc32 !== computeChecksum(state, metadata.run)) {
    throw new CorefError(`${path} is corrupt: its checksum does not match. Delete it to restart the run.`);
  }
  return metadata.run;
}
