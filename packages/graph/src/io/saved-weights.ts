/** Weights in a safetensors file, with their matrices in 32, 16 or 8 bits. */
import { ModelError } from '@coref/core';
import { cast, mul } from '../ops/elementwise.js';
import { decodeFloats, encodeSafetensorsChunks, openSafetensors, readBytes, readStored } from './safetensors.js';
import type { Values } from './safetensors.js';
import { constant } from '../tensor.js';
import type { Shape, Stored, Tensor } from '../tensor.js';

export const precisions = ['float32', 'float16', 'int8'] as const;
export type Precision = (typeof precisions)[number];

/** Smaller matrices are not quantized, since the saving is negligible. */
const MIN_QUANTIZED_SIZE = 1024;

/** The name of an int8 matrix's per-row scales. */
export const getScalesName = (name: string) => `${name}.scales`;

/** Quantizes each row of a matrix to ±127, with a scale of its own. */
export function quantizeRows({ data, shape: [rowCount, width] }: Values): { codes: Int8Array; scales: Float32Array } {
  const [codes, scales] = [new Int8Array(data.length), new Float32Array(rowCount)];
  for (let row = 0, start = 0; row < rowCount; row++, start += width) {
    let maxMagnitude = 0;
    for (let i = start; i < start + width; i++) maxMagnitude = Math.max(maxMagnitude, Math.abs(data[i]));
    scales[row] = maxMagnitude / 127;
    for (let i = start; i < start + width; i++) codes[i] = Math.round(data[i] / scales[row]);
  }
  return { codes, scales };
}

/** The inverse of `quantizeRows`, up to rounding. */
export function dequantizeRows(codes: Int8Array, scales: ArrayLike<number>): Float32Array {
  const data = new Float32Array(codes.length);
  const width = codes.length / scales.length;
  for (let row = 0, i = 0; row < scales.length; row++)
    for (const end = i + width; i < end; i++) data[i] = codes[i] * scales[row];
  return data;
}

/** The chunks of a safetensors file with the matrices in `precision`. */
export function encodeWeights(weights: ReadonlyMap<string, Values>, precision: Precision): Uint8Array[] {
  const tensors = new Map<string, { data: Float32Array | Int8Array; shape: Shape }>();
  for (const [name, { data, shape }] of weights) {
    tensors.set(name, { data, shape });
    if (precision !== 'int8' || shape.length !== 2 || data.length < MIN_QUANTIZED_SIZE) continue;
    const { codes, scales } = quantizeRows({ data, shape });
    tensors.set(name, { data: codes, shape }).set(getScalesName(name), { data: scales, shape: [scales.length] });
  }
  const isFloat16 = (name: string) => precision === 'float16' && weights.get(name)?.shape.length === 2;
  return encodeSafetensorsChunks(tensors, { half: isFloat16 });
}

/** Reads all of a file's weights into memory. Those in 16 or 8 bits are decoded when their `data` is first read. */
export async function readWeights(path: string): Promise<Map<string, Values>> {
  const { tensors, quantized, others } = await openSafetensors(path);
  const weights = new Map<string, Values>();
  for (const [name, tensor] of quantized) {
    const scales = tensors.get(getScalesName(name));
    if (tensor.shape.length !== 2 || String(scales?.shape) !== String(tensor.shape[0])) others.push(name);
    else weights.set(name, readQuantizedTensor(tensor, readStored(scales as Stored).data));
    tensors.delete(getScalesName(name));
  }
  if (others.length > 0) throw new ModelError(`${path}: "${others[0]}" is not a floating-point weight`);
  for (const [name, tensor] of tensors)
    weights.set(name, tensor.encoding === 'F16' ? readFloat16Tensor(tensor) : readStored(tensor));
  return weights;
}

function readFloat16Tensor(tensor: Stored): Values {
  const { shape } = tensor;
  const codes = new Uint16Array(readBytes(tensor));
  const saved: Tensor<'half'> = { dtype: 'half', shape, source: { kind: 'constant', data: codes } };
  let finite = true;
  for (let i = 0; i < codes.length; i++) finite &&= (codes[i] & 0x7c00) !== 0x7c00;
  return createLazyValues(shape, () => decodeFloats(codes.buffer, 'F16'), finite ? cast(saved, 'float') : undefined);
}

function readQuantizedTensor(tensor: Stored, scales: Float32Array): Values {
  const { shape } = tensor;
  const codes = new Int8Array(readBytes(tensor));
  const saved: Tensor<'byte'> = { dtype: 'byte', shape, source: { kind: 'constant', data: codes } };
  const scaled = mul(cast(saved, 'float'), constant(scales, [shape[0], 1]));
  const decodeValues = () => dequantizeRows(codes, scales);
  return createLazyValues(shape, decodeValues, scales.every(Number.isFinite) ? scaled : undefined);
}

function createLazyValues(shape: Shape, decodeValues: () => Float32Array, expression?: Tensor): Values {
  let data: Float32Array | undefined;
  return {
    shape,
    get data() {
      return (data ??= decodeValues());
    },
    set data(values) {
      data = values;
    },
    // `data` is mutable, so reading it invalidates `undecoded`.
    get undecoded() {
      return data ? undefined : expression;
    },
  };
}
