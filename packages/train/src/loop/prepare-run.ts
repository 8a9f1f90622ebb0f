import { Random } from '@coref/core';
import type { ScorerCache } from '@coref/core';
import type { Feeds } from '@coref/graph';
import type { Example, SpanModel } from '@coref/span-model';
import {
  collateBatch,
  countExampleWords,
  createExampleFeeds,
  createTeacherFeeds,
  createTokenFeeds,
  packSequences,
  padWindows,
  toDistillationExample,
} from '@coref/span-model/internal';
import type { EncodedExample, Teacher, TokenLayout } from '@coref/span-model/internal';
import type { Stage } from '../recipe/stage-schema.js';
import { EMBEDDING_ROWS, readsEmbeddings } from './step-graph.js';
import type { StepSettings } from './step-graph.js';

export interface TrainingStep {
  /** One example, unless the settings have `isBatched`. */
  examples: readonly Example[];
  /** The 0-based index in the run, which seeds the dropout. */
  index: number;
  /** The fraction of the peak learning rates. */
  learningRateFactor: number;
}

export interface TrainerSettings extends StepSettings, Pick<Stage, 'seed' | 'learningRate' | 'trainSpansPerWord'> {}

export interface TrainingContext {
  model: SpanModel;
  settings: TrainerSettings;
  /** Stores the frozen layers' output and the teacher's scores. */
  cache: ScorerCache;
  teacher?: Teacher;
}

/** The inputs of the consecutive steps of one run, except the state. */
export interface PreparedRun {
  /** The steps that have a candidate span. */
  steps: TrainingStep[];
  stepFeeds: Feeds[];
  sharedFeeds: Feeds;
  /** The distinct tokens of `steps`, in the order of `rowIndices`. */
  tokenIds: Int32Array;
}

export async function prepareRun(context: TrainingContext, steps: readonly TrainingStep[]): Promise<PreparedRun> {
  const { model, settings } = context;
  const rowsByTokenId = new Map<number, number>();
  const iterations: { step: TrainingStep; feeds: Feeds; rows: Set<number> }[] = [];
  for (const step of steps) {
    const batch = await encodeExamples(context, step.examples);
    if (batch.length === 0) continue;
    const windows = batch.flatMap(({ example }) => example.windows);
    const layout = settings.isBatched ? packSequences(windows) : padWindows(windows);
    const lookup = readsEmbeddings(model, settings) ? indexEmbeddingRows(layout, rowsByTokenId) : undefined;
    const [{ example, feeds, teacherFeeds }] = batch;
    iterations.push({
      step,
      rows: lookup?.rows ?? new Set(),
      feeds: {
        ...(settings.isBatched
          ? collateBatch(batch)
          : { ...feeds, ...teacherFeeds, lossDivisor: example.lossDivisor ?? countExampleWords(example) }),
        ...createTokenFeeds(layout),
        ...(lookup ? { rowIndices: lookup.rowIndices } : { states: await computeFrozenStates(context, layout) }),
        ...createOptimizerFeeds(context, step),
      },
    });
  }

  const tokenIds = Int32Array.from(rowsByTokenId.keys());
  const hasFrozenEmbeddings = settings.isMixedPrecision && model.manifest.architecture.tuning.method !== 'all';
  return {
    steps: iterations.map(({ step }) => step),
    stepFeeds: iterations.map(({ feeds, rows }) => ({
      ...feeds,
      rowMask: tokenIds.map((_, row) => Number(rows.has(row))),
    })),
    sharedFeeds: hasFrozenEmbeddings ? { [EMBEDDING_ROWS]: model.encoder.readEmbeddings(tokenIds) } : {},
    tokenIds,
  };
}

/** Encodes those of `examples` that have a candidate span. */
async function encodeExamples(
  { model, settings, cache, teacher }: TrainingContext,
  examples: readonly Example[],
): Promise<EncodedExample[]> {
  const { keepGold, trainSpansPerWord } = settings;
  const { architecture, decoding } = model.manifest;
  const { maxSpanWidth, implicitKinds } = architecture;
  const spansPerWord = keepGold ? trainSpansPerWord : decoding.spansPerWord;
  // The teacher receives all examples at once, so it can batch them on a GPU.
  const encoded = examples.map(async (example) => {
    const labelled = teacher ? toDistillationExample(example, teacher) : example;
    const feeds = createExampleFeeds(labelled, architecture, spansPerWord, keepGold);
    if (feeds.keep === 0) return [];
    const student = { entities: feeds.entities, maxSpanWidth, implicitKinds, spansPerWord: trainSpansPerWord };
    return [{ example, feeds, teacherFeeds: teacher && (await createTeacherFeeds(teacher, example, student, cache)) }];
  });
  return (await Promise.all(encoded)).flat();
}

/** Finds each token's row in `rowsByTokenId`, and adds the tokens that it lacks. Padding repeats the first token. */
function indexEmbeddingRows(layout: TokenLayout, rowsByTokenId: Map<number, number>) {
  const rows = new Set<number>();
  const findRow = (id: number) => {
    const row = rowsByTokenId.get(id) ?? rowsByTokenId.set(id, rowsByTokenId.size).size - 1;
    rows.add(row);
    return row;
  };
  const rowIndices = new Int32Array(layout.sequenceCount * layout.sequenceLength).fill(
    findRow(layout.windows[0].ids[0]),
  );
  layout.windows.forEach(({ ids }, index) => rowIndices.set(ids.map(findRow), layout.offsets[index]));
  return { rowIndices, rows };
}

/** @returns [tokens, hiddenSize], with zeros for padding */
async function computeFrozenStates({ model, cache }: TrainingContext, layout: TokenLayout): Promise<Float32Array> {
  const { width } = model.encoder.config;
  const states = new Float32Array(layout.sequenceCount * layout.sequenceLength * width);
  const parts = await Promise.all(layout.windows.map(({ ids }) => model.computeFrozenStates(ids, cache)));
  parts.forEach((part, index) => states.set(part, layout.offsets[index] * width));
  return states;
}

function createOptimizerFeeds(
  { model, settings }: TrainingContext,
  { index, learningRateFactor }: TrainingStep,
): Feeds {
  const { seed, learningRate } = settings;
  const defaultEncoderRate = model.manifest.architecture.tuning.method === 'adapters' ? 4e-4 : 2e-5;
  const random = new Random(seed, 'dropout', index);
  return {
    step: index + 1,
    encoderRate: learningRateFactor * (learningRate.encoder ?? defaultEncoderRate),
    headRate: learningRateFactor * learningRate.heads,
    encoderKey: random.nextInteger(2 ** 30),
    headsKey: random.nextInteger(2 ** 30),
  };
}
