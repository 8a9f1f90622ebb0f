import { Random } from '@coref/core';
import type { Window } from '@coref/encoder/internal';
import type { SpanModel, Example } from '@coref/span-model';
import { augmentExamples } from '../augmentation/augment-examples.js';
import { toImplicitCorpus } from './load-corpus.js';
import type { Corpus } from './load-corpus.js';
import { sampleByShare, weightByLength } from './sampling.js';
import type { SplitWindows } from './slice-document.js';
import type { Stage } from '../recipe/stage-schema.js';

type PlanSettings = Pick<
  Stage,
  'epochs' | 'seed' | 'stepWindows' | 'teacher' | 'partialAnnotation' | 'sampling' | 'lowercase'
>;

/** Plans the epochs of `stage` for the encoder, window size and mention kinds of `model`. */
export function planStage(stage: Stage, corpora: readonly Corpus[], { encoder, manifest }: SpanModel): Example[][] {
  const { implicitKinds, windowTokens } = manifest.architecture;
  const converted = implicitKinds.length > 0 ? corpora.map(toImplicitCorpus) : corpora;
  return planEpochs(converted, (document) => encoder.splitIntoWindows(document, windowTokens), stage);
}

/** Lists each epoch's examples in order. They depend only on the seed, so a resumed run needs only its step index. */
export function planEpochs(
  corpora: readonly Corpus[],
  splitWindows: SplitWindows,
  settings: PlanSettings,
): Example[][] {
  const { epochs, seed, stepWindows, sampling } = settings;
  const splitExample: SplitWindows = (document) => splitWindows(document).slice(0, stepWindows);
  const examplesByCorpus = corpora.map((corpus, index) => {
    const supervision = getSupervision(corpora, index, settings);
    const documents = corpus.train.map((document) => ({ document, windows: splitWindows(document) }));
    const drawPass = (pass: number): Example[] => {
      const random = new Random(seed, 'pass', corpus.name, pass);
      return random.toShuffled(
        documents.flatMap(({ document, windows }) =>
          groupWindows(windows, stepWindows, random).map((group) => ({ document, windows: group, ...supervision })),
        ),
      );
    };
    const examplesByEpoch = sampling
      ? sampleByShare(drawPass, corpus, corpora, splitExample, { ...sampling, epochs, seed })
      : repeatPasses(drawPass, corpus.repeat, epochs);
    return augmentExamples(examplesByEpoch, corpus, corpora, splitExample, settings);
  });
  const plan = Array.from({ length: epochs }, (_, epoch) =>
    new Random(seed, 'epoch', epoch).toShuffled(examplesByCorpus.flatMap((examplesByEpoch) => examplesByEpoch[epoch])),
  );
  return sampling ? weightByLength(plan) : plan;
}

/** How the loss treats the annotations of `corpora[index]`. */
function getSupervision(
  corpora: readonly Corpus[],
  index: number,
  { partialAnnotation }: PlanSettings,
): Omit<Example, 'document' | 'windows'> {
  const { scheme, supervises } = corpora[index];
  if (partialAnnotation === 'selection')
    return { supervises, selectorIndex: scheme === 'full' ? undefined : index, linksMarkedOnly: scheme === 'partial' };
  // A partially annotated corpus needs its unmarked spans as negative examples, unless a fully annotated one marks such
  // spans.
  return { supervises, marksOnly: scheme !== 'full' && corpora.some(marksEveryOvertMention) };
}

function marksEveryOvertMention({ scheme, supervises }: Corpus): boolean {
  return scheme === 'full' && (supervises?.includes('overt') ?? true);
}

/** Gives each epoch `repeat` passes over a corpus. With a fraction, the next epoch continues the pass. */
function repeatPasses(drawPass: (pass: number) => Example[], repeat: number, epochs: number): Example[][] {
  const passes = Array.from({ length: Math.ceil(epochs * repeat) }, (_, pass) => drawPass(pass));
  return Array.from({ length: epochs }, (_, epoch) =>
    passes.flatMap((examples, pass) => {
      const [start, end] = [epoch, epoch + 1].map((boundary) =>
        Math.max(Math.round((boundary * repeat - pass) * examples.length), 0),
      );
      return examples.slice(start, end);
    }),
  );
}

/** Splits `windows` into groups of `size`. The first group's size is random, so each pass splits a long document differently. */
function groupWindows(windows: readonly Window[], size: number, random: Random): Window[][] {
  const groups: Window[][] = [];
  let length = windows.length > size ? 1 + random.nextInteger(size) : size;
  for (let start = 0; start < windows.length; start += length, length = size)
    groups.push(windows.slice(start, start + length));
  return groups;
}
