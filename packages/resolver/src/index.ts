export {
  CorefError,
  DeviceError,
  InputError,
  ModelError,
  createOffsetConverter,
  offsetUnits,
  type OffsetUnit,
} from '@coref/core';
export { resolveBatch, type BatchInput, type BatchResult } from './batch/resolve-batch.js';
export type { BatchOptions } from './batch/run-batch.js';
export { MAX_TEXT_LENGTH } from './input/validate-input.js';
export { clusterAt } from './clusters/cluster-at.js';
export { compareDevices, type DeviceComparison } from './diagnostics/compare-devices.js';
export { download, loadScorer, type DownloadOptions } from './model/load-scorer.js';
export type { ModelOptions } from './model/model-options.js';
export { resolveWith } from './resolve-with.js';
export { resolve, Resolver, type ResolveAllOptions, type ResolverOptions } from './resolver.js';
export { originalSpan } from './rewrite/edits.js';
export { type Edit, type RewriteMode, type Rewritten, type SkippedMention, type SkipReason } from './rewrite/types.js';
export type * from './types.js';
