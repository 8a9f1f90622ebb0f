import { closeSync, openSync, readSync } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { ModelError } from '@coref/core';
import { Float16Array } from '@petamoriken/float16';
import { z } from 'zod';
import { getBytes, countElements } from '../tensor.js';
import type { Shape, Stored, Tensor } from '../tensor.js';

/** A tensor's values in memory, in row-major order. */
export interface Values {
  data: Float32Array;
  shape: Shape;
  /** The same values, all finite, as an expression of their saved bytes. Defined until `data` is first read. */
  readonly undecoded?: Tensor;
}

const BYTES_PER_VALUE = { F32: 4, F16: 2, BF16: 2, I8: 1 };
/** One read is limited to 2 GiB. */
const MAX_READ_BYTES = 2 ** 30;
const count = z.int().nonnegative();
const headerSchema = z
  .object({ __metadata__: z.record(z.string(), z.string()).optional() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) }));

export interface Safetensors {
  /** The floating-point tensors, by name. */
  tensors: Map<string, Stored>;
  /** The int8 tensors, by name. */
  quantized: Map<string, Stored>;
  /** The names of tensors of any other type. */
  others: string[];
  metadata: Record<string, string>;
}

/**
 * Reads the header of the safetensors file at `path`.
 * @returns the location of each tensor
 * @throws ModelError if the file is malformed or truncated
 */
export async function openSafetensors(path: string): Promise<Safetensors> {
  const file = await realpath(path);
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const start = 8 + Number((await handle.read(Buffer.alloc(8), 0, 8, 0)).buffer.readBigUInt64LE());
    const limit = Math.min(size, 1e8);
    if (start > limit) throw new Error(`the header ends at byte ${start}, beyond the limit of ${limit} bytes`);
    const { buffer } = await handle.read(Buffer.alloc(start - 8), 0, start - 8, 8);
    const { __metadata__: metadata = {}, ...entries } = headerSchema.parse(JSON.parse(buffer.toString()), {
      jitless: true,
    });

    const result: Safetensors = { tensors: new Map(), quantized: new Map(), others: [], metadata };
    for (const [
      name,
      {
        dtype,
        shape,
        data_offsets: [from, to],
      },
    ] of Object.entries(entries)) {
      if (start + to > size) throw new Error(`tensor "${name}" is truncated`);
      const encoding = dtype as Stored['encoding'];
      if (!Object.hasOwn(BYTES_PER_VALUE, encoding)) result.others.push(name);
      else if (to - from !== countElements(shape) * BYTES_PER_VALUE[encoding])
        throw new Error(`tensor "${name}" has ${to - from} bytes, which does not match its shape [${shape}]`);
      else
        result[encoding === 'I8' ? 'quantized' : 'tensors'].set(name, {
          file,
          offset: start + from,
          length: to - from,
          encoding,
          shape,
        });
    }
    return result;
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError || cause instanceof SyntaxError
        ? 'the header is malformed'
        : (cause as Error).message;
    throw new ModelError(`${path} is not a valid safetensors file: ${reason}`, { cause });
  } finally {
    await handle.close();
  }
}

/** Reads a stored tensor, or only some of its rows. */
export function readStored(tensor: Stored, rows?: ArrayLike<number>): Values {
  const { encoding, shape } = tensor;
  return { data: decodeFloats(readBytes(tensor, rows), encoding), shape: rows ? shape.with(0, rows.length) : shape };
}

export function readBytes({ file, offset, length, shape }: Stored, rows?: ArrayLike<number>): ArrayBuffer {
  const partLength = rows ? length / shape[0] : length;
  const starts = Array.from(rows ?? [0], (row) => {
    if (rows && !(row >= 0 && row < shape[0]))
      throw new ModelError(`${file}: row ${row} is out of range for a tensor of ${shape[0]} rows`);
    return offset + row * partLength;
  });
  const bytes = new Uint8Array(starts.length * partLength);
  const descriptor = openSync(file, 'r');
  try {
    // A row is a few kilobytes, for which an asynchronous call costs more than the read.
    starts.forEach((start, index) => {
      for (let done = 0; done < partLength;) {
        const byteCount = readSync(
          descriptor,
          bytes,
          index * partLength + done,
          Math.min(partLength - done, MAX_READ_BYTES),
          start + done,
        );
        if (byteCount === 0) throw new ModelError(`${file} was truncated after it was opened`);
        done += byteCount;
      }
    });
  } finally {
    closeSync(descriptor);
  }
  return bytes.buffer;
}

let float16Table: Float32Array | undefined;

export function decodeFloats(buffer: ArrayBuffer, encoding: Stored['encoding']): Float32Array {
  if (encoding === 'I8') return new Float32Array(new Int8Array(buffer));
  if (encoding === 'F32') return new Float32Array(buffer);
  const codes = new Uint16Array(buffer);
  if (encoding === 'BF16') return new Float32Array(new Uint32Array(codes).map((code) => code << 16).buffer);
  float16Table ??= Float32Array.from(new Float16Array(new Uint16Array(2 ** 16).map((_, code) => code).buffer));
  const data = new Float32Array(codes.length);
  for (let i = 0; i < codes.length; i++) data[i] = float16Table[codes[i]];
  return data;
}

/** The bytes of a safetensors file. Node cannot write a buffer over 2 GiB, so use `encodeSafetensorsChunks` for large ones. */
export function encodeSafetensors(...args: Parameters<typeof encodeSafetensorsChunks>): Buffer {
  return Buffer.concat(encodeSafetensorsChunks(...args));
}

/** The header of a safetensors file, then each tensor's bytes. Float32 and int8 tensors are not copied. */
export function encodeSafetensorsChunks(
  tensors: ReadonlyMap<string, { data: Float32Array | Int8Array; shape: Shape }>,
  { half = () => false, metadata }: { half?: (name: string) => boolean; metadata?: Record<string, string> } = {},
): Uint8Array[] {
  const header: Record<string, unknown> = { __metadata__: metadata };
  const parts: Uint8Array[] = [];
  let offset = 0;
  for (const [name, { data, shape }] of tensors) {
    const dtype = data instanceof Int8Array ? 'I8' : half(name) ? 'F16' : 'F32';
    const bytes = getBytes(dtype === 'F16' ? new Float16Array(data) : data);
    header[name] = { dtype, shape, data_offsets: [offset, (offset += bytes.length)] };
    parts.push(bytes);
  }
  const json = Buffer.from(JSON.stringify(header));
  const head = Buffer.alloc(8 + Math.ceil(json.length / 8) * 8, ' ');
  head.writeBigUInt64LE(BigInt(head.length - 8));
  json.copy(head, 8);
  return [head, ...parts];
}
