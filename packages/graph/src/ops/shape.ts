/** Shape operators, and the sum that is the derivative of broadcasting. */
import { ANY, applyOperator, createInt64Constant, getResult, scalar, countElements, toFloat16 } from '../tensor.js';
import type { AnyTensor, DType, Shape, Tensor } from '../tensor.js';

function normalizeAxis(x: AnyTensor, axis: number): number {
  return axis < 0 ? x.shape.length + axis : axis;
}

export function broadcastShape(...shapes: Shape[]): Shape {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return Array.from({ length: rank }, (_, axis) => {
    const sizes = new Set(shapes.map((shape) => shape[axis - rank + shape.length] ?? 1).filter((size) => size !== 1));
    if (sizes.size > 1) sizes.delete(ANY);
    if (sizes.size > 1) throw new RangeError(`Shapes do not broadcast: ${shapes.map((s) => `[${s}]`).join(', ')}`);
    return [...sizes][0] ?? 1;
  });
}

/** The sizes of `x`'s dimensions from `start` up to `end`, at run time. */
export function getShape(x: AnyTensor, start = 0, end = x.shape.length): Tensor<'long'> {
  const known = x.shape.slice(start, end);
  if (!known.includes(ANY)) return createInt64Constant(known);
  return applyOperator({ type: 'Shape', inputs: [x], attributes: { start, end } }, 'long', [known.length]);
}

/** A size, or the size that another tensor has along an axis. */
export type Dimension = number | readonly [like: AnyTensor, axis: number];

export function getDimensions(x: AnyTensor): Dimension[] {
  return x.shape.map((_, axis) => [x, axis]);
}

function getStaticShape(dimensions: readonly Dimension[]): number[] {
  return dimensions.map((size) => (typeof size === 'number' ? size : size[0].shape[size[1]]));
}

function getDynamicShape(dimensions: readonly Dimension[]): Tensor<'long'> {
  const known = getStaticShape(dimensions);
  if (!known.includes(ANY)) return createInt64Constant(known);
  const sizes = dimensions.map((size) =>
    typeof size === 'number' ? createInt64Constant([size]) : getShape(size[0], size[1], size[1] + 1),
  );
  return concat(sizes, 0);
}

/** One of the dimensions may be `ANY`, which is inferred from the size of `x`. */
export function reshape<D extends DType>(x: Tensor<D>, dimensions: readonly Dimension[]): Tensor<D> {
  let shape = getStaticShape(dimensions);
  const dynamicCount = shape.filter((size) => size === ANY).length;
  if (dynamicCount === 1 && countElements(x.shape) !== ANY) {
    shape = shape.with(
      shape.indexOf(ANY),
      countElements(x.shape) / countElements(shape.filter((size) => size !== ANY)),
    );
  }
  const target = dynamicCount > 1 ? getDynamicShape(dimensions) : createInt64Constant(shape);
  return applyOperator({ type: 'Reshape', inputs: [x, target] }, x.dtype, shape, (g) => [reshape(g, getDimensions(x))]);
}

export function unsqueeze<D extends DType>(x: Tensor<D>, axis: number): Tensor<D> {
  return reshape(x, getDimensions(x).toSpliced(axis < 0 ? x.shape.length + 1 + axis : axis, 0, 1));
}

export function transpose<D extends DType>(x: Tensor<D>, order: readonly number[]): Tensor<D> {
  const shape = order.map((axis) => x.shape[axis]);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return applyOperator({ type: 'Transpose', inputs: [x], attributes: { perm: order } }, x.dtype, shape, (g) => [
    transpose(g, inverse),
  ]);
}

export function expand<D extends DType>(x: Tensor<D>, dimensions: readonly Dimension[]): Tensor<D> {
  const operator = { type: 'Expand', inputs: [x, getDynamicShape(dimensions)] };
  return applyOperator(operator, x.dtype, getStaticShape(dimensions), (g) => [unbroadcast(g, x.shape)]);
}

export function zeros(dimensions: readonly Dimension[]): Tensor {
  return expand(scalar(0, 'float'), dimensions);
}

/** Sums over `axes`, which are kept with size 1. Without `axes`, returns the scalar total. */
export function sum(x: Tensor, axes?: readonly number[]): Tensor {
  if (!axes) return x.shape.length === 0 ? x : reshape(sum(x, [...x.shape.keys()]), []);
  const summed = axes.map((axis) => normalizeAxis(x, axis));
  const shape = x.shape.map((size, axis) => (summed.includes(axis) ? 1 : size));
  const computeInputGradients = (g: Tensor) => [expand(g, getDimensions(x))];
  // CUDA has fast reductions only over leading or trailing axes. Over a middle one, a product with ones is faster.
  if (x.isFloat16 && x.shape.length === 3 && String(summed) === '1') {
    const ones = expand(toFloat16(scalar(1, 'float')), [[x, 0], 1, [x, 1]]);
    return {
      ...applyOperator({ type: 'MatMul', inputs: [ones, x] }, 'float', shape, computeInputGradients),
      differentiated: [x],
    };
  }
  return applyOperator(
    { type: 'ReduceSum', inputs: [x, createInt64Constant(summed)] },
    'float',
    shape,
    computeInputGradients,
  );
}

/** Sums a gradient over the axes along which a value of `shape` was broadcast. */
export function unbroadcast(gradient: Tensor, shape: Shape): Tensor {
  const added = gradient.shape.length - shape.length;
  const axes = [...gradient.shape.keys()].filter(
    (axis) => gradient.shape[axis] !== 1 && (shape[axis - added] ?? 1) === 1,
  );
  const summed = axes.length > 0 ? sum(gradient, axes) : gradient;
  return added > 0 ? reshape(summed, getDimensions(summed).slice(added)) : summed;
}

export function concat<D extends DType>(parts: readonly Tensor<D>[], axis: number): Tensor<D> {
  if (parts.length === 1) return parts[0];
  const along = normalizeAxis(parts[0], axis);
  const sizes = parts.map((part) => part.shape[along]);
  const shape = parts[0].shape.with(along, sizes.includes(ANY) ? ANY : sizes.reduce((a, b) => a + b));
  return applyOperator({ type: 'Concat', inputs: parts, attributes: { axis: along } }, parts[0].dtype, shape, (g) => {
    const lengths = getDynamicShape(parts.map((part) => [part, along]));
    const operator = { type: 'Split', inputs: [g, lengths], attributes: { axis: along }, results: parts.length };
    return parts.map(({ shape }, index) => ({ ...getResult(operator, index, 'float', shape), isFloat16: g.isFloat16 }));
  });
}

/** Splits `x` into `count` tensors with equally many rows: the inverse of `concat` on axis 0. Not differentiable. */
export function splitRows(x: Tensor, count: number): Tensor[] {
  if (count === 1) return [x];
  const shape = x.shape.with(0, x.shape[0] / count);
  const inputs = [x, createInt64Constant(new Array<number>(count).fill(shape[0]))];
  const operator = { type: 'Split', inputs, attributes: { axis: 0 }, results: count };
  return Array.from({ length: count }, (_, index) => getResult(operator, index, 'float', shape));
}

/** The columns of a matrix from `start` up to `end`. Not differentiable. */
export function sliceColumns(x: Tensor, start: number, end: number): Tensor {
  const inputs = [x, createInt64Constant([start]), createInt64Constant([end]), createInt64Constant([1])];
  return applyOperator({ type: 'Slice', inputs }, 'float', x.shape.with(1, end - start));
}
