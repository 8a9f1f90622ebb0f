/** Fused self-attention over several sequences whose tokens are concatenated without padding. Not differentiable. */
import { reshape } from '../ops/shape.js';
import { ANY, applyOperator, OMITTED } from '../tensor.js';
import type { Tensor } from '../tensor.js';

export interface Packing {
  /** [sequenceCount, maxLength]: each token's index in the padded batch, followed by the indices of the padding. */
  paddedIndices: Tensor<'int'>;
  /** [sequenceCount + 1]: the index of each sequence's first token, followed by the token count. */
  sequenceStarts: Tensor<'int'>;
}

type Projections = readonly [query: Tensor, key: Tensor, value: Tensor];

/**
 * Attention over sequences of any lengths. Only CUDA has its kernel, which is FlashAttention in float16.
 * @param projections each [tokenCount, hiddenSize], as is the result
 */
export function attendPacked(projections: Projections, headCount: number, packing: Packing): Tensor {
  const inputs = [...projections, OMITTED, packing.paddedIndices, packing.sequenceStarts];
  const operator = { type: 'com.microsoft.PackedMultiHeadAttention', inputs, attributes: { num_heads: headCount } };
  return applyOperator(operator, 'float', projections[0].shape);
}

/** `attendPacked` for sequences of one length, on any device. */
export function attendEqualLengths(projections: Projections, headCount: number, { paddedIndices }: Packing): Tensor {
  const hiddenSize = projections[0].shape[1];
  const inputs = projections.map((x) => reshape(x, [[paddedIndices, 0], ANY, hiddenSize]));
  const operator = { type: 'com.microsoft.MultiHeadAttention', inputs, attributes: { num_heads: headCount } };
  return reshape(applyOperator(operator, 'float', inputs[0].shape), [ANY, hiddenSize]);
}
