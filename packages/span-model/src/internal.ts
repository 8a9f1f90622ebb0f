export { fetchModel, getDefaultGraphCache, type Fetched } from './io/load-model.js';
export { architectureSchema, decodingSchema } from './io/manifest.js';
export { getGenreIndex } from './span-attributes.js';
export * from './training/index.js';
export { declareOnce, isEncoderWeight, TUNED_IDS, TUNED_ROWS } from './weights.js';
