export * from './bundle.js';
export * from './cells.js';
export * from './create.js';
export * from './export-onnx.js';
export {
  architectureSchema,
  decodingSchema,
  type Architecture,
  type ArchitectureInput,
  type Manifest,
} from './manifest.js';
export * from './model-files.js';
export { stepLoss, type LossSettings } from './training/loss.js';
export * from './span-model.js';
export type { Example } from './training/example.js';
export { stepFeeds } from './training/example-feeds.js';
export { declareOnce, isEncoderWeight, TUNED_IDS, TUNED_ROWS, type Weights } from './weights.js';
export { getGenreIndex } from './attributes.js';
