import { Random } from '@coref/core';
import { countExampleWords } from '@coref/span-model/internal';
import type { Example } from '@coref/span-model';
import type { Corpus } from './load-corpus.js';
import { clipSentences, getExampleRange, sliceDocument } from './slice-document.js';
import type { SplitWindows } from './slice-document.js';
import type { Stage } from '../recipe/stage-schema.js';

type SamplingSettings = NonNullable<Stage['sampling']> & Pick<Stage, 'epochs' | 'seed'>;

/**
 * Draws the examples of `corpus` for each epoch until they have the corpus's `share` of `words`. Passes are drawn
 * without replacement, and an epoch's excess words count towards the next one.
 */
export function sampleByShare(
  drawPass: (pass: number) => Example[],
  corpus: Corpus,
  corpora: readonly Corpus[],
  splitWindows: SplitWindows,
  { words, shortShare, epochs, seed }: SamplingSettings,
): Example[][] {
  const epochWords = (words * (corpus.share ?? 1)) / corpora.reduce((total, { share = 1 }) => total + share, 0);
  const random = new Random(seed, 'length', corpus.name);
  let [pass, wordCount] = [0, 0];
  let remaining: Example[] = [];
  return Array.from({ length: epochs }, (_, epoch) => {
    const examples: Example[] = [];
    while (wordCount < epochWords * (epoch + 1)) {
      if (remaining.length === 0) remaining = drawPass(pass++);
      const whole = remaining.pop() as Example;
      const example = random.next() < shortShare ? shortenExample(whole, splitWindows, random) : whole;
      examples.push(example);
      wordCount += countExampleWords(example);
    }
    return examples;
  });
}

/** Keeps consecutive sentences of `example`. Their number is log-uniform, from one to all. */
function shortenExample(example: Example, splitWindows: SplitWindows, random: Random): Example {
  const sentences = clipSentences(example.document, getExampleRange(example));
  const count = Math.floor((sentences.length + 1) ** random.next());
  const first = random.nextInteger(sentences.length - count + 1);
  const range = { start: sentences[first].start, end: sentences[first + count - 1].end };
  const document = sliceDocument(example.document, range);
  return { ...example, document, windows: splitWindows(document) };
}

/** Gives all examples one loss divisor, so that a word has the same weight in a short example as in a long one. */
export function weightByLength(plan: readonly Example[][]): Example[][] {
  const examples = plan.flat();
  const lossDivisor = examples.reduce((total, example) => total + countExampleWords(example), 0) / examples.length;
  return plan.map((epoch) => epoch.map((example) => ({ ...example, lossDivisor })));
}
