/** Elementwise operators, with broadcasting. */
import { broadcastShape, unbroadcast } from './shape.js';
import { applyOperator, scalar } from '../tensor.js';
import type { AnyTensor, DType, Tensor } from '../tensor.js';
import { elementTypes } from '../onnx/element-types.js';

type Numeric = 'float' | 'int';
type Operand<D extends Numeric> = Tensor<D> | number;

function toTensor<D extends Numeric>(value: Operand<D>, dtype: D): Tensor<D> {
  return typeof value === 'number' ? scalar(value, dtype) : value;
}

function defineBinary(
  type: string,
  derivative?: (g: Tensor, a: Tensor, b: Tensor, result: Tensor) => [Tensor, Tensor],
) {
  return <D extends Numeric>(a: Tensor<D>, operand: Operand<NoInfer<D>>): Tensor<D> => {
    const inputs = [a, toTensor(operand, a.dtype)];
    // Gradients reach floating-point results only.
    const [x, y] = inputs as Tensor[];
    const backward =
      derivative &&
      ((g: Tensor, result: Tensor) => derivative(g, x, y, result).map((part, i) => unbroadcast(part, inputs[i].shape)));
    return applyOperator({ type, inputs }, a.dtype, broadcastShape(x.shape, y.shape), backward);
  };
}

function defineUnary(type: string, derivative: (g: Tensor, x: Tensor, result: Tensor) => Tensor) {
  return (x: Tensor): Tensor => applyOperator({ type, inputs: [x] }, 'float', x.shape, (g, y) => [derivative(g, x, y)]);
}

function applyPredicate(type: string, ...inputs: AnyTensor[]): Tensor<'bool'> {
  return applyOperator({ type, inputs }, 'bool', broadcastShape(...inputs.map((x) => x.shape)));
}

type Binary = ReturnType<typeof defineBinary>;
type Unary = ReturnType<typeof defineUnary>;

export const add: Binary = defineBinary('Add', (g) => [g, g]);
export const sub: Binary = defineBinary('Sub', (g) => [g, mul(g, -1)]);
export const mul: Binary = defineBinary('Mul', (g, a, b) => [mul(g, b), mul(g, a)]);
/** Integer division truncates towards zero. */
export const div: Binary = defineBinary('Div', (g, _, b, y) => [div(g, b), mul(div(mul(g, y), b), -1)]);
export const minimum: Binary = defineBinary('Min', (g, a, b) => routeGradient(g, less(a, b)));
export const maximum: Binary = defineBinary('Max', (g, a, b) => routeGradient(g, less(b, a)));
export const mod: (a: Tensor<'int'>, b: Operand<'int'>) => Tensor<'int'> = defineBinary('Mod');

export const exp: Unary = defineUnary('Exp', (g, _, y) => mul(g, y));
export const sqrt: Unary = defineUnary('Sqrt', (g, _, y) => div(g, mul(y, 2)));
export const erf: Unary = defineUnary('Erf', (g, x) => mul(g, mul(exp(mul(mul(x, x), -1)), 2 / Math.sqrt(Math.PI))));
export const sigmoid: Unary = defineUnary('Sigmoid', (g, _, y) => mul(g, sub(y, mul(y, y))));
export const softplus: Unary = defineUnary('Softplus', (g, x) => mul(g, sigmoid(x)));
export const relu: Unary = defineUnary('Relu', (g, _, y) => mul(g, cast(less(scalar(0, 'float'), y), 'float')));
const runtimeGelu: Unary = defineUnary('com.microsoft.Gelu', (g, x) => {
  const scaled = mul(x, Math.SQRT1_2);
  const density = exp(sub(scalar(-Math.log(Math.PI) / 2, 'float'), mul(scaled, scaled)));
  return mul(g, add(mul(add(erf(scaled), 1), 0.5), mul(scaled, density)));
});

export function gelu(x: Tensor): Tensor {
  return { ...runtimeGelu(x), standard: mul(mul(x, add(erf(div(x, Math.SQRT2)), 1)), 0.5) };
}

export function less<D extends Numeric>(a: Tensor<D>, b: Operand<NoInfer<D>>): Tensor<'bool'> {
  return applyPredicate('Less', a, toTensor(b, a.dtype));
}

export function equal<D extends Numeric>(a: Tensor<D>, b: Operand<NoInfer<D>>): Tensor<'bool'> {
  return applyPredicate('Equal', a, toTensor(b, a.dtype));
}

export function and(a: Tensor<'bool'>, b: Tensor<'bool'>): Tensor<'bool'> {
  return applyPredicate('And', a, b);
}

export function not(x: Tensor<'bool'>): Tensor<'bool'> {
  return applyPredicate('Not', x);
}

/** `a` where `condition` is true and `b` elsewhere, even where the other is not finite. Not differentiable. */
export function where(condition: Tensor<'bool'>, a: Tensor, b: Tensor): Tensor {
  const inputs = [condition, a, b];
  return applyOperator({ type: 'Where', inputs }, 'float', broadcastShape(...inputs.map((x) => x.shape)));
}

export function cast<D extends DType>(x: AnyTensor, dtype: D): Tensor<D> {
  return applyOperator({ type: 'Cast', inputs: [x], attributes: { to: elementTypes[dtype] } }, dtype, x.shape);
}

/** Routes `gradient` to the first of two operands where `first` is true, and to the second elsewhere. */
function routeGradient(gradient: Tensor, first: Tensor<'bool'>): [Tensor, Tensor] {
  const taken = mul(gradient, cast(first, 'float'));
  return [taken, sub(gradient, taken)];
}

export function addAll<D extends Numeric>(terms: readonly Tensor<D>[]): Tensor<D> {
  return terms.reduce((total, term) => add(total, term));
}

/** Returns the same value, and stops the gradient. */
export function detach(x: Tensor): Tensor {
  return applyOperator({ type: 'Identity', inputs: [x] }, 'float', x.shape);
}
