/**
 * Times batched training steps with LoRA of rank 48, on sampled examples. The trained weights are discarded.
 *
 *     npx tsx tools/bench/batched-training.ts ENCODER CORPUS... [--device cuda] [--steps 128] [--batch-tokens 8000]
 *       [--steps-per-run 16] [--lora-layers 12] [--float32] [--profile]
 *
 * The first run includes compilation, so the throughput is the median of the others. `--profile` lists the time by
 * operator instead; on CUDA it needs CUDA_LAUNCH_BLOCKING=1, and `--steps 4 --steps-per-run 1` is enough.
 */
import { parseArgs } from 'node:util';
import { createLruCache } from '@coref/core';
import type { Device } from '@coref/graph';
import type { ProfiledNode } from '@coref/graph/internal';
import { countExampleTokens } from '@coref/span-model/internal';
import { initializeModel, loadCorpus, parseStage, planSteps, prepareRun, Trainer } from '@coref/train/internal';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: 'string', default: 'cuda' },
    steps: { type: 'string', default: '128' },
    'batch-tokens': { type: 'string', default: '8000' },
    'steps-per-run': { type: 'string', default: '16' },
    'lora-layers': { type: 'string', default: '12' },
    float32: { type: 'boolean', default: false },
    profile: { type: 'boolean', default: false },
  },
});
const [encoder, ...files] = positionals;
const [stepCount, batchTokens, stepsPerRun, layers] = (
  ['steps', 'batch-tokens', 'steps-per-run', 'lora-layers'] as const
).map((name) => Number(flags[name]));

const sumValues = (values: number[]) => values.reduce((total, value) => total + value, 0);
const computeMedian = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const logElapsedTime = (message: string) =>
  console.log(`${(performance.now() / 1000).toFixed(1).padStart(5)} s  ${message}`);

function printProfile(nodes: ProfiledNode[]): void {
  const printTotals = (title: string, getKey: (node: ProfiledNode) => string, rowCount: number) => {
    const totals = new Map<string, number[]>();
    for (const node of nodes)
      totals.set(getKey(node), [...(totals.get(getKey(node)) ?? []), 1000 * Math.min(...node.seconds)]);
    const rows = [...totals].sort(([, a], [, b]) => sumValues(b) - sumValues(a)).slice(0, rowCount);
    console.log(`${title}: milliseconds in the fastest run, and node count`);
    for (const [key, times] of rows) console.log(`  ${sumValues(times).toFixed(1)}\t${times.length}\t${key}`);
  };
  printTotals('By device', ({ isOnCpu }) => (isOnCpu ? 'CPU' : 'GPU'), 2);
  printTotals('By operator', ({ operator, isOnCpu }) => `${operator}${isOnCpu ? ' (CPU)' : ''}`, 22);
  printTotals('By output', ({ operator, outputShapes }) => `${operator} ${outputShapes.slice(0, 50)}`, 30);
}

const stage = parseStage({
  encoder,
  architecture: {
    tuning: { method: 'adapters', layers, rank: 48 },
    readLayers: [8, 10, 12],
    implicitKinds: ['zero', 'attached'],
  },
  corpora: [{ name: 'timed', train: files, scheme: 'full' }],
  // A word has at least one token, so this fills every step.
  sampling: { words: stepCount * batchTokens },
  epochs: 1,
  batchTokens,
});
const cache = createLruCache();
const corpora = [await loadCorpus(stage.corpora[0], stage)];
const model = await initializeModel(stage, corpora, { device: flags.device as Device }, cache);
await model.release();
const steps = planSteps({ stage, corpora, start: model })[0].slice(0, stepCount);
const settings = { ...stage, isBatched: true, isMixedPrecision: !flags.float32 };
const trainer = new Trainer(model, settings, { stepsPerRun, onProfile: flags.profile ? printProfile : undefined });
logElapsedTime(
  `planned ${steps.length} steps of ${(sumValues(steps.map(({ examples }) => examples.length)) / steps.length).toFixed(1)} examples`,
);

const throughputs: number[] = [];
let runStart = performance.now();
for await (const results of trainer.runSteps(steps)) {
  const milliseconds = performance.now() - runStart;
  const tokenCount = sumValues(results.flatMap(({ step }) => step.examples.map(countExampleTokens)));
  throughputs.push((1000 * tokenCount) / milliseconds);
  const [detection, cluster] = (['detection', 'cluster'] as const).map((name) =>
    (sumValues(results.map(({ losses }) => losses?.[name] ?? 0)) / results.length).toFixed(3),
  );
  logElapsedTime(
    `${results.length} steps, ${tokenCount} tokens, ${(milliseconds / results.length).toFixed(0)} ms a step; detection loss ` +
      `${detection}, cluster loss ${cluster}, loss scale ${trainer.state.lossScale?.toFixed(0)}`,
  );
  runStart = performance.now();
}
if (!flags.profile) {
  logElapsedTime(`tokens a second: ${computeMedian(throughputs.slice(1))?.toFixed(0)}`);
  const lastSteps = steps.slice(-stepsPerRun);
  const preparationStart = performance.now();
  await prepareRun({ model, settings, cache }, lastSteps);
  logElapsedTime(
    `preparation, which overlaps the previous run: ${((performance.now() - preparationStart) / lastSteps.length).toFixed(0)} ms a step`,
  );
}
await trainer.release();
