/** The graph of one optimizer step: the forward pass, the backward pass and AdamW. */
import {
  adamW,
  and,
  ANY,
  concat,
  div,
  gather,
  gradients,
  input,
  less,
  mul,
  reshape,
  scalar,
  where,
} from '@coref/graph';
import {
  applyAdamW,
  getNextStateName,
  countElements,
  splitRows,
  sumSquares,
  updateLossScale,
} from '@coref/graph/internal';
import type { AdamWOptions, AdamWParameter, Shape, Tensor } from '@coref/graph';
import type { Declare, WeightSpec } from '@coref/graph/internal';
import { stepLoss } from '@coref/span-model';
import type { LossSettings, SpanModel } from '@coref/span-model';
import { buildDistillationLoss, declareOnce, isEncoderWeight, TUNED_ROWS } from '@coref/span-model/internal';
import type { DistillationSettings } from '@coref/span-model/internal';
import type { Stage } from '../recipe/stage-schema.js';

export interface StepSettings
  extends Pick<Stage, 'weightDecay' | 'clipNorm'>, Omit<LossSettings & DistillationSettings, 'precision'> {
  isDistilled?: boolean;
}

/** Weights that are stored, transferred and updated as one tensor of `shape`. `name` is the first one's. */
export interface WeightGroup {
  name: string;
  shape: Shape;
  specs: WeightSpec[];
}

/** The tensors that AdamW keeps for each weight. They are inputs and checkpoint entries named `part/name`. */
export const STATE_PARTS = ['value', 'mean', 'square'] as const;

export const LOSS_SCALE = 'lossScale';

/** The input with the token embeddings of a run, in mixed precision, unless they are tuned. */
export const EMBEDDING_ROWS = 'embeddingRows';

/** Whether a step looks up token embeddings by the input `rowIndices`, instead of reading the input `states`. */
export function readsEmbeddings({ manifest }: SpanModel, { isMixedPrecision }: StepSettings): boolean {
  return manifest.architecture.tuning.method === 'all' || Boolean(isMixedPrecision);
}

function buildLoss(model: SpanModel, settings: StepSettings, declare: Declare) {
  const { manifest, encoder } = model;
  const shape = [ANY, encoder.config.width];
  const rows =
    manifest.architecture.tuning.method === 'all'
      ? declare({ name: TUNED_ROWS, shape, initial: { fill: 0 } })
      : input(EMBEDDING_ROWS, 'float', shape);
  const states = readsEmbeddings(model, settings)
    ? gather(rows, input('rowIndices', 'int', [ANY]))
    : input('states', 'float', shape);
  const precision = settings.isMixedPrecision ? 'float16' : model.precision;
  const build = settings.isDistilled ? buildDistillationLoss : stepLoss;
  return build(manifest, encoder, declare, states, { ...settings, precision });
}

/**
 * Lists the weights that a step trains: the model's and the training-only ones. A batched step stacks those of one shape
 * and learning rate, so that AdamW needs a tenth of the kernel launches.
 */
export function groupWeights(model: SpanModel, settings: StepSettings): WeightGroup[] {
  const specsByKey = new Map<string, WeightSpec[]>();
  const declare = declareOnce((spec) => {
    const key = settings.isBatched ? `${isEncoderWeight(spec.name)}/${spec.shape}` : spec.name;
    specsByKey.set(key, [...(specsByKey.get(key) ?? []), spec]);
    return input(spec.name, 'float', spec.shape);
  });
  buildLoss(model, settings, declare);
  return [...specsByKey.values()].map((specs) => {
    const [{ name, shape }] = specs;
    return { name, shape: specs.length > 1 ? [specs.length, countElements(shape)] : shape, specs };
  });
}

/** Builds a step whose outputs are the `detection` and `cluster` losses, the gradient `norm` and the next state. */
export function buildStepGraph(model: SpanModel, settings: StepSettings): Record<string, Tensor> {
  const groups = groupWeights(model, settings);
  const [encoderRate, headRate, step] = ['encoderRate', 'headRate', 'step'].map((name) => input(name, 'float', []));
  const parameters = groups.map(({ name, shape, specs }): AdamWParameter => {
    const [value, mean, square] = STATE_PARTS.map((part) => input(`${part}/${name}`, 'float', shape));
    const weightDecay = specs[0].shape.length > 1 ? settings.weightDecay : 0;
    return { value, mean, square, weightDecay, learningRate: isEncoderWeight(name) ? encoderRate : headRate };
  });
  const weights = new Map(groups.flatMap((group, index) => unstackWeights(group, parameters[index].value)));
  const { loss, detection, cluster } = buildLoss(model, settings, ({ name }) => weights.get(name) as Tensor);

  const options = { step, clipNorm: settings.clipNorm };
  const { next, norm, lossScale } = settings.isBatched
    ? buildBatchUpdate(loss, weights, groups, parameters, options, settings)
    : { ...adamW(loss, parameters, options), lossScale: undefined };
  const outputs: Record<string, Tensor> = { detection, cluster, norm };
  groups.forEach(({ name }, index) => {
    for (const part of STATE_PARTS) outputs[getNextStateName(`${part}/${name}`)] = next[index][part];
  });
  if (lossScale) outputs[getNextStateName(LOSS_SCALE)] = lossScale;
  return outputs;
}

function unstackWeights({ name, specs }: WeightGroup, stacked: Tensor): [name: string, weight: Tensor][] {
  if (specs.length === 1) return [[name, stacked]];
  return splitRows(stacked, specs.length).map((row, index) => [specs[index].name, reshape(row, specs[index].shape)]);
}

/**
 * AdamW on stacked weights, with loss scaling in mixed precision. The state is unchanged if the gradient overflows,
 * and so is each tuned embedding whose `rowMask` is 0, which belongs to another step of the run.
 */
function buildBatchUpdate(
  loss: Tensor,
  weights: ReadonlyMap<string, Tensor>,
  groups: readonly WeightGroup[],
  parameters: readonly AdamWParameter[],
  options: AdamWOptions,
  { isMixedPrecision }: StepSettings,
) {
  const lossScale = isMixedPrecision ? input(LOSS_SCALE, 'float', []) : undefined;
  const scaledGradients = gradients(lossScale ? mul(loss, lossScale) : loss, [...weights.values()]);
  const stackedGradients = groups.map(({ specs }) => {
    const parts = scaledGradients.splice(0, specs.length);
    const stacked = concat(parts.length > 1 ? parts.map((part) => reshape(part, [1, ANY])) : parts, 0);
    return lossScale ? div(stacked, lossScale) : stacked;
  });
  const { next, norm } = applyAdamW(stackedGradients, parameters, options, sumSquares);

  const isFinite = less(norm, Infinity);
  const isRowUsed = less(scalar(0, 'int'), input('rowMask', 'int', [ANY, 1]));
  const selected = groups.map(({ name }, index) => {
    const condition = name === TUNED_ROWS ? and(isFinite, isRowUsed) : isFinite;
    const [value, mean, square] = STATE_PARTS.map((part) =>
      where(condition, next[index][part], parameters[index][part]),
    );
    return { value, mean, square };
  });
  return { next: selected, norm, lossScale: lossScale && updateLossScale(lossScale, isFinite) };
}
