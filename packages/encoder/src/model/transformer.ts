/** The BERT architecture, over [tokens, hiddenSize] matrices. */
import {
  add,
  attention,
  float16Linear,
  gather,
  gelu,
  int8Linear,
  layerNorm,
  linear,
  matMul,
  scalar,
} from '@coref/graph';
import { int8RowwiseLinear, noDropout } from '@coref/graph/internal';
import type { Dropout, Outliers, Shape, Tensor } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import type { EncoderConfig } from './config.js';

/** A LoRA update, which adds `up × down` to a weight matrix. */
export interface LoraWeights {
  down: Tensor; // [rank, inputs]
  up: Tensor; // [outputs, rank]
}

export interface ForwardContext {
  config: EncoderConfig;
  /** Returns a weight by its name in `BertModel`. */
  getWeight(name: string, shape: Shape): Tensor;
  getLora?(name: string, inputs: number, outputs: number): LoraWeights;
  /** The additive attention mask of a padded batch; see `attention`. */
  padding?: Tensor;
  /** Replaces `attention` for packed windows; see `createPackedTokens`. */
  attendPacked?(projections: [query: Tensor, key: Tensor, value: Tensor], headCount: number): Tensor;
  dropout?: Dropout;
  /** The data type of products with constant matrices; `float32` by default. */
  precision?: Precision;
}

const linears = { float32: linear, float16: float16Linear, int8: int8Linear };
/** The linear layer for each dtype. Packed states are already float16 where needed, and int8 scales must be per row. */
const packedLinears = { float32: linear, float16: linear, int8: int8RowwiseLinear };

export const WORD_EMBEDDINGS = 'embeddings.word_embeddings.weight';

export function applyEmbeddingLayer(
  rows: Tensor /* [tokens, width] */,
  positions: Tensor<'int'> /* [tokens], from 0 */,
  context: ForwardContext,
): Tensor {
  const { config, getWeight, dropout = noDropout } = context;
  const positionTable = getWeight('embeddings.position_embeddings.weight', [
    config.maxPositionEmbeddings,
    config.width,
  ]);
  // DistilBERT has no token type embeddings.
  const types =
    config.typeVocabSize > 0 &&
    getWeight('embeddings.token_type_embeddings.weight', [config.typeVocabSize, config.width]);
  const positionRows = gather(positionTable, add(positions, config.positionOffset));
  return dropout(
    applyLayerNorm(add(types ? add(rows, gather(types, scalar(0, 'int'))) : rows, positionRows), 'embeddings', context),
  );
}

export function applyTransformerLayer(x: Tensor /* [tokens, width] */, index: number, context: ForwardContext): Tensor {
  const { config, padding, dropout = noDropout } = context;
  const name = `encoder.layer.${index}`;
  const addResidual = (residual: Tensor, inner: Tensor, part: string) =>
    applyLayerNorm(add(dropout(applyDense(inner, `${part}.dense`, config.width, context)), residual), part, context);

  const [query, key, value] = ['query', 'key', 'value'].map((role) =>
    applyDense(x, `${name}.attention.self.${role}`, config.width, context),
  );
  const attended = addResidual(
    x,
    context.attendPacked?.([query, key, value], config.numAttentionHeads) ??
      attention(query, key, value, config.numAttentionHeads, padding),
    `${name}.attention.output`,
  );
  const inner = gelu(applyDense(attended, `${name}.intermediate.dense`, config.intermediateSize, context));
  return addResidual(attended, inner, `${name}.output`);
}

/** The axis along which the input of a layer's matrix has outliers. Undefined for any other weight. */
export function getOutliers(weightName: string): Outliers | undefined {
  if (!/^encoder\..*(?<!LayerNorm)\.weight$/.test(weightName)) return undefined;
  return /\d\.output\.dense\./.test(weightName) ? 'rows' : 'columns';
}

export function mergeLora(weight: Tensor, { up, down }: LoraWeights): Tensor {
  return add(weight, matMul(up, down));
}

function applyDense(x: Tensor, name: string, outputs: number, context: ForwardContext): Tensor {
  const outliers = getOutliers(`${name}.weight`) as Outliers;
  const inputs = x.shape[1];
  const base = {
    weight: context.getWeight(`${name}.weight`, [outputs, inputs]),
    bias: context.getWeight(`${name}.bias`, [outputs]),
  };
  const lora = context.getLora?.(name, inputs, outputs);
  const applyLinear = (context.attendPacked ? packedLinears : linears)[context.precision ?? 'float32'];
  const applyWeight = (weight: Tensor) => applyLinear(x, { ...base, weight }, outliers);
  if (!lora) {
    // Quantized weights have no gradient, so trainable ones are quantized only for inference.
    return base.weight.source.kind === 'input' ? linear(x, base) : applyWeight(base.weight);
  }
  // The pretrained product is the bias of the LoRA product, which saves a pass over the result.
  const unmerged = linear(linear(x, { weight: lora.down }), { weight: lora.up, bias: applyWeight(base.weight) });
  // Constant LoRA matrices are merged into the weight once, by constant folding.
  const merged = applyWeight(mergeLora(base.weight, lora));
  return { ...unmerged, fused: merged.fused ?? merged };
}

function applyLayerNorm(x: Tensor, part: string, { config, getWeight }: ForwardContext): Tensor {
  const [scale, bias] = ['weight', 'bias'].map((kind) => getWeight(`${part}.LayerNorm.${kind}`, [config.width]));
  return layerNorm(x, { weight: scale, bias }, config.layerNormEps);
}
