export { average } from './average.js';
export { combine, type Combination, type Pair } from './combine.js';
export type { Ensemble } from './ensemble.js';
export { fitCombiner, type FitOptions } from './fit-combiner.js';
export { oracle } from './oracle.js';
export { weighted, type CombinerWeights } from './weighted.js';
