import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { compile, encodeSafetensors, mul, openSafetensors, readStored, stored } from '../index.js';

const matrix = { data: Float32Array.of(1, -2, 0.5, 4, 1024, 0), shape: [3, 2] };

function writeTemporaryFile(bytes) {
  const path = join(createTempDirectory(), 'weights.safetensors');
  writeFileSync(path, bytes);
  return path;
}

function encodeBfloat16File() {
  const header = Buffer.from(JSON.stringify({ m: { dtype: 'BF16', shape: [3, 2], data_offsets: [0, 12] } }));
  const codes = Uint16Array.from(new Uint32Array(matrix.data.buffer), (bits) => bits >>> 16);
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(codes.buffer),
  ]);
}

it.each([
  ['float32', encodeSafetensors(new Map([['m', matrix]]))],
  ['float16', encodeSafetensors(new Map([['m', matrix]]), { half: () => true })],
  ['bfloat16', encodeBfloat16File()],
])('reads %s in full, by rows and as a stored tensor', async (_, bytes) => {
  const tensor = (await openSafetensors(writeTemporaryFile(bytes))).tensors.get('m');
  expect(readStored(tensor)).toEqual(matrix);
  expect(readStored(tensor, [2, 0])).toEqual({ data: Float32Array.of(1024, 0, 1, -2), shape: [2, 2] });
  expect((await (await compile({ y: mul(stored(tensor), 2) })).run()).y).toEqual(matrix.data.map((x) => 2 * x));
  expect(() => readStored(tensor, [3])).toThrow('row 3 is out of range');
});

it('rejects a file that is truncated at any offset, or has another format', async () => {
  const bytes = encodeSafetensors(new Map([['m', matrix]]));
  const pointer = 'version https://git-lfs.github.com/spec/v1\n';
  for (const damaged of [...[0, 4, 20, bytes.length - 1].map((length) => bytes.subarray(0, length)), pointer]) {
    await expect(openSafetensors(writeTemporaryFile(damaged))).rejects.toThrow('not a valid safetensors file');
  }
});
