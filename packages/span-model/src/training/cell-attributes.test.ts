import { documentFromWords } from '@coref/core';
import { ANY, compile, input } from '@coref/graph';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createAttributeExtractor } from '../span-attributes.js';
import { getCellSpan, getSlotCount } from '../cells.js';
import { computeCellAttributes, createWordFeeds } from './cell-attributes.js';

it("the graph's cell attributes equal those of inference", async () => {
  const layout = { maxSpanWidth: 5, implicitKinds: ['zero', 'attached'] };
  const [slotCount, genres] = [getSlotCount(layout), ['nw/']];
  const program = await compile(computeCellAttributes(layout, input('cells', 'int', [ANY])), { threads: 1 });
  const sentence = fc.array(fc.constantFrom('Ada', 'Lovelace', 'Al', 'the', 'engine', ','), {
    minLength: 2,
    maxLength: 9,
  });
  const property = fc.asyncProperty(
    fc.array(sentence, { minLength: 1, maxLength: 3 }),
    fc.nat(1),
    async (sentences, offset) => {
      const document = documentFromWords('nw/story', sentences);
      document.sentences[0].speaker = 'Ada';
      const wordCount = document.words.length;
      const toSpan = (cell) => getCellSpan(layout, offset + Math.floor(cell / slotCount), cell % slotCount);
      const allCells = Int32Array.from({ length: (wordCount - offset) * slotCount }, (_, cell) => cell);
      const cells = allCells.filter((cell) => toSpan(cell).end <= wordCount);
      const feeds = createWordFeeds({ document, windows: [{ start: offset, end: wordCount }] }, genres);
      const { start, end, ...others } = await program.run({ ...feeds, cells });
      const actual = { start: start.map((word) => word + offset), end: end.map((word) => word + offset), ...others };
      expect(actual).toEqual(createAttributeExtractor(document, genres)(Array.from(cells, toSpan)));
    },
  );
  await fc.assert(property, { seed: 0 });
});
