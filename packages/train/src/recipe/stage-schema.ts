import { InputError } from '@coref/core';
import type { Document } from '@coref/core';
import { precisions } from '@coref/graph/internal';
import { SpanModel } from '@coref/span-model';
import { architectureSchema, decodingSchema, supervisionTargets } from '@coref/span-model/internal';
import { z } from 'zod';

/** A step's span matrices grow with the square of its size, and must stay within 32-bit indices. */
const MAX_BATCH_TOKENS = 32_768;

const count = z.int().positive();
const fraction = z.number().min(0).lt(1);
const probability = z.number().min(0).max(1);

/** A corpus file or directory, several of them, or documents in memory. */
export const documentsSchema = z.union([
  z.string(),
  z.array(z.string()).nonempty(),
  z.array(z.custom<Document>((value) => typeof value === 'object' && value !== null && 'sentences' in value)),
]);

export const corpusSchema = z.strictObject({
  name: z.string(),
  train: documentsSchema,
  dev: documentsSchema.optional(),
  /**
   * What the corpus marks: every mention, only those that corefer, or only some (a few entity types, or links). By
   * default `scheme` is inferred from the training documents; it is required if they seem to mark only some mentions.
   */
  scheme: z.enum(['full', 'no-singletons', 'partial']).optional(),
  /** The number of passes in each epoch. With a fraction, the next epoch continues the pass. */
  repeat: z.number().positive().default(1),
  /** The number of training documents to sample with the seed. By default, all are used. */
  documents: count.optional(),
  /** With `sampling`: the corpus's fraction of each epoch's words, relative to the other corpora's `share`. */
  share: z.number().positive().optional(),
  /**
   * The targets that the corpus supervises. By default `overt`, `links` and the implicit kinds that occur in the
   * corpus.
   */
  supervises: z.array(z.enum(supervisionTargets)).nonempty().optional(),
  /** For English text: the probability that an example's gendered words and first names are swapped. */
  genderSwap: probability.optional(),
});

type Shape = typeof architectureSchema.shape;
const architectureChanges = Object.fromEntries(
  Object.entries(architectureSchema.shape).map(([key, schema]) => [key, schema.unwrap().optional()]),
) as {
  [Key in keyof Shape]: z.ZodOptional<ReturnType<Shape[Key]['unwrap']>>;
};

const modelSchema = z.union([z.string(), z.instanceof(SpanModel)]);

/** One training run. A new key must have no default here, or it would change the fingerprints of existing runs. */
export const stageSchema = z.strictObject({
  /** A hub repository or a directory. By default, the encoder of `start`, or XLM-R base. */
  encoder: z.union([z.string(), z.strictObject({ source: z.string(), revision: z.string() })]).optional(),
  /** The initial model: a shipped name, a directory, a hub repository or a loaded model. */
  start: modelSchema.optional(),
  /** Models whose mean scores are distilled. The documents then need no clusters. */
  teacher: z.array(modelSchema).nonempty().optional(),
  /** Overrides for the default architecture, or for the architecture of `start`. */
  architecture: z.strictObject(architectureChanges).default({}),
  decoding: decodingSchema.partial().default({}),
  corpora: z
    .array(corpusSchema)
    .nonempty()
    .refine(
      (corpora) => new Set(corpora.map(({ name }) => name)).size === corpora.length,
      'Corpus names must be unique',
    ),
  epochs: count.default(5),
  /** Early stopping: the maximum number of epochs without a better dev score. */
  patience: count.optional(),
  seed: z.int().default(0),
  /** The peak learning rates. The encoder's default is 4e-4 for LoRA and 2e-5 otherwise. */
  learningRate: z
    .strictObject({ encoder: z.number().nonnegative().optional(), heads: z.number().nonnegative().default(5e-4) })
    .prefault({}),
  /** The fraction of steps in which the learning rates rise. They then decay linearly to zero. */
  warmup: fraction.default(0.05),
  weightDecay: z.number().nonnegative().default(0.01),
  clipNorm: z.number().positive().default(1),
  dropout: z.strictObject({ encoder: fraction.default(0.1), heads: fraction.default(0.15) }).prefault({}),
  detection: z.enum(['all', 'kept', 'none']).default('all'),
  keepGold: z.boolean().default(true),
  /** With `keepGold`: how many spans for each word are paired in training, the gold ones included. */
  trainSpansPerWord: z.number().positive().max(2).default(0.4),
  /** The maximum number of windows in an example. */
  stepWindows: count.default(3),
  /** The token budget of a step, which then has several examples. By default a step has one example. */
  batchTokens: count.max(MAX_BATCH_TOKENS).optional(),
  /** Whether the encoder's frozen matrices are quantized to int8 on the CPU. By default, as in `start`. */
  int8: z.boolean().optional(),
  /** The dtype of the saved matrices. */
  precision: z.enum(precisions).default('float32'),
  /**
   * How corpora that are not `full` enter the loss. `mask`, the default, masks their unmarked spans if another
   * corpus is `full`. `selection` models the probability that each corpus marks a mention.
   */
  partialAnnotation: z.enum(['mask', 'selection']).optional(),
  /** Samples `words` words for each epoch by the corpora's `share`, and truncates `shortShare` of the examples. */
  sampling: z.strictObject({ words: count, shortShare: probability.default(0.3) }).optional(),
  /** The probability that an example is lower-cased. */
  lowercase: probability.optional(),
  /** The weight of the loss that regresses a single teacher's word vectors. */
  wordVectorLoss: z.number().nonnegative().optional(),
});

export type StageInput = z.input<typeof stageSchema>;
export type Stage = z.output<typeof stageSchema>;
export type CorpusInput = z.input<typeof corpusSchema>;
export type DocumentSource = z.input<typeof documentsSchema>;

export function parseRecipe<S extends z.ZodType>(schema: S, recipe: unknown, file?: string): z.output<S> {
  const parsed = schema.safeParse(recipe);
  if (!parsed.success) throw new InputError(`Invalid recipe:\n${z.prettifyError(parsed.error)}`, { file });
  return parsed.data;
}

/** Parses a stage, and rejects keys that contradict each other. */
export function parseStage(input: unknown, file?: string): Stage {
  return parseRecipe(stageSchema.superRefine(checkKeyCombinations), input, file);
}

function checkKeyCombinations({ corpora, sampling, teacher, wordVectorLoss }: Stage, context: z.RefinementCtx): void {
  const addIssue = (message: string, ...path: (string | number)[]) =>
    context.addIssue({ code: 'custom', message, path });
  if (wordVectorLoss && !teacher) addIssue('wordVectorLoss requires a teacher', 'wordVectorLoss');
  corpora.forEach(({ share, repeat }, index) => {
    if (!sampling && share !== undefined) addIssue('share requires sampling.words', 'corpora', index, 'share');
    if (sampling && repeat !== 1) addIssue('With sampling, use share instead of repeat', 'corpora', index, 'repeat');
    if (sampling && share === undefined && corpora.length > 1)
      addIssue('With sampling, each corpus requires a share', 'corpora', index, 'share');
  });
}

/** A stage without its corpora, start and teacher. */
export type Settings = Omit<StageInput, 'corpora' | 'start' | 'teacher'>;

/** `later` overrides `earlier`. Groups such as `architecture` and `learningRate` are merged key by key. */
export function mergeSettings<T extends Settings>(earlier: Settings, later: T): T {
  const groups = (['architecture', 'decoding', 'learningRate', 'dropout'] as const).map((key) => [
    key,
    { ...earlier[key], ...later[key] },
  ]);
  return { ...earlier, ...later, ...Object.fromEntries(groups) };
}
