export { collateBatch, type EncodedExample } from './collate-batch.js';
export { buildDistillationLoss, type DistillationSettings } from './distillation-loss.js';
export * from './example.js';
export { createExampleFeeds } from './example-feeds.js';
export { createTeacherFeeds, toDistillationExample, type Teacher } from './teacher-feeds.js';
export * from './token-layout.js';
