export { gradients } from './gradients.js';
export { encodeSafetensors, openSafetensors, readStored, type Safetensors, type Values } from './io/safetensors.js';
export { adamW, type AdamWOptions, type AdamWParameter, type ParameterState } from './nn/adamw.js';
export { attention } from './nn/attention.js';
export { dropout, type Dropout } from './nn/dropout.js';
export { float16Linear } from './nn/float16.js';
export { int8Linear, openQuantizedMatrix, quantizeMatrix, type Outliers } from './nn/int8.js';
export {
  add,
  addAll,
  and,
  cast,
  detach,
  div,
  equal,
  erf,
  exp,
  gelu,
  less,
  maximum,
  minimum,
  mod,
  mul,
  not,
  relu,
  sigmoid,
  softplus,
  sqrt,
  sub,
  where,
} from './ops/elementwise.js';
export {
  gather,
  gatherBand,
  gatherColumns,
  getLength,
  getRowIndices,
  lookUp,
  range,
  selectTopK,
} from './ops/indexing.js';
export { linear, matMul, type Linear, type MatMulOptions } from './ops/matmul.js';
export { layerNorm, logSumExp, MASK_VALUE, softmax, type Norm } from './ops/normalization.js';
export {
  concat,
  expand,
  getDimensions,
  reshape,
  sum,
  transpose,
  unsqueeze,
  zeros,
  type Dimension,
} from './ops/shape.js';
export { compile, compilePrecomputed, type CompileOptions } from './runtime/compile.js';
export type { DeviceOptions } from './runtime/device.js';
export type { Device, Feed, Feeds, Outputs, Program } from './runtime/types.js';
export { ANY, constant, input, scalar, stored, toFloat16, toFloat32 } from './tensor.js';
export type { AnyTensor, DataOf, DType, Shape, Stored, Tensor } from './tensor.js';
