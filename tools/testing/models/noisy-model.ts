import { Random } from '@coref/core';
import { Encoder } from '@coref/encoder';
import type { Values } from '@coref/graph';
import { createModel, SpanModel } from '@coref/span-model';
import { architectureSchema, TUNED_IDS, TUNED_ROWS } from '@coref/span-model/internal';
import type { ArchitectureInput } from '@coref/span-model';
import { tinyArchitecture, createTinyEncoder } from '../tiny.js';

/** Creates an untrained model. Noise is added to every weight, since LoRA and embedding deltas are initialized to zero. */
export async function createNoisyModel(changes: ArchitectureInput = {}): Promise<SpanModel> {
  const encoder = await Encoder.load(createTinyEncoder(), { threads: 1 });
  const fresh = await createModel(encoder, {
    architecture: architectureSchema.parse({ ...tinyArchitecture, ...changes }),
    decoding: { pruning: 'top', spansPerWord: 0.4, antecedents: 3, link: 'entity', singletons: true },
    seed: 0,
    sample: [],
  });
  const random = new Random('noise');
  const addNoise = ({ data, shape }: Values) => ({ data: data.map((x) => x + 0.1 * random.nextNormal()), shape });
  const weights = new Map([...fresh.weights].map(([name, values]) => [name, addNoise(values)]));
  if (weights.has(TUNED_IDS)) {
    weights.set(TUNED_IDS, { data: Float32Array.from(encoder.tokenizer.encode('the')), shape: [1] });
    weights.set(TUNED_ROWS, addNoise({ data: new Float32Array(32), shape: [1, 32] }));
  }
  // With their lower prior, implicit mentions would never be kept.
  for (const kind of fresh.manifest.architecture.implicitKinds)
    weights.get(`implicit.${kind}.score.bias`)?.data.fill(-3);
  return new SpanModel(fresh.manifest, weights, encoder);
}
