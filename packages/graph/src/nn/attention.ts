import { add, mul, sub } from '../ops/elementwise.js';
import { matMul } from '../ops/matmul.js';
import { softmax } from '../ops/normalization.js';
import { reshape, sum, transpose, unsqueeze } from '../ops/shape.js';
import type { Dimension } from '../ops/shape.js';
import { ANY, applyOperator } from '../tensor.js';
import type { Tensor } from '../tensor.js';

/**
 * Multi-head scaled dot-product attention over [tokens, width] matrices.
 * The tokens are one sequence, or with `padding` several of equal length, concatenated.
 * `padding` is [sequences, length]: 0 for a real token and `MASK_VALUE` for padding.
 * If several windows are packed into a sequence, it is the additive mask [sequences, length, length] of query and key.
 */
export function attention(query: Tensor, key: Tensor, value: Tensor, heads: number, padding?: Tensor): Tensor {
  const width = query.shape[1];
  const sequences: Dimension = padding ? [padding, 0] : 1;
  const splitHeads = (x: Tensor) => transpose(reshape(x, [sequences, ANY, heads, width / heads]), [0, 2, 1, 3]);

  let scores = matMul(splitHeads(mul(query, Math.sqrt(heads / width))), splitHeads(key), { transposeB: true });
  const mergeHeads = (x: Tensor) => reshape(transpose(x, [0, 2, 1, 3]), [ANY, width]);
  if (padding?.shape.length === 3)
    return mergeHeads(averageBySoftmax(add(scores, unsqueeze(padding, 1)), splitHeads(value)));
  if (padding) scores = add(scores, reshape(padding, [sequences, 1, 1, ANY]));
  const plain = mergeHeads(matMul(softmax(scores), splitHeads(value)));
  if (padding) return plain;

  const inputs = [query, key, value].map((x) => reshape(x, [1, ANY, width]));
  const operator = { type: 'com.microsoft.MultiHeadAttention', inputs, attributes: { num_heads: heads } };
  return { ...plain, fused: reshape(applyOperator(operator, 'float', inputs[0].shape), [ANY, width]) };
}

/**
 * `matMul(softmax(logits), values)`. The derivative takes softmax's row sums from the result, which is several times
 * smaller than `logits` (Dao et al. 2022, appendix B.4).
 */
function averageBySoftmax(logits: Tensor, values: Tensor): Tensor {
  const weights = softmax(logits);
  return {
    ...matMul(weights, values),
    differentiated: [logits, values],
    derivative: (gradient, result) => [
      mul(weights, sub(matMul(gradient, values, { transposeB: true }), sum(mul(gradient, result), [-1]))),
      matMul(weights, gradient, { transposeA: true }),
    ],
  };
}
