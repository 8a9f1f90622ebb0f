export { analyzePairs } from './analyze-errors.js';
export { groupBy } from './collections.js';
