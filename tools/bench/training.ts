/**
 * Times a training step against the paper's model in PyTorch, in float32 on the same documents and threads.
 *
 *     npx tsx tools/bench/training.ts PYTHON
 *
 * PYTHON needs torch and transformers. COREF_DATA names the data directory.
 */
import { readCorpus } from '@coref/conll-io';
import { createLruCache } from '@coref/core';
import { getSpanBudget } from '@coref/core/internal';
import type { Tuning } from '@coref/encoder/internal';
import { modelSource } from '@coref/models';
import { createModel, loadModel } from '@coref/span-model';
import { architectureSchema } from '@coref/span-model/internal';
import type { ArchitectureInput } from '@coref/span-model';
import { addTunedEmbeddings, Trainer } from '@coref/train/internal';
import { startPeer, THREADS } from './peers/peer.js';
import { measureSeconds, countWords } from './utils/timing.js';

const SPANS_PER_WORD = 0.4;
const PAPER_HEADS: ArchitectureInput = {
  standardize: false,
  boundaryRank: 0,
  spanSize: null,
  mentionLayers: [500, 500],
  pairLayers: [500, 500],
  pairFeatures: ['distance'],
  pairTerms: [],
};

const peer = startPeer(process.argv[2], 'paper_model.py');
const spanish = await readCorpus(`${process.env.COREF_DATA}/corpora/es-ancora/dev.conll.gz`);
const model = await loadModel(modelSource('base'), { device: 'cpu', threads: THREADS });
console.log(`| words per second, ${THREADS} threads | PyTorch | ours | ratio |\n|---|---|---|---|`);

const { encoder } = model;
const documents = spanish
  .filter((document) => encoder.splitIntoWindows(document).length === 1 && document.words.length > 250)
  .slice(0, 4);
const examples = documents.map((document) => ({ document, windows: encoder.splitIntoWindows(document) }));
const tunings: Tuning[] = [
  { method: 'adapters', layers: 6, rank: 48 },
  { method: 'layers', layers: 4 },
  { method: 'all' },
];
for (const tuning of tunings) {
  const peerSeconds = await peer.measureSeconds(documents, ({ words }) => getSpanBudget(words.length, SPANS_PER_WORD), {
    tuning,
  });
  for (const [heads, architecture] of Object.entries({ "the paper's": PAPER_HEADS, default: {} })) {
    const cache = createLruCache();
    const decoding = { ...model.manifest.decoding, antecedents: architecture === PAPER_HEADS ? null : 20 };
    const start = await createModel(encoder, {
      architecture: architectureSchema.parse({ ...architecture, tuning }),
      decoding,
      seed: 0,
      sample: documents.slice(0, 1),
      cache,
    });
    for (const { windows } of examples) await start.computeFrozenStates(windows[0].ids, cache);
    const trainer = new Trainer(
      addTunedEmbeddings(examples, start),
      {
        seed: 0,
        learningRate: { encoder: 1e-5, heads: 1e-5 },
        weightDecay: 0.01,
        clipNorm: 1,
        dropout: { encoder: 0.1, heads: 0.15 },
        detection: 'all',
        keepGold: true,
        trainSpansPerWord: SPANS_PER_WORD,
      },
      { cache },
    );
    const steps = examples.map((example, index) => ({ examples: [example], index, learningRateFactor: 1 }));
    const runSteps = async (stepCount: number) => {
      for await (const results of trainer.runSteps(steps.slice(0, stepCount))) void results;
    };
    await runSteps(1);
    const ownSeconds = await measureSeconds(() => runSteps(steps.length));
    await trainer.release();
    const rates = [peerSeconds, ownSeconds].map((time) => Math.round(countWords(documents) / time));
    console.log(
      `| ${Object.values(tuning).join(' ')}, ours with ${heads} heads | ${rates.join(' | ')} | ${(peerSeconds / ownSeconds).toFixed(2)} |`,
    );
  }
}
peer.stop();
