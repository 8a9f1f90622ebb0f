/** Linear layers in 8-bit arithmetic on the CPU. They need no calibration data. */
import { add, cast, div, maximum, mul } from '../ops/elementwise.js';
import { matMul } from '../ops/matmul.js';
import type { Linear } from '../ops/matmul.js';
import { readBytes, readStored } from '../io/safetensors.js';
import { expand, reshape, transpose } from '../ops/shape.js';
import { ANY, applyOperator, constant, createInt64Constant, stored } from '../tensor.js';
import type { AnyTensor, QuantizedMatrix, Stored, Tensor } from '../tensor.js';

/**
 * The runtime quantizes an input with one scale, so outliers would reduce the other values' precision. They are in a few
 * `columns` of a transformer's states, and in a few `rows` of its GELU activations, which are never far below zero.
 */
export type Outliers = 'columns' | 'rows';

/** Processors without VNNI add two products in 16 bits, which larger weights would overflow. */
const MAX_WEIGHT_CODE = 64;
const QUANTIZED_MATMUL = 'com.microsoft.DynamicQuantizeMatMul';
const MAX_ROTATION_SIZE = 64;
/** The minimum row scale, which must cover the minimum of GELU, about −0.17. */
const MIN_ROW_SCALE = 0.25;

/**
 * `linear` in int8, with a relative error of a few percent. Only `x` gets a gradient, so the weights are constants, which
 * `compile` quantizes once.
 */
export function int8Linear(x: Tensor, { weight, bias }: Required<Linear>, outliers: Outliers): Tensor {
  const quantized = quantizeMatrix(weight, outliers);
  const result =
    outliers === 'columns'
      ? multiplyQuantized(rotateColumns(x), quantized, bias)
      : add(multiplyScaledRows(x, maximum(computeRowMax(x), MIN_ROW_SCALE), quantized), bias);
  const computeInputGradients = (gradient: Tensor) => {
    // A gradient's rows differ in magnitude by orders of magnitude, and so do its columns.
    const rotatedGradient = rotateColumns(gradient);
    return [
      multiplyScaledRows(
        rotatedGradient,
        computeRowAbsMax(rotatedGradient),
        quantizeMatrix(transpose(weight, [1, 0]), 'columns'),
      ),
    ];
  };
  return { ...result, differentiated: [x], derivative: computeInputGradients };
}

/**
 * `int8Linear` with a scale for each row of `x`, so that a row's result does not depend on the other rows.
 * Not differentiable. Intended for weights that are already quantized.
 */
export function int8RowwiseLinear(x: Tensor, { weight, bias }: Required<Linear>, outliers: Outliers): Tensor {
  const { codes, scales } = quantizeMatrix(weight, outliers);
  const rows = quantizedRows.get(x) ?? quantizeActivations(x, outliers);
  quantizedRows.set(x, rows);
  const inputs = [rows.codes, codes, rows.scales, scales, rows.zeroPoint];
  return add(
    applyOperator({ type: 'com.microsoft.MatMulIntegerToFloat', inputs }, 'float', [ANY, codes.shape[1]]),
    bias,
  );
}

/** Caches each input's quantization, so that layers with the same input share the result. */
const quantizedRows = new WeakMap<Tensor, ReturnType<typeof quantizeActivations>>();

/** Quantizes each row of `x` to uint8: symmetrically after a rotation, or with fewer negative codes for GELU's results. */
function quantizeActivations(x: Tensor, outliers: Outliers) {
  const values = outliers === 'columns' ? rotateColumns(x) : x;
  const zeroCode = outliers === 'columns' ? 128 : 104;
  const limits = outliers === 'columns' ? computeRowAbsMax(values) : maximum(computeRowMax(values), MIN_ROW_SCALE);
  const scales = div(limits, 255 - zeroCode);
  const zeroPoint = cast(constant(Float32Array.of(zeroCode), []), 'uint8');
  const inputs = [values, reshape(scales, [ANY]), expand(zeroPoint, [[x, 0]])];
  const codes = applyOperator({ type: 'QuantizeLinear', inputs, attributes: { axis: 0 } }, 'uint8', x.shape);
  return { codes, scales, zeroPoint };
}

/** The expressions that quantize `weight`, which is [outputs, inputs], for `int8Linear` with the same `outliers`. */
export function quantizeMatrix(weight: Tensor, outliers: Outliers): QuantizedMatrix {
  if (weight.quantized) return weight.quantized;
  const matrix = outliers === 'columns' ? rotateColumns(weight) : weight;
  const scales = div(computeRowAbsMax(matrix), MAX_WEIGHT_CODE);
  const codes = transpose(cast(applyUnary('Round', div(matrix, scales)), 'byte'), [1, 0]);
  return { codes, scales: reshape(scales, [ANY]) };
}

