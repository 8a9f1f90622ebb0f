import { spanText } from '@coref/core';
import { Encoder } from '@coref/encoder';
import { countExampleWords } from '@coref/span-model/internal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTinyCorpus, createTinyEncoder } from '#testing/tiny';
import { planEpochs } from './plan-epochs.js';
import { sliceDocument } from './slice-document.js';
import { parseStage } from '../recipe/stage-schema.js';
import { createImplicitCorpus } from '#testing/models/training';

const encoder = await Encoder.load(createTinyEncoder());
const splitWindows = (document) => encoder.splitIntoWindows(document, 32);
const createCorpus = (name, train, changes) => ({ name, train, dev: [], repeat: 1, scheme: 'full', ...changes });
const planExamples = (corpora, settings) =>
  planEpochs(corpora, splitWindows, { epochs: 2, seed: 0, stepWindows: 2, ...settings });
const countWords = (examples) => examples.reduce((total, example) => total + countExampleWords(example), 0);
const listTexts = ({ words }) => words.map(({ text }) => text);

describe('sampling', () => {
  const [large, small] = [createTinyCorpus(40, 0, 30), createTinyCorpus(2, 1)];

  it("gives each corpus its share of each epoch's words, whatever its size", () => {
    const positive = fc.integer({ min: 1, max: 9 });
    const property = fc.property(positive, positive, fc.nat(99), (largeShare, smallShare, seed) => {
      const corpora = [
        createCorpus('large', large, { share: largeShare }),
        createCorpus('small', small, { share: smallShare }),
      ];
      for (const examples of planExamples(corpora, { seed, sampling: { words: 3000, shortShare: 0.3 } })) {
        const smallWords = countWords(examples.filter(({ document }) => document.id.startsWith('story-1')));
        // An example has at most 60 words.
        expect(Math.abs(smallWords - (3000 * smallShare) / (largeShare + smallShare))).toBeLessThan(60);
        expect(Math.abs(countWords(examples) - 3000)).toBeLessThan(120);
        expect(examples.every(({ windows }) => windows.length <= 2)).toBe(true);
      }
    });
    fc.assert(property, { seed: 0, numRuns: 15 });
  });

  it('repeats no example before it has used them all', () => {
    const examples = planExamples([createCorpus('large', large)], { sampling: { words: 1500, shortShare: 0 } }).flat();
    expect(new Set(examples.map(({ document, windows }) => `${document.id}/${windows[0].start}`)).size).toBe(
      examples.length,
    );
  });

  it('cuts examples of many lengths, down to one sentence, and weights their words equally', () => {
    const examples = planExamples([createCorpus('large', large)], { sampling: { words: 3000, shortShare: 1 } }).flat();
    const sentenceCounts = new Set(examples.map(({ document }) => document.sentences.length));
    expect([...sentenceCounts]).toEqual(expect.arrayContaining([1, 2, 3, 4, 5, 6, 7, 8]));
    expect(new Set(examples.map(({ lossDivisor }) => lossDivisor))).toEqual(
      new Set([countWords(examples) / examples.length]),
    );
  });

  it('lower-cases the given share of examples, and keeps their originals', () => {
    const examples = planExamples([createCorpus('large', large)], { epochs: 8, lowercase: 0.25 }).flat();
    const lowercased = examples.filter(({ original }) => original);
    expect(lowercased.length / examples.length).toBeCloseTo(0.25, 1);
    for (const { document, original, windows } of lowercased) {
      expect(listTexts(document)).toEqual(listTexts(original).map((text) => text.toLowerCase()));
      expect(document.clusters).toEqual(original.clusters);
      expect(windows[0].ids).toEqual(splitWindows(document)[0].ids);
    }
  });

  it.each([
    ['share requires sampling.words', {}, [{ share: 1 }]],
    ['use share instead of repeat', { sampling: { words: 9 } }, [{ repeat: 2 }]],
    ['each corpus requires a share', { sampling: { words: 9 } }, [{ share: 1 }, {}]],
  ])('rejects a recipe: %s', (message, settings, changes) => {
    const corpora = changes.map((change, index) => ({ name: `corpus-${index}`, train: 'unused', ...change }));
    expect(() => parseStage({ ...settings, corpora })).toThrow(message);
  });
});

it('a full corpus that supervises no overt mentions does not mask those of the others', () => {
  const pronouns = createCorpus('pronouns', createTinyCorpus(1), { supervises: ['attached'] });
  const examples = planExamples([
    pronouns,
    createCorpus('news', createTinyCorpus(1, 1), { scheme: 'no-singletons' }),
  ]).flat();
  expect(new Set(examples.map(({ marksOnly }) => marksOnly))).toEqual(new Set([false]));
});

it('a slice of a document has exactly the mentions and ignored cells inside its range', () => {
  const source = {
    ...createImplicitCorpus(1)[0],
    ignored: createTinyCorpus(1)[0].clusters.flatMap(({ mentions }) => mentions),
  };
  const listSpans = (document) => [...document.clusters.flatMap(({ mentions }) => mentions), ...document.ignored];
  const wordIndex = fc.nat(source.words.length - 1);
  const property = fc.property(wordIndex, wordIndex, (first, second) => {
    const [start, end] = [Math.min(first, second), Math.max(first, second) + 1];
    const slice = sliceDocument(source, { start, end });
    const inside = listSpans(source).filter((span) => span.start >= start && span.end <= end);
    expect(listSpans(slice).map((span) => [spanText(slice, span), span.start + start, span.kind])).toEqual(
      inside.map((span) => [spanText(source, span), span.start, span.kind]),
    );
    expect(slice.sentences.flatMap((sentence) => slice.words.slice(sentence.start, sentence.end))).toEqual(slice.words);
  });
  fc.assert(property, { seed: 0 });
});
