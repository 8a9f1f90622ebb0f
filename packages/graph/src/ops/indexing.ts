/** Indexing and selection operators. */
import { add, cast, equal, less, maximum, mul, not, sub } from './elementwise.js';
import { matMul } from './matmul.js';
import { concat, getDimensions, expand, reshape, getShape, sum, unsqueeze, zeros } from './shape.js';
import { ANY, applyOperator, constant, getResult, scalar, toFloat32 } from '../tensor.js';
import type { AnyTensor, DType, Tensor } from '../tensor.js';

const MAX_ONE_HOT_ROWS = 32;

/** Avoids `ScatterND`, whose multithreaded additions race when an index repeats. */
function scatterAdd(like: AnyTensor, indices: Tensor<'int'>, updates: Tensor, axis: number): Tensor {
  // Sums accumulate in the output, so they need float32.
  const inputs = [zeros(getDimensions(like)), indices, toFloat32(updates)];
  return applyOperator(
    { type: 'ScatterElements', inputs, attributes: { axis, reduction: 'add' } },
    'float',
    like.shape,
  );
}

/**
 * Whether the float16 `gradient` of lookups in `table` is summed with a one-hot matrix. On a GPU, a scatter's atomic
 * additions to a few rows would run serially.
 */
function usesOneHot(table: AnyTensor, gradient: Tensor): boolean {
  return Boolean(gradient.isFloat16) && table.shape[0] !== ANY && table.shape[0] <= MAX_ONE_HOT_ROWS;
}

/** [rows of `table`, size of `indices`] */
function encodeOneHot(table: AnyTensor, indices: Tensor<'int'>): Tensor {
  return cast(equal(unsqueeze(range(table.shape[0]), 1), reshape(indices, [1, ANY])), 'float');
}

function gatherAlong<D extends DType>(x: Tensor<D>, indices: Tensor<'int'>, axis: number): Tensor<D> {
  const operator = { type: 'GatherElements', inputs: [x, indices], attributes: { axis } };
  return applyOperator(operator, x.dtype, indices.shape, (g) => [
    x.shape.length === 1 && usesOneHot(x, g)
      ? reshape(sum(mul(encodeOneHot(x, indices), g), [1]), x.shape)
      : scatterAdd(x, indices, g, axis),
  ]);
}

/** The rows of `x` at `indices`, in the shape of `indices`. */
export function gather<D extends DType>(x: Tensor<D>, indices: Tensor<'int'>): Tensor<D> {
  const row = x.shape.slice(1);
  return applyOperator({ type: 'Gather', inputs: [x, indices] }, x.dtype, [...indices.shape, ...row], (g) => {
    const updates = reshape(g, [ANY, ...getDimensions(x).slice(1)]);
    if (row.length === 1 && usesOneHot(x, g)) return [matMul(encodeOneHot(x, indices), updates)];
    const targets = expand(reshape(indices, [ANY, ...row.map(() => 1)]), getDimensions(updates));
    return [scatterAdd(x, targets, updates, 0)];
  });
}

/** `gather` from a vector, several times as fast: `Gather` copies each element as a row. `indices` must not be empty. */
export function lookUp<D extends DType>(vector: Tensor<D>, indices: Tensor<'int'>): Tensor<D> {
  return reshape(gatherAlong(vector, reshape(indices, [ANY]), 0), getDimensions(indices));
}

/** From each row of a matrix, the columns whose indices are in the same row of `columns`. */
export function gatherColumns<D extends DType>(x: Tensor<D>, columns: Tensor<'int'>): Tensor<D> {
  return gatherAlong(x, columns, 1);
}

/** The indices of the `count` largest values along the last axis, in descending order. Ties go to the lower index. */
export function selectTopK(x: Tensor, count: Tensor<'int'>): Tensor<'int'> {
  const operator = { type: 'TopK', inputs: [x, cast(reshape(count, [1]), 'long')], results: 2 };
  return cast(getResult(operator, 1, 'long', x.shape.with(-1, ANY)), 'int');
}

/** The indices at which a vector is true, in ascending order. */
export function findTrueIndices(mask: Tensor<'bool'>): Tensor<'int'> {
  return cast(reshape(applyOperator({ type: 'NonZero', inputs: [mask] }, 'long', [1, ANY]), [ANY]), 'int');
}

/** The size of `x` along an axis, as a scalar. */
export function getLength(x: AnyTensor, axis = 0): Tensor<'int'> {
  return reshape(cast(getShape(x, axis, axis + 1), 'int'), []);
}

/** Returns the row indices of `x`: 0, 1, 2 and so on. */
export function getRowIndices(x: AnyTensor): Tensor<'int'> {
  return { ...range(getLength(x)), shape: [x.shape[0]] };
}

/** Returns the integers from 0 to `count - 1`. `count` is a number or a scalar tensor. */
export function range(count: number | Tensor<'int'>): Tensor<'int'> {
  if (typeof count !== 'number')
    return applyOperator({ type: 'Range', inputs: [scalar(0, 'int'), count, scalar(1, 'int')] }, 'int', [ANY]);
  return constant(Int32Array.from({ length: count }, (_, i) => i));
}

/**
 * For each row of a matrix, that row and the next `width - 1`, with zeros past the end.
 * The derivative is also a gather, which is several times faster than a scatter.
 */
export function gatherBand(x: Tensor /* [rows, columns] */, width: number): Tensor /* [rows, width, columns] */ {
  const columns = x.shape[1];
  const [rows, offsets] = [unsqueeze(getRowIndices(x), 1), range(width)];
  const gathered = gather(concat([x, zeros([width, columns])], 0), add(rows, offsets));
  const computeInputGradients = (g: Tensor) => {
    const starts = sub(rows, offsets);
    const copies = gather(reshape(g, [ANY, columns]), add(mul(maximum(starts, 0), width), offsets));
    return [reshape(matMul(unsqueeze(cast(not(less(starts, 0)), 'float'), 1), copies), [ANY, columns])];
  };
  return { ...gathered, derivative: computeInputGradients, differentiated: [x] };
}
