import { ModelError } from '@coref/core';
import { formatTruncatedList } from '@coref/core/internal';
import type { Encoder } from '@coref/encoder';
import { ANY, input } from '@coref/graph';
import type { Shape, Tensor, Values } from '@coref/graph';
import type { Declare, WeightSpec } from '@coref/graph/internal';
import type { Architecture, Manifest } from './io/manifest.js';
import { buildInferenceGraphs } from './network/inference-graphs.js';

/** A model's parameters by name, excluding the pretrained encoder's. */
export type Weights = ReadonlyMap<string, Values>;

/** With full fine-tuning: the ids of the tokens that occurred in training, and their embeddings. */
export const TUNED_IDS = 'embeddings.tuned.ids';
export const TUNED_ROWS = 'embeddings.tuned.rows';

export function isEncoderWeight(name: string): boolean {
  return /^(encoder|embeddings)\./.test(name);
}

/** A merged model runs its whole encoder in one graph, as a fully tuned model does, on the checkpoint's weights. */
export function getInferenceArchitecture({ architecture, merged }: Manifest): Architecture {
  return merged ? { ...architecture, tuning: { method: 'all' } } : architecture;
}

/** Memoizes `declare` by the weight's name. */
export function declareOnce(declare: Declare): Declare {
  const tensors = new Map<string, Tensor>();
  return (spec) => tensors.get(spec.name) ?? (tensors.set(spec.name, declare(spec)).get(spec.name) as Tensor);
}

/** The weights of fixed shape that an architecture needs. */
export function listWeightSpecs(architecture: Architecture, encoder: Encoder): WeightSpec[] {
  const specs: WeightSpec[] = [];
  buildInferenceGraphs(
    architecture,
    encoder,
    declareOnce((spec) => (specs.push(spec), input(spec.name, 'float', spec.shape))),
  );
  return specs;
}

/** @throws ModelError if a weight is missing, unexpected, of the wrong shape or not finite */
export function validateWeights(weights: Weights, manifest: Manifest, encoder: Encoder): void {
  const architecture = getInferenceArchitecture(manifest);
  const specs = listWeightSpecs(architecture, encoder).filter(
    ({ name }) => !(manifest.merged && isEncoderWeight(name)),
  );
  const shapes = new Map<string, Shape>(specs.map(({ name, shape }) => [name, shape]));
  if (!manifest.merged && architecture.tuning.method === 'all') {
    const count = weights.get(TUNED_IDS)?.data.length ?? ANY;
    shapes.set(TUNED_IDS, [count]).set(TUNED_ROWS, [count, encoder.config.width]);
  }
  const problems = [...shapes.keys()].filter((name) => !weights.has(name)).map((name) => `"${name}" is missing`);
  for (const [name, values] of weights) {
    const { shape } = values;
    const expected = shapes.get(name);
    if (!expected) problems.push(`"${name}" is unexpected`);
    else if (String(shape) !== String(expected))
      problems.push(`"${name}" has shape [${shape}], expected [${expected}]`);
    else if (!values.undecoded && !isEveryValueFinite(values.data)) problems.push(`"${name}" is not finite`);
  }
  if (problems.length === 0) return;
  throw new ModelError(`The weights do not match the architecture: ${formatTruncatedList(problems, '; ')}`);
}

function isEveryValueFinite(data: Float32Array): boolean {
  for (let i = 0; i < data.length; i++) if (!Number.isFinite(data[i])) return false;
  return true;
}
