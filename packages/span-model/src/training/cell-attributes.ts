/**
 * The attributes of the cells that pruning keeps, computed in the graph from one value for each word. Feeding those of
 * every cell would take the host longer than a step takes a GPU. A test compares them with `createAttributeExtractor`'s.
 */
import type { Document } from '@coref/core';
import { add, ANY, cast, constant, div, equal, gather, input, less, minimum, mod, mul, sub } from '@coref/graph';
import type { Tensor } from '@coref/graph';
import { createAttributeExtractor, PHRASE_HASH_BASE } from '../span-attributes.js';
import type { Attribute } from '../span-attributes.js';
import { getCellSpan, getKindId, getSlotCount } from '../cells.js';
import type { CellLayout } from '../cells.js';
import { countExampleWords } from './example.js';
import type { Example } from './example.js';

export const wordFeedNames = [
  'words.sentence',
  'words.speaker',
  'words.genre',
  'words.form',
  // The rolling hash of the example's forms, without and with this word.
  'words.hashBefore',
  'words.hashAfter',
  // The first long word and the first name word at or after this word: their forms and distances.
  'words.longForm',
  'words.longDistance',
  'words.nameForm',
  'words.nameDistance',
  // The distance to the last of that name's consecutive words.
  'words.nameEndDistance',
] as const;

export type WordFeeds = Record<(typeof wordFeedNames)[number], Int32Array>;

/** A long document has many examples, and its extractor reads all of its words. */
const extractors = new WeakMap<
  Document,
  { genres: readonly string[]; extract: ReturnType<typeof createAttributeExtractor> }
>();

export function createWordFeeds({ document, windows }: Example, genres: readonly string[]): WordFeeds {
  let extractor = extractors.get(document);
  if (extractor?.genres !== genres)
    extractors.set(document, (extractor = { genres, extract: createAttributeExtractor(document, genres) }));
  const [offset, wordCount] = [windows[0].start, countExampleWords({ windows })];
  const wordSpans = Array.from({ length: wordCount }, (_, word) => ({ start: offset + word, end: offset + word + 1 }));
  const { sentence, speaker, genre, lastWord: form, longWord, nameStart } = extractor.extract(wordSpans);

  const hashes = new Int32Array(wordCount + 1);
  form.forEach((id, word) => (hashes[word + 1] = Math.imul(hashes[word], PHRASE_HASH_BASE) + id));
  const [longForm, longDistance, nameForm, nameDistance, nameEndDistance] = [0, 0, 0, 0, 0].map(
    () => new Int32Array(wordCount),
  );
  // The index `wordCount` is a sentinel, whose form is 0 and which no span reaches.
  let [nextLong, nextName, nameEnd] = [wordCount, wordCount, wordCount];
  for (let word = wordCount - 1; word >= 0; word--) {
    if (longWord[word]) nextLong = word;
    if (nameStart[word] && !nameStart[word + 1]) nameEnd = word;
    if (nameStart[word]) nextName = word;
    longForm[word] = form[nextLong] ?? 0;
    longDistance[word] = nextLong - word;
    nameForm[word] = form[nextName] ?? 0;
    nameDistance[word] = nextName - word;
    nameEndDistance[word] = nameEnd - word;
  }
  return {
    'words.sentence': sentence,
    'words.speaker': speaker,
    'words.genre': genre,
    'words.form': form,
    'words.hashBefore': hashes.subarray(0, -1),
    'words.hashAfter': hashes.subarray(1),
    'words.longForm': longForm,
    'words.longDistance': longDistance,
    'words.nameForm': nameForm,
    'words.nameDistance': nameDistance,
    'words.nameEndDistance': nameEndDistance,
  };
}

/**
 * @param cells [spans]: indices of cells that end within their sentence
 * @returns [spans] for each attribute; `start` and `end` count the step's words
 */
export function computeCellAttributes(layout: CellLayout, cells: Tensor<'int'>): Record<Attribute, Tensor<'int'>> {
  const slotCount = getSlotCount(layout);
  const slots = mod(cells, slotCount);
  const slotSpans = Array.from({ length: slotCount }, (_, slot) => getCellSpan(layout, 0, slot));
  const readSlots = (getValue: (span: (typeof slotSpans)[number]) => number) =>
    gather(constant(Int32Array.from(slotSpans, getValue)), slots);
  const start = div(cells, slotCount);
  const width = readSlots(({ end }) => end);
  const kind = readSlots((span) => getKindId(span.kind));
  const last = add(start, sub(width, 1));
  const readWords = (name: keyof WordFeeds, words = start) => gather(input(name, 'int', [ANY]), words);

  const isOvert = cast(equal(kind, 0), 'int');
  const maskInside = (distances: Tensor<'int'>) => mul(cast(less(distances, width), 'int'), isOvert);
  const hasName = maskInside(readWords('words.nameDistance'));
  const nameEnd = minimum(add(start, readWords('words.nameEndDistance')), last);
  // The product wraps around at 32 bits, as on the host.
  const hashFactor = readSlots(({ end }) => Number(BigInt.asIntN(32, BigInt(PHRASE_HASH_BASE) ** BigInt(end))));
  const phrase = sub(readWords('words.hashAfter', last), mul(readWords('words.hashBefore'), hashFactor));
  return {
    start,
    end: add(start, width),
    kind,
    sentence: readWords('words.sentence'),
    speaker: readWords('words.speaker'),
    genre: readWords('words.genre'),
    phrase: mul(phrase, isOvert),
    lastWord: mul(readWords('words.form', last), isOvert),
    longWord: mul(readWords('words.longForm'), maskInside(readWords('words.longDistance'))),
    nameStart: mul(readWords('words.nameForm'), hasName),
    nameEnd: mul(readWords('words.form', nameEnd), hasName),
  };
}
