import { elementTypes } from './onnx/element-types.js';

/** Each dtype's array. `int` is int32, `long` int64 (for shapes), `byte` int8 and `half` float16 (both for saved weights). */
export interface DataOf {
  float: Float32Array;
  half: Uint16Array;
  byte: Int8Array;
  uint8: Uint8Array;
  int: Int32Array;
  long: BigInt64Array;
  bool: Uint8Array;
}
export type DType = keyof DataOf;

/** A dimension whose size is known only at run time. It is never broadcast. */
export const ANY = -1;
export type Shape = readonly number[];

/** The location of a tensor in a file, which the runtime memory-maps. */
export interface Stored {
  file: string;
  offset: number;
  length: number;
  encoding: 'F32' | 'F16' | 'BF16' | 'I8';
  shape: Shape;
}

export type Attribute = number | readonly number[] | string | { float: number };

export interface Operator {
  /** An ONNX operator's name, prefixed with `com.microsoft.` for a contrib operator. */
  type: string;
  inputs: readonly AnyTensor[];
  attributes?: Readonly<Record<string, Attribute>>;
  /** The number of outputs; 1 by default. */
  results?: number;
}

type Source =
  | { kind: 'input'; name: string }
  | { kind: 'constant'; data: DataOf[DType] }
  | ({ kind: 'stored' } & Stored)
  | { kind: 'result'; operator: Operator; index: number };

/** Maps the gradient of a result to the gradients of its operator's inputs, in their order. */
export type Derivative = (gradient: Tensor, result: Tensor) => readonly (Tensor | undefined)[];

/** An expression. Nothing is computed until it is compiled and run. */
export interface Tensor<D extends DType = 'float'> {
  readonly dtype: D;
  readonly shape: Shape;
  readonly source: Source;
  /** True for a `float` tensor that is computed in 16 bits; see `toFloat16`. */
  readonly isFloat16?: boolean;
  readonly derivative?: Derivative;
  /** The tensors whose gradients `derivative` returns, if they are not the operator's inputs. */
  readonly differentiated?: readonly Tensor[];
  /** An approximately equal expression of faster operators, which has no derivative. */
  readonly fused?: Tensor<D>;
  /** An equal expression of standard ONNX operators, if this one uses a contrib operator. */
  readonly standard?: Tensor<D>;
  /** For a weight matrix that was saved in int8, the operands that `int8Linear` uses instead. */
  readonly quantized?: QuantizedMatrix;
}

/** A weight matrix in the layout of the runtime's 8-bit product. */
export interface QuantizedMatrix {
  codes: Tensor<'byte'>; // [inputs, outputs]
  scales: Tensor; // [outputs]
}

export type AnyTensor = Tensor<DType>;

export function countElements(shape: Shape): number {
  return shape.includes(ANY) ? ANY : shape.reduce((a, b) => a * b, 1);
}

/**
 * A graph input, whose value each run feeds under `name`.
 * @param shape may have `ANY` dimensions
 */
export function input<D extends DType>(name: string, dtype: D, shape: Shape): Tensor<D> {
  return { dtype, shape, source: { kind: 'input', name } };
}

/** In an operator's inputs, an omitted optional one. ONNX writes it as an empty name. */
export const OMITTED: AnyTensor = input('', 'int', []);

/**
 * A constant tensor.
 * @param shape by default, a vector
 * @throws RangeError if `data` does not have the size of `shape`
 */
export function constant(data: Float32Array, shape?: Shape): Tensor;
export function constant(data: Int32Array, shape?: Shape): Tensor<'int'>;
export function constant(data: Float32Array | Int32Array, shape: Shape = [data.length]): AnyTensor {
  if (countElements(shape) !== data.length)
    throw new RangeError(`data: expected ${countElements(shape)} values for shape [${shape}], got ${data.length}`);
  return { dtype: data instanceof Float32Array ? 'float' : 'int', shape, source: { kind: 'constant', data } };
}

export function scalar<D extends 'float' | 'int'>(value: number, dtype: D): Tensor<D> {
  const data = dtype === 'float' ? Float32Array.of(value) : Int32Array.of(value);
  return { dtype, shape: [], source: { kind: 'constant', data } };
}

export function createInt64Constant(values: readonly number[]): Tensor<'long'> {
  const data = BigInt64Array.from(values, BigInt);
  return { dtype: 'long', shape: [values.length], source: { kind: 'constant', data } };
}

/** A float tensor whose values are at `location`. */
export function stored(location: Stored): Tensor {
  return { dtype: 'float', shape: location.shape, source: { kind: 'stored', ...location } };
}

export function getBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
}

/** The first result of `operator`. If any input is float16, it runs in float16 and its other float inputs are cast. */
export function applyOperator<D extends DType>(
  operator: Operator,
  dtype: D,
  shape: Shape,
  derivative?: Derivative,
): Tensor<D> {
  if (operator.type === 'Cast' || !operator.inputs.some(({ isFloat16 }) => isFloat16))
    return { dtype, shape, source: { kind: 'result', operator, index: 0 }, derivative };
  const inputs = operator.inputs.map((x) => (x.dtype === 'float' ? toFloat16(x as Tensor) : x));
  const source = { kind: 'result' as const, operator: { ...operator, inputs }, index: 0 };
  return { dtype, shape, source, derivative, isFloat16: dtype === 'float' };
}

const float16Casts = new WeakMap<Tensor, Tensor>();

/**
 * Casts `x` to float16. Every expression that depends on the result, and its gradient, is then computed in float16, up
 * to a `toFloat32`. Convert back before a value is an output or can exceed 65,504.
 */
export function toFloat16(x: Tensor): Tensor {
  if (x.isFloat16) return x;
  const cached = float16Casts.get(x);
  if (cached) return cached;
  // A mask is cast once, without a float32 intermediate.
  const [operand] = x.source.kind === 'result' && x.source.operator.type === 'Cast' ? getOperands(x) : [];
  const result = { ...castFloat(operand?.dtype === 'bool' ? operand : x, elementTypes.half), isFloat16: true };
  float16Casts.set(x, result);
  return result;
}

/** Casts `x` to float32, if it is float16. */
export function toFloat32(x: Tensor): Tensor {
  return x.isFloat16 ? castFloat(x, elementTypes.float) : x;
}

/** `gradients` casts each gradient to its operand's precision, so the derivative is the identity. */
function castFloat(x: AnyTensor, to: number): Tensor {
  const derivative: Derivative | undefined = x.dtype === 'float' ? (gradient) => [gradient] : undefined;
  return applyOperator({ type: 'Cast', inputs: [x], attributes: { to } }, 'float', x.shape, derivative);
}

/** The ONNX element type of `tensor`. */
export function getElementType({ dtype, isFloat16 }: AnyTensor): number {
  return elementTypes[isFloat16 ? 'half' : dtype];
}

export function getResult<D extends DType>(operator: Operator, index: number, dtype: D, shape: Shape): Tensor<D> {
  return { dtype, shape, source: { kind: 'result', operator, index } };
}

export function getOperands({ source }: AnyTensor): readonly AnyTensor[] {
  return source.kind === 'result' ? source.operator.inputs : [];
}

/** Lists `roots` and every tensor that they depend on, in topological order. */
export function sortTopologically(roots: readonly AnyTensor[], operands = getOperands): AnyTensor[] {
  const order = new Set<AnyTensor>();
  const visitTensor = (tensor: AnyTensor): void => {
    if (order.has(tensor)) return;
    operands(tensor).forEach(visitTensor);
    order.add(tensor);
  };
  roots.forEach(visitTensor);
  return [...order];
}
