import { dirname } from 'node:path';
import { ModelError } from '@coref/core';
import { cast, gather, mul, openQuantizedMatrix, openSafetensors, readStored, stored, unsqueeze } from '@coref/graph';
import { dequantizeRows, getScalesName, readBytes } from '@coref/graph/internal';
import type { Shape, Stored, Tensor } from '@coref/graph';
import { getOutliers } from './transformer.js';

/** A pretrained encoder's weights, by their names in `BertModel`. Every method checks the weight's `shape`. */
export interface Checkpoint {
  getTensor(name: string, shape: Shape): Tensor;
  /** The expression for the `rows` of an embedding table, in float32. */
  gatherRows(name: string, shape: Shape, rows: Tensor<'int'>): Tensor;
  /** The weight in float32, or only the `rows` of an embedding table. */
  readValues(name: string, shape: Shape, rows?: ArrayLike<number>): Float32Array;
}

/** In a bundled encoder, the name of a layer's matrix after `quantizeMatrix`. */
export const getCodesName = (name: string) => `${name}.codes`;

/** @param paths one safetensors file, or the shards of one checkpoint */
export async function openCheckpoint(paths: readonly string[]): Promise<Checkpoint> {
  const shards = await Promise.all(paths.map(openSafetensors));
  const path = paths.length > 1 ? dirname(paths[0]) : paths[0];
  const quantized = new Map(shards.flatMap((shard) => [...shard.quantized]));
  const floats = new Map(
    shards.flatMap(({ tensors }) => [...tensors]).map(([name, tensor]) => [normalizeWeightName(name), tensor]),
  );
  const rowScales = new Map<string, Float32Array>();

  const findStored = (candidates: Map<string, Stored>, name: string, shape: Shape): Stored => {
    const tensor = candidates.get(name);
    if (!tensor) throw new ModelError(`${path} has no floating-point weight "${name}"`);
    if (String(tensor.shape) !== String(shape)) {
      throw new ModelError(`${path}: "${name}" has the shape [${tensor.shape}], but config.json implies [${shape}]`);
    }
    return tensor;
  };
  const findScales = (name: string, shape: Shape) => findStored(floats, getScalesName(name), shape.slice(0, 1));

  const getTensor = (name: string, shape: Shape): Tensor => {
    const outliers = quantized.has(getCodesName(name)) && getOutliers(name);
    if (!outliers) return stored(findStored(floats, name, shape));
    const codes = findStored(quantized, getCodesName(name), shape.toReversed());
    return openQuantizedMatrix(codes, findScales(name, shape), outliers);
  };

  const readQuantizedRows = (name: string, shape: Shape, rows?: ArrayLike<number>): Float32Array => {
    const scales = rowScales.get(name) ?? readStored(findScales(name, shape)).data;
    rowScales.set(name, scales);
    const codes = new Int8Array(readBytes(findStored(quantized, name, shape), rows));
    return dequantizeRows(codes, rows ? Array.from(rows, (row) => scales[row]) : scales);
  };

  return {
    getTensor,
    gatherRows(name, shape, rows) {
      if (!quantized.has(name)) return gather(getTensor(name, shape), rows);
      const codes = { ...stored(findStored(quantized, name, shape)), dtype: 'byte' } as Tensor<'byte'>;
      return mul(cast(gather(codes, rows), 'float'), unsqueeze(gather(stored(findScales(name, shape)), rows), 1));
    },
    readValues(name, shape, rows) {
      if (quantized.has(name)) return readQuantizedRows(name, shape, rows);
      const { source } = getTensor(name, shape);
      return source.kind === 'constant' ? (source.data as Float32Array) : readStored(source as Stored, rows).data;
    },
  };
}

/** Rewrites that remove a task model's prefix, and convert TensorFlow's and DistilBERT's names to `BertModel`'s. */
const WEIGHT_NAME_REWRITES: [pattern: RegExp, replacement: string][] = [
  [/^(bert|roberta|distilbert)\./, ''],
  [/\.gamma$/, '.weight'],
  [/\.beta$/, '.bias'],
  [/^transformer\./, 'encoder.'],
  [/\.q_lin\./, '.self.query.'],
  [/\.k_lin\./, '.self.key.'],
  [/\.v_lin\./, '.self.value.'],
  [/\.out_lin\./, '.output.dense.'],
  [/\.sa_layer_norm\./, '.attention.output.LayerNorm.'],
  [/\.ffn\.lin1\./, '.intermediate.dense.'],
  [/\.ffn\.lin2\./, '.output.dense.'],
  [/\.output_layer_norm\./, '.output.LayerNorm.'],
];

function normalizeWeightName(name: string): string {
  return WEIGHT_NAME_REWRITES.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), name);
}