/**
 * The weight matrix whose `quantizeMatrix` results are in a file. `int8Linear` memory-maps the results unchanged, and
 * any other use dequantizes them when the graph is compiled.
 */
export function openQuantizedMatrix(codes: Stored, scales: Stored, outliers: Outliers): Tensor {
  return {
    dtype: 'float',
    shape: codes.shape.toReversed(),
    source: {
      kind: 'constant',
      get data() {
        return dequantizeMatrix(codes, scales, outliers);
      },
    },
    quantized: { codes: { ...stored(codes), dtype: 'byte' } as Tensor<'byte'>, scales: stored(scales) },
  };
}

/** [outputs, inputs]: the inverse of `quantizeMatrix`, up to rounding. */
function dequantizeMatrix(storedCodes: Stored, storedScales: Stored, outliers: Outliers): Float32Array {
  const [inputCount, outputCount] = storedCodes.shape;
  const [codes, scales] = [new Int8Array(readBytes(storedCodes)), readStored(storedScales).data];
  const blockSize = outliers === 'columns' ? getRotationSize(inputCount) : 1;
  const matrix = new Float32Array(codes.length);
  for (let row = 0; row < outputCount; row++) {
    const scale = scales[row] / Math.sqrt(blockSize);
    for (let i = 0; i < inputCount; i++) matrix[row * inputCount + i] = codes[i * outputCount + row] * scale;
  }
  // The fast Walsh-Hadamard transform of each block. The rotation is its own inverse.
  for (let stride = 1; stride < blockSize; stride *= 2) {
    for (let i = 0; i < matrix.length; i++) {
      if (i & stride) continue;
      const other = matrix[i + stride];
      matrix[i + stride] = matrix[i] - other;
      matrix[i] += other;
    }
  }
  return matrix;
}

/** Whether `tensor` is an 8-bit product whose weights have yet to be quantized. */
export function needsQuantization({ source }: AnyTensor): boolean {
  if (source.kind !== 'result' || source.operator.type !== QUANTIZED_MATMUL) return false;
  return source.operator.inputs[1].source.kind === 'result';
}

/** Divides each row by its scale before the product, and multiplies it back afterwards. */
function multiplyScaledRows(x: Tensor, scales: Tensor /* [rows, 1] */, weight: QuantizedMatrix): Tensor {
  return mul(multiplyQuantized(div(x, scales), weight), scales);
}

function multiplyQuantized(x: Tensor /* [rows, inputs] */, { codes, scales }: QuantizedMatrix, bias?: Tensor): Tensor {
  const zeroPoint = cast(constant(Float32Array.of(0), []), 'byte');
  const inputs = [x, codes, scales, zeroPoint, ...(bias ? [bias] : [])];
  return applyOperator({ type: QUANTIZED_MATMUL, inputs }, 'float', [x.shape[0], codes.shape[1]]);
}

function applyUnary(type: 'Abs' | 'Round', x: Tensor): Tensor {
  return applyOperator({ type, inputs: [x] }, 'float', x.shape);
}

/** Each row's maximum absolute value, clamped above zero. */
function computeRowAbsMax(x: Tensor): Tensor {
  return maximum(computeRowMax(applyUnary('Abs', x)), 1e-20);
}

function computeRowMax(x: Tensor): Tensor {
  return applyOperator({ type: 'ReduceMax', inputs: [x, createInt64Constant([1])] }, 'float', x.shape.with(1, 1));
}

const rotated = new WeakMap<Tensor, Tensor>();
const hadamards = new Map<number, Tensor>();

/**
 * Multiplies each block of columns by a Hadamard matrix (Ashkboos et al. 2024). That is a rotation, so the
 * product of two rotated rows is unchanged. Layers with the same input share its rotation.
 */
function rotateColumns(x: Tensor): Tensor {
  const width = x.shape[1];
  const size = getRotationSize(width);
  const matrix = hadamards.get(size) ?? createHadamardMatrix(size);
  hadamards.set(size, matrix);
  const result = rotated.get(x) ?? reshape(matMul(reshape(x, [ANY, size]), matrix), [ANY, width]);
  rotated.set(x, result);
  return result;
}

function getRotationSize(width: number): number {
  return Math.min(MAX_ROTATION_SIZE, width & -width);
}

function createHadamardMatrix(size: number): Tensor {
  const getSign = (bits: number): number => (bits === 0 ? 1 : -getSign(bits & (bits - 1)));
  const entries = Float32Array.from(
    { length: size * size },
    (_, i) => getSign((i / size) & (i % size)) / Math.sqrt(size),
  );
  return constant(entries, [size, size]);
}
