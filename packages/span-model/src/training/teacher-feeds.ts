import type { Document, ImplicitKind, Scorer, ScorerCache, WordSpan } from '@coref/core';
import { getSpanBudget, scoreAntecedents, selectTopKIndices } from '@coref/core/internal';
import { MASK_VALUE } from '@coref/graph';
import { getCellSpan, getSlotCount } from '../cells.js';
import { countExampleWords } from './example.js';
import type { Example } from './example.js';

export type Teacher = Scorer & {
  /**
   * A cache key for everything that the teacher's scores depend on. If set, scores are reused across epochs and runs.
   */
  key?: string;
  /** If set, the student also regresses these vectors. `compute` returns [words in `range`, `size`]. */
  wordVectors?: {
    size: number;
    compute(document: Document, range: WordSpan, cache: ScorerCache): Promise<Float32Array>;
  };
};

export type TeacherFeeds = {
  /** [cells]: mention logits. */
  'teacher.mentions': Float32Array;
  /** [spans]: the cells that pruning keeps. */
  'teacher.kept': Int32Array;
  /** [spans, K]: each span's antecedents, as indices into `kept`. */
  'teacher.chosen': { data: Int32Array; shape: number[] };
  /** [spans, K]: their logits, padded with the mask value. */
  'teacher.pairs': { data: Float32Array; shape: number[] };
  /** [words, size] and [words]. Both are empty without `wordVectors`. */
  'teacher.words': Float32Array;
  'teacher.wordsMask': Float32Array;
};

interface Student {
  /** The cell labels from the example's `ExampleFeeds`. */
  entities: Int32Array;
  maxSpanWidth: number;
  implicitKinds?: readonly ImplicitKind[];
  spansPerWord: number;
}

/** Removes the example's labels, and limits its candidates to the kinds that `teacher` scores. */
export function toDistillationExample({ document, windows, original, lossDivisor }: Example, teacher: Scorer): Example {
  return {
    document,
    ignoresLabels: true,
    windows,
    original,
    lossDivisor,
    supervises: ['overt', ...(teacher.decoding.implicitKinds ?? []), 'links'],
  };
}

/** Scores `example` with `teacher`, for the inputs of `buildDistillationLoss`. */
export async function createTeacherFeeds(
  teacher: Teacher,
  example: Example,
  student: Student,
  cache: ScorerCache,
): Promise<TeacherFeeds> {
  const { windows, original: document = example.document } = example;
  const { entities, ...settings } = student;
  const computeScores = () => computeTeacherScores(teacher, { document, windows }, student, cache);
  const words = document.words.map(({ text }) => text);
  const exampleKey = [document.id, words, document.sentences, windows[0].start, entities.length];
  const packed = await (teacher.key
    ? cache.get(JSON.stringify([teacher.key, settings, exampleKey]), computeScores)
    : computeScores());

  const shape = [packed[0], packed[1]];
  let offset = shape.length;
  const readValues = (count: number) => packed.slice(offset, (offset += count));
  return {
    'teacher.mentions': readValues(entities.length),
    'teacher.kept': Int32Array.from(readValues(shape[0])),
    'teacher.chosen': { data: Int32Array.from(readValues(shape[0] * shape[1])), shape },
    'teacher.pairs': { data: readValues(shape[0] * shape[1]), shape },
    ...(await computeWordFeeds(teacher, example, cache)),
  };
}

async function computeWordFeeds({ wordVectors }: Teacher, example: Example, cache: ScorerCache) {
  const { start } = example.windows[0];
  const wordCount = wordVectors ? countExampleWords(example) : 0;
  const mask = new Float32Array(wordCount);
  // Regressing the original's vectors from augmented text would train the student to discard gender and case.
  if (!wordVectors || example.original)
    return { 'teacher.words': new Float32Array(wordCount * (wordVectors?.size ?? 0)), 'teacher.wordsMask': mask };
  const words = await wordVectors.compute(example.document, { start, end: start + wordCount }, cache);
  return { 'teacher.words': words, 'teacher.wordsMask': mask.fill(1) };
}

/**
 * @returns one array, which is all that a `ScorerCache` stores: the span count, K, the mention logits, the kept cells,
 *   their antecedents and the pair logits
 */
async function computeTeacherScores(
  teacher: Scorer,
  { document, windows }: Example,
  { entities, maxSpanWidth, implicitKinds = [], spansPerWord }: Student,
  cache: ScorerCache,
): Promise<Float32Array> {
  const cells = [...entities.keys()].filter((cell) => entities[cell] >= 0);
  const layout = { maxSpanWidth, implicitKinds: [...implicitKinds] };
  const slotCount = getSlotCount(layout);
  const candidates = cells.map((cell) =>
    getCellSpan(layout, windows[0].start + Math.floor(cell / slotCount), cell % slotCount),
  );
  const scorer = await teacher.open(document, cache);
  try {
    const scores = await scorer.mentionScores(candidates);
    const mentionLogits = new Float32Array(entities.length);
    cells.forEach((cell, i) => (mentionLogits[cell] = scores[i]));

    const spanBudget = getSpanBudget(entities.length / slotCount, spansPerWord);
    const kept = selectTopKIndices(scores, spanBudget).sort((a, b) => a - b);
    await scorer.hold(
      kept.map((i) => candidates[i]),
      kept.length,
    );
    const rows = await scoreAntecedents(scorer, kept.length, kept.length, teacher.decoding.antecedents);
    const width = Math.max(rows[rows.length - 1].length, 1);
    const padRows = (field: 'index' | 'score', padding: number) =>
      rows.flatMap((row) => Array.from({ length: width }, (_, k) => row[k]?.[field] ?? padding));
    const pairs = [...padRows('index', 0), ...padRows('score', MASK_VALUE)];
    return Float32Array.from([kept.length, width, ...mentionLogits, ...kept.map((i) => cells[i]), ...pairs]);
  } finally {
    await scorer.close?.();
  }
}
