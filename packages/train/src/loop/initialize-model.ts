import { ModelError, Random } from '@coref/core';
import type { ScorerCache } from '@coref/core';
import { Encoder } from '@coref/encoder';
import type { EncoderOptions } from '@coref/encoder';
import { modelSources } from '@coref/models';
import { createModel, loadModels, SpanModel } from '@coref/span-model';
import { architectureSchema, TUNED_IDS, TUNED_ROWS } from '@coref/span-model/internal';
import type { Manifest, Example } from '@coref/span-model';
import type { Corpus } from '../data/load-corpus.js';
import type { Stage } from '../recipe/stage-schema.js';

const DEFAULT_ENCODER = 'FacebookAI/xlm-roberta-base';

/** Loads `models`, with each shipped ensemble replaced by its members. */
export async function loadMembers(
  models: readonly (string | SpanModel)[],
  options: EncoderOptions,
): Promise<SpanModel[]> {
  const named = models.filter((model) => typeof model === 'string');
  const loaded = await loadModels(named.flatMap(modelSources), options);
  return models.flatMap((model) => (typeof model === 'string' ? loaded.splice(0, modelSources(model).length) : model));
}

/** Creates the model that a stage starts from: a new one, or its `start` with the stage's settings. */
export async function initializeModel(
  stage: Stage,
  corpora: readonly Corpus[],
  options: EncoderOptions & { ignoreTokenizerConfig?: boolean },
  cache: ScorerCache,
): Promise<SpanModel> {
  if (typeof stage.start === 'string' && modelSources(stage.start).length > 1)
    throw new ModelError(`start: "${stage.start}" is an ensemble; expected a single model, such as "base"`);
  const start = (await loadMembers(stage.start ? [stage.start] : [], options)).at(0);
  const source = stage.encoder ?? DEFAULT_ENCODER;
  const reference = {
    ...(typeof source === 'string' ? { source } : source),
    ignoreTokenizerConfig: start?.encoder.reference.ignoreTokenizerConfig ?? options.ignoreTokenizerConfig,
  };
  const encoder = start && !stage.encoder ? start.encoder : await Encoder.load(reference, options);
  if (start && JSON.stringify(start.encoder.reference.hashes) !== JSON.stringify(encoder.reference.hashes)) {
    throw new ModelError(
      `encoder: expected ${start.encoder.reference.source}, the encoder of start, got ${reference.source}`,
    );
  }

  // Section 3.1 of Lai and Ji. λ = 0.18 would lose a third of the mentions where singletons are marked.
  const pruning: Omit<Manifest['decoding'], 'antecedents' | 'link'> = corpora.every(
    ({ scheme }) => scheme === 'no-singletons',
  )
    ? { pruning: 'top', spansPerWord: 0.18, singletons: false }
    : { pruning: 'positive', spansPerWord: 0.5, singletons: true };
  const inherited = start?.decoding.singletons === pruning.singletons ? start.manifest.decoding : {};
  const random = new Random(stage.seed, 'sample');
  return createModel(encoder, {
    architecture: architectureSchema.parse({ ...start?.manifest.architecture, ...stage.architecture }),
    decoding: {
      antecedents: 20,
      link: 'entity',
      ...start?.manifest.decoding,
      ...pruning,
      ...inherited,
      ...stage.decoding,
    },
    int8: stage.int8 ?? start?.manifest.int8,
    seed: stage.seed,
    inherit: start?.weights,
    sample: corpora.flatMap(({ train }) => random.toShuffled(train).slice(0, 4)),
    cache,
  });
}

/** If `model` tunes all weights, returns it with a tuned embedding for each token of `examples`. */
export function addTunedEmbeddings(examples: readonly Example[], model: SpanModel): SpanModel {
  const { manifest, weights, encoder } = model;
  const tunedIds = weights.get(TUNED_IDS);
  if (!tunedIds) return model;
  const usedIds = new Set(tunedIds.data);
  for (const { windows } of examples) for (const { ids } of windows) ids.forEach((id) => usedIds.add(id));
  const ids = Float32Array.from(usedIds);
  const rows = encoder.readEmbeddings(ids);
  rows.set(weights.get(TUNED_ROWS)?.data ?? []);
  const tuned = new Map(weights)
    .set(TUNED_IDS, { data: ids, shape: [ids.length] })
    .set(TUNED_ROWS, { data: rows, shape: [ids.length, encoder.config.width] });
  return new SpanModel(manifest, tuned, encoder);
}
