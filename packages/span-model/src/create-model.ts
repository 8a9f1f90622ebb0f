import { InputError, Random } from '@coref/core';
import type { Document, ScorerCache } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import type { Encoder } from '@coref/encoder';
import { compile } from '@coref/graph';
import { createInitialValues } from '@coref/graph/internal';
import type { Values } from '@coref/graph';
import type { z } from 'zod';
import { architectureSchema, decodingSchema, FORMAT } from './io/manifest.js';
import type { ArchitectureInput, Manifest } from './io/manifest.js';
import { getEncoderDepth, getStatisticNames } from './network/word-vectors.js';
import { SpanModel } from './span-model.js';
import { TUNED_IDS, TUNED_ROWS, listWeightSpecs } from './weights.js';
import type { Weights } from './weights.js';

export interface CreateOptions {
  /** Missing keys take their defaults. */
  architecture?: ArchitectureInput;
  /** Missing keys take their defaults, which suit a corpus with singletons. */
  decoding?: Partial<Manifest['decoding']>;
  int8?: boolean;
  /** The seed of the random initialization. 0 by default. */
  seed?: number;
  /** Initial weights. Each must belong to the architecture, or to an encoder layer that it drops. */
  inherit?: Weights;
  /** Documents like the training data. Their first windows determine the statistics of `architecture.standardize`. */
  sample?: readonly Document[];
  cache?: ScorerCache;
}

const DEFAULT_DECODING = { pruning: 'positive', spansPerWord: 0.5, antecedents: 20, link: 'entity', singletons: true };

/**
 * Creates a model with randomly initialized weights, except those of `options.inherit`.
 * @throws InputError if `encoder`, `architecture` or `decoding` is invalid
 * @throws ModelError if an inherited weight does not match the architecture
 */
export async function createModel(encoder: Encoder, options: CreateOptions = {}): Promise<SpanModel> {
  validateArgument('encoder', encoder, typeof encoder?.config === 'object', 'the result of Encoder.load');
  const { int8, seed = 0 } = options;
  const architecture = parseOption('architecture', architectureSchema, options.architecture ?? {});
  // The caller's keys come first, so the manifest keeps their order.
  const decoding = {
    ...options.decoding,
    ...parseOption('decoding', decodingSchema, { ...DEFAULT_DECODING, ...options.decoding }),
  };
  const inherit = dropLayersAbove(getEncoderDepth(architecture, encoder), options.inherit ?? new Map());
  const weights = new Map<string, Values>();
  for (const spec of listWeightSpecs(architecture, encoder)) {
    weights.set(
      spec.name,
      inherit.get(spec.name) ?? { data: createInitialValues(spec, new Random(seed, spec.name)), shape: spec.shape },
    );
  }
  if (architecture.tuning.method === 'all') {
    weights.set(TUNED_IDS, { data: new Float32Array(), shape: [0] });
    weights.set(TUNED_ROWS, { data: new Float32Array(), shape: [0, encoder.config.width] });
  }
  const manifest: Manifest = { format: FORMAT, encoder: encoder.reference, architecture, decoding, int8 };
  const model = new SpanModel(manifest, new Map([...weights, ...inherit]), encoder);
  const hasStatistics = (layer: number) => inherit.has(getStatisticNames(layer).mean);
  if (!architecture.standardize || [...model.graphs.layers.keys()].every(hasStatistics)) return model;
  return new SpanModel(
    manifest,
    new Map([...weights, ...(await measureStatistics(model, options)), ...inherit]),
    encoder,
  );
}

function parseOption<T>(name: string, schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const [{ path, message, input }] = error.issues;
  throw new InputError(`${[name, ...path].join('.')}: ${message} (received ${JSON.stringify(input)})`);
}

/** Removes the weights of the layers above `depth`. Layer weights are indexed from 0, and their statistics from 1. */
function dropLayersAbove(depth: number, weights: Weights): Weights {
  const isDropped = (name: string) =>
    Number(/^encoder\.layer\.(\d+)\./.exec(name)?.[1]) >= depth || Number(/^words\.(\d+)\./.exec(name)?.[1]) > depth;
  return new Map([...weights].filter(([name]) => !isDropped(name)));
}

/** The mean and the inverse standard deviation of each dimension of each of `readLayers`. */
async function measureStatistics(model: SpanModel, { sample = [], cache }: CreateOptions): Promise<[string, Values][]> {
  const { encoder, graphs, manifest } = model;
  const { width } = encoder.config;
  const program = await compile(Object.fromEntries(graphs.layers), encoder.placement);
  const totals = [...graphs.layers.keys()].map((layer) => ({
    layer,
    sums: new Float64Array(width),
    squares: new Float64Array(width),
  }));
  let count = 0;
  for (const { ids } of sample.flatMap((document) =>
    encoder.splitIntoWindows(document, manifest.architecture.windowTokens).slice(0, 1),
  )) {
    const states = await program.run({ states: await model.computeFrozenStates(ids, cache) });
    count += ids.length - 2;
    for (const { layer, sums, squares } of totals) {
      states[layer].subarray(width, -width).forEach((value, i) => {
        sums[i % width] += value;
        squares[i % width] += value * value;
      });
    }
  }
  await program.release();
  if (count < 2) return [];
  return totals.flatMap(({ layer, sums, squares }): [string, Values][] => {
    const mean = Float32Array.from(sums, (sum) => sum / count);
    const scale = mean.map((center, i) => 1 / Math.sqrt(Math.max(squares[i] / count - center * center, 0) + 1e-4));
    const names = getStatisticNames(layer);
    return [
      [names.mean, { data: mean, shape: [width] }],
      [names.scale, { data: scale, shape: [width] }],
    ];
  });
}
