import { documentFromWords, InputError, Random } from '@coref/core';
import type { Example } from '@coref/span-model';
import type { Corpus } from '../data/load-corpus.js';
import { getExampleRange, sliceDocument } from '../data/slice-document.js';
import type { SplitWindows } from '../data/slice-document.js';
import type { Stage } from '../recipe/stage-schema.js';
import { collectFirstNames } from './first-names.js';
import type { FirstNames } from './first-names.js';
import { swapGenders } from './swap-genders.js';

const MIN_OWN_NAME_COUNT = 10;

/** Swaps genders in, and lower-cases, random examples of `corpus`. Words keep their indices, so the labels still apply. */
export function augmentExamples(
  examplesByEpoch: Example[][],
  corpus: Corpus,
  corpora: readonly Corpus[],
  splitWindows: SplitWindows,
  { seed, lowercase = 0 }: Pick<Stage, 'seed' | 'lowercase'>,
): Example[][] {
  const { name, genderSwap = 0 } = corpus;
  const firstNames = genderSwap > 0 ? findFirstNames(corpus, corpora) : undefined;
  const random = new Random(seed, 'augmentation', name);
  const augmentExample = (example: Example): Example => {
    const isSwapped = firstNames !== undefined && random.next() < genderSwap;
    const isLowercased = random.next() < lowercase;
    if (!isSwapped && !isLowercased) return example;
    const original = sliceDocument(example.document, getExampleRange(example));
    let texts = isSwapped ? swapGenders(original, firstNames, random) : original.words.map(({ text }) => text);
    if (isLowercased) texts = texts.map((text) => text.toLowerCase());
    if (texts.every((text, index) => text === original.words[index].text)) return example;
    const { text, words } = documentFromWords(original.id, [texts]);
    const document = { ...original, text, words };
    return { ...example, document, original, windows: splitWindows(document) };
  };
  return examplesByEpoch.map((examples) => examples.map(augmentExample));
}

/** Collects the corpus's own first names or, if they are too few, those of all the corpora with `genderSwap`. */
function findFirstNames(corpus: Corpus, corpora: readonly Corpus[]): FirstNames {
  const countPerGender = ({ female, male }: FirstNames) => Math.min(female.size, male.size);
  const ownNames = collectFirstNames(corpus.train);
  if (countPerGender(ownNames) >= MIN_OWN_NAME_COUNT) return ownNames;
  const sharedNames = collectFirstNames(corpora.flatMap(({ genderSwap, train }) => (genderSwap ? train : [])));
  if (countPerGender(sharedNames) > 0) return sharedNames;
  throw new InputError(
    `genderSwap of the corpus "${corpus.name}" requires female and male first names, but no corpus with genderSwap ` +
      'has clusters that link both to English pronouns. Add such a corpus, or remove genderSwap.',
  );
}
