/** A saved graph is its weights, then its ONNX model, the model's length, and a checksum of those bytes. */
import { createHash } from 'node:crypto';
import { mkdir, open, readdir, realpath, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { ExternalData } from '../onnx/external-data.js';
import { lowerWithSubstitution } from '../onnx/lower.js';
import type { Lowered } from '../onnx/lower.js';
import type { Outputs } from './types.js';
import { getBytes } from '../tensor.js';
import type { AnyTensor } from '../tensor.js';

/** The capacity of the cache directory, which evicts the least recently used graphs. */
export const MAX_CACHED_GRAPHS = 16;

const encodeUint32 = (value: number) => getBytes(Uint32Array.of(value));

/** The path in `directory` of the precomputed form of a lowered graph. */
export async function getCachePath(directory: string, { model, files }: Lowered): Promise<string> {
  const key = createHash('sha256').update(model);
  for (const file of files) {
    const { size, mtimeMs } = await stat(file);
    key.update(JSON.stringify([file, size, mtimeMs]));
  }
  return join(directory, `${key.digest('hex')}.graph`);
}

/** Reads a saved graph without loading its weights. Rejects if the file is missing or corrupt. */
export async function readGraph(path: string): Promise<Pick<Lowered, 'model' | 'files'>> {
  const handle = await open(path);
  try {
    await utimes(path, new Date(), new Date()).catch(() => undefined);
    const readBytes = async (into: Buffer, position: number) =>
      (await handle.read(into, 0, into.length, position)).buffer;
    const checked = (await handle.stat()).size - 4;
    const tail = await readBytes(Buffer.alloc(8), checked - 4);
    const chunk = Buffer.alloc(2 ** 20);
    let checksum = 0;
    for (let start = 0; start < checked; start += chunk.length)
      checksum = crc32(await readBytes(chunk.subarray(0, checked - start), start), checksum);
    if (checked < 4 || checksum !== tail.readUInt32LE(4))
      throw new RangeError(`${path} is corrupt: its checksum does not match`);
    const length = tail.readUInt32LE();
    return { model: await readBytes(Buffer.alloc(length), checked - 4 - length), files: [await realpath(path)] };
  } finally {
    await handle.close();
  }
}

/** Saves the expressions after `substitute`, and evicts the least recently used graphs. */
export async function saveGraph(
  path: string,
  outputs: Outputs,
  substitute: (tensor: AnyTensor) => AnyTensor,
): Promise<void> {
  const directory = dirname(path);
  await mkdir(directory, { recursive: true });
  const data = new ExternalData(path);
  const { model } = lowerWithSubstitution(outputs, (tensor) => data.externalizeTensor(substitute(tensor)));
  const contents = Buffer.concat([...data.readChunks(), model, encodeUint32(model.length), encodeUint32(0)]);
  contents.set(encodeUint32(crc32(contents.subarray(0, -4))), contents.length - 4);
  await writeFileAtomic(path, contents, { fsync: false });

  const paths = (await readdir(directory))
    .filter((name) => name.endsWith('.graph'))
    .map((name) => join(directory, name));
  const used = await Promise.all(paths.map(async (file) => ({ file, time: (await stat(file)).mtimeMs })));
  for (const { file } of used.sort((a, b) => b.time - a.time).slice(MAX_CACHED_GRAPHS)) await rm(file);
}
