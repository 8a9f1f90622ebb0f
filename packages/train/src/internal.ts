export { loadCorpus } from './data/load-corpus.js';
export { addTunedEmbeddings, initializeModel } from './loop/initialize-model.js';
export { prepareRun } from './loop/prepare-run.js';
export { planSteps } from './loop/run-epochs.js';
export { buildStepGraph } from './loop/step-graph.js';
export { Trainer } from './loop/trainer.js';
export { parseStage } from './recipe/stage-schema.js';
