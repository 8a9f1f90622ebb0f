import { implicitKinds } from '@coref/core';
import { tuningSchema } from '@coref/encoder/internal';
import { z } from 'zod';

const size = z.int().positive();

const pairFeatureNames = ['distance', 'sentences', 'speaker', 'nesting', 'strings'] as const;

/** The model's hyperparameters. The defaults favor speed; the recipes have the papers' values. */
export const architectureSchema = z.strictObject({
  tuning: tuningSchema.default({ method: 'adapters', layers: 6, rank: 32 }),
  /** The maximum number of tokens in an encoder window. */
  windowTokens: z.int().min(8).default(512),
  /** The layers whose hidden states are summed into word vectors; null is the last. Higher layers are dropped. */
  readLayers: z.array(z.int().nonnegative()).nonempty().nullable().default(null),
  /** Standardizes each dimension of those states with statistics of the first training data, then applies layer norm. */
  standardize: z.boolean().default(true),
  /** L: the maximum span width, in words. */
  maxSpanWidth: size.max(200).default(30),
  /** The size of the width, distance and other feature embeddings. */
  featureSize: size.default(20),
  /** The hidden layer sizes of FFNN_m. */
  mentionLayers: z.array(size).nonempty().default([256]),
  /** The rank of a bilinear term of a span's first and last word in its mention logit. 0 disables it. */
  boundaryRank: z.int().nonnegative().default(128),
  /** The size of the projected span vectors that are paired. Null disables the projection of g_i. */
  spanSize: size.nullable().default(512),
  /** The hidden layer sizes of FFNN_s. */
  pairLayers: z.array(size).nonempty().default([512]),
  pairFeatures: z
    .array(z.enum(pairFeatureNames))
    .nonempty()
    .default([...pairFeatureNames]),
  /** Prefixes of document ids, such as OntoNotes' `bc/` and `nw/`. With any, a document's genre is a pair feature. */
  genres: z.array(z.string()).default([]),
  /** One iteration of higher-order span refinement (Lee et al. 2018). */
  refine: z.boolean().default(false),
  coarseRank: size.default(128),
  /** The terms that are added to FFNN_s in a pair's logit. */
  pairTerms: z.array(z.enum(['coarse', 'mentions'])).default(['coarse']),
  /** The kinds of implicit mention that have a scorer and a projection of their own. */
  implicitKinds: z
    .array(z.enum(implicitKinds))
    .refine((kinds) => new Set(kinds).size === kinds.length, 'implicitKinds must not repeat a kind')
    .default([]),
});

export const decodingSchema = z.strictObject({
  pruning: z.enum(['positive', 'top']),
  spansPerWord: z.number().positive().max(2),
  antecedents: size.nullable(),
  link: z.enum(['antecedent', 'entity']),
  singletons: z.boolean(),
});

export const FORMAT = 2;
export const MANIFEST_FILE = 'model.json';
export const WEIGHTS_FILE = 'weights.safetensors';

const currentManifestSchema = z.strictObject({
  format: z.literal(FORMAT),
  encoder: z.strictObject({
    source: z.string(),
    revision: z.string().optional(),
    hashes: z.record(z.string(), z.string()),
    /** True if the encoder's files are in the manifest's directory. The saved `source` is then ".". */
    bundled: z.boolean().optional(),
    /** True if the model is derived from a format 1 model whose tokenizer files contradict each other. */
    ignoreTokenizerConfig: z.boolean().optional(),
  }),
  /** Every key is required, so that a changed default cannot affect a saved model. */
  architecture: z.strictObject(removeDefaults(architectureSchema.shape)),
  decoding: decodingSchema,
  /** True quantizes the encoder to int8 on the CPU. False selects float32 on CUDA too. */
  int8: z.boolean().optional(),
  /** True if the tuned weights are merged into the encoder's. `architecture.tuning` then applies only to further training. */
  merged: z.boolean().optional(),
});

/** Format 1 has no `architecture.implicitKinds`. */
const format1ManifestSchema = currentManifestSchema.extend({
  format: z.literal(1),
  architecture: currentManifestSchema.shape.architecture
    .omit({ implicitKinds: true })
    .transform((architecture): Architecture => ({ ...architecture, implicitKinds: [] })),
});

/** A model's `model.json`, in any format. The parsed `format` is that of the file. */
export const manifestSchema = z.discriminatedUnion('format', [format1ManifestSchema, currentManifestSchema]);

export type Architecture = z.output<typeof architectureSchema>;
export type ArchitectureInput = z.input<typeof architectureSchema>;
export type Manifest = z.output<typeof manifestSchema>;

function removeDefaults<Shape extends Record<string, z.ZodDefault>>(shape: Shape) {
  const entries = Object.entries(shape).map(([key, schema]) => [key, schema.unwrap()]);
  return Object.fromEntries(entries) as { [Key in keyof Shape]: ReturnType<Shape[Key]['unwrap']> };
}
