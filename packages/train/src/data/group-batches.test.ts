import { countExampleTokens, packSequences } from '@coref/span-model/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { groupIntoBatches } from './group-batches.js';

const windowArbitrary = fc.integer({ min: 3, max: 512 }).map((length) => ({ ids: new Int32Array(length) }));
const countTokens = (examples) => examples.reduce((count, example) => count + countExampleTokens(example), 0);

it('fills each batch, in order, up to batchTokens', () => {
  const exampleArbitrary = fc.record({ windows: fc.array(windowArbitrary, { minLength: 1, maxLength: 3 }) });
  const property = fc.property(
    fc.array(exampleArbitrary),
    fc.integer({ min: 1, max: 3000 }),
    (examples, batchTokens) => {
      const batches = groupIntoBatches(examples, batchTokens);
      expect(batches.flat().every((example, index) => example === examples[index])).toBe(true);
      expect(batches.flat()).toHaveLength(examples.length);
      expect(groupIntoBatches(examples)).toHaveLength(examples.length);
      batches.forEach((batch, index) => {
        expect(batch.length === 1 || countTokens(batch) <= batchTokens).toBe(true);
        if (index > 0) expect(countTokens([...batches[index - 1], batch[0]])).toBeGreaterThan(batchTokens);
      });
    },
  );
  fc.assert(property, { seed: 0, numRuns: 50 });
});

it('packs windows without overlap, each within one sequence', () => {
  const property = fc.property(fc.array(windowArbitrary, { minLength: 1, maxLength: 30 }), (windows) => {
    const { sequenceCount, sequenceLength, offsets } = packSequences(windows);
    const ranges = offsets.map((start, index) => [start, start + windows[index].ids.length]).sort(([a], [b]) => a - b);
    ranges.forEach(([start, end], index) => {
      expect(end).toBeLessThanOrEqual(ranges[index + 1]?.[0] ?? sequenceCount * sequenceLength);
      expect(Math.floor((end - 1) / sequenceLength)).toBe(Math.floor(start / sequenceLength));
    });
    // First fit leaves at most one sequence half empty.
    expect(sequenceCount).toBeLessThanOrEqual((2 * countExampleTokens({ windows })) / sequenceLength + 1);
  });
  fc.assert(property, { seed: 0, numRuns: 50 });
});
