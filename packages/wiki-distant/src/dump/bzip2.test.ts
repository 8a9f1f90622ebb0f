import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { splitBzip2Blocks, decodeBzip2, decodeBzip2Block } from './bzip2.js';

async function collectItems(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

async function* decodeSerially(blocks) {
  for await (const block of blocks) yield decodeBzip2Block(block);
}

it('rejoins a block that was split at a false magic number', async () => {
  const blocks = await collectItems(
    splitBzip2Blocks(Readable.from([readFileSync(new URL('../../test/fixtures/numbered.xml.bz2', import.meta.url))])),
  );
  const decodeToText = async (input) =>
    Buffer.concat(await collectItems(decodeBzip2(Readable.from(input), decodeSerially))).toString();
  const { bytes, start, end } = blocks[1];
  const halves = [
    { bytes: bytes.subarray(0, 501), start, end: 4003 },
    { bytes: bytes.subarray(500), start: 3, end: end - 4000 },
  ];
  expect(await decodeToText(blocks.toSpliced(1, 1, ...halves))).toBe(await decodeToText(blocks));
  await expect(decodeToText(blocks.toSpliced(1, 1, halves[0]))).rejects.toThrow('corrupt');
});
