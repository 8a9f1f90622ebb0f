export { encodeSafetensorsChunks, readBytes } from './io/safetensors.js';
export {
  type Precision,
  dequantizeRows,
  encodeWeights,
  getScalesName,
  precisions,
  quantizeRows,
  readWeights,
} from './io/saved-weights.js';
export { INITIAL_LOSS_SCALE, applyAdamW, sumSquares, updateLossScale } from './nn/adamw.js';
export { noDropout } from './nn/dropout.js';
export { int8RowwiseLinear } from './nn/int8.js';
export { attendEqualLengths, attendPacked } from './nn/packed-attention.js';
export { type Declare, type WeightSpec, createInitialValues, declareLinear, declareNorm } from './nn/parameters.js';
export { Loop, getNextStateName } from './onnx/loop.js';
export { lowerGraph } from './onnx/lower.js';
export { saveOnnx } from './onnx/onnx-files.js';
export { findTrueIndices } from './ops/indexing.js';
export { sliceColumns, splitRows } from './ops/shape.js';
export { chooseDevice, getCudaError, getRuntimeVersion } from './runtime/device.js';
export { type ProfiledNode } from './runtime/profile.js';
export { loadProgram } from './runtime/program.js';
export { ProgramCache } from './runtime/programs.js';
export { getDefaultThreadCount } from './runtime/runtime.js';
export { countElements } from './tensor.js';
