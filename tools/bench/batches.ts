/**
 * Measures batched inference on CUDA.
 *
 *     npx tsx tools/bench/batches.ts COMMAND --corpus FILE... [--emulate] [--words N] [MODEL...]
 *
 * - `count`: session runs, and megabytes of their inputs and outputs, for 10,000 words, with and without the batch scorer,
 *   and how many clusters the two have in common in float32.
 * - `speed`: words per second at each `--batch-tokens`, and the share of the time in each graph and on the host.
 *   With `--use-worker`, only words per second at the default size.
 * - `peer --python PYTHON [--encoder DIRECTORY]`: words per second of the paper's model in PyTorch, with its encoder batched.
 * - `precision`: CoNLL F1 of each corpus in float16 and float32, and the nodes that ran on the CPU.
 *
 * A MODEL is a shipped name, or directories joined by commas. The corpora are repeated or cut to about `--words` words,
 * except for `precision`. `--emulate` runs the same graphs on the CPU's kernels, which is valid only for `count`.
 */
import { parseArgs } from 'node:util';
import { readCorpus } from '@coref/conll-io';
import { decode, documentFromWords, getSpanKey } from '@coref/core';
import type { Cluster, Document, Scorer } from '@coref/core';
import { average } from '@coref/ensemble';
import { evaluate } from '@coref/metrics';
import { modelSources } from '@coref/models';
import { Resolver } from '@coref/resolver';
import { loadModels, SpanModel } from '@coref/span-model';
import type { LoadOptions } from '@coref/span-model';
import pMap from 'p-map';
import { emulateCuda } from '../testing/models/emulate-cuda.js';
import { recordRuns, shareSessions } from '../testing/models/wrap-sessions.js';
import { startPeer } from './peers/peer.js';
import { HARDWARE, measureSeconds, countWords } from './utils/timing.js';

/** The shipped models find about this many, and the peer's untrained heads keep as many. */
const MENTIONS_PER_WORD = 0.27;
/** The documents in flight without the batch scorer, which fill the encoder's batches. */
const UNBATCHED_CONCURRENCY = 32;

const {
  values: flags,
  positionals: [command, ...modelNames],
} = parseArgs({
  allowPositionals: true,
  options: {
    corpus: { type: 'string', multiple: true, default: [] },
    words: { type: 'string', default: '200000' },
    'batch-tokens': { type: 'string', multiple: true, default: ['4096', '65536'] },
    'use-worker': { type: 'boolean', default: false },
    emulate: { type: 'boolean', default: false },
    python: { type: 'string', default: 'python3' },
    encoder: { type: 'string', default: 'FacebookAI/xlm-roberta-base' },
  },
});

const corpora = await Promise.all(flags.corpus.map((path) => readCorpus(path)));
const listSentences = ({ words, sentences }: Document) =>
  sentences.map(({ start, end }) => words.slice(start, end).map(({ text }) => text));
const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(' | ')} |`);
const formatRate = (documents: Document[], time: number) => Math.round(countWords(documents) / time);

/** Repeats or cuts `documents` to about `wordCount` words. */
function takeWords(documents: readonly Document[], wordCount: number): Document[] {
  const taken: Document[] = [];
  for (let count = 0; count < wordCount; count += taken[taken.length - 1].words.length)
    taken.push(documents[taken.length % documents.length]);
  return taken;
}

/** The corpora as they are, joined into one document, and as one document for each sentence. */
function createInputs(wordCount: number): Record<'documents' | 'book' | 'sentences', Document[]> {
  const documents = takeWords(corpora.flat(), wordCount);
  const sentences = documents.flatMap(listSentences);
  return {
    documents,
    book: [documentFromWords('book', sentences)],
    sentences: sentences.map((words, index) => documentFromWords(String(index), [words])),
  };
}

async function loadOnCuda(name: string, options: LoadOptions = {}) {
  const members = await loadModels(name.split(',').flatMap(modelSources), { ...options, device: 'cuda' });
  return { members, scorer: average(members) };
}

function removeBatchScorer(scorer: Scorer): Scorer {
  return { decoding: scorer.decoding, concurrency: UNBATCHED_CONCURRENCY, open: (...args) => scorer.open(...args) };
}

/** Decodes `documents`, with as many in flight as `scorer` allows. */
async function decodeAll(scorer: Scorer, documents: readonly Document[]): Promise<Cluster[][]> {
  const { concurrency = 1, concurrentWords = Infinity } = scorer;
  const inFlightCount = Math.min(concurrency, Math.ceil((concurrentWords * documents.length) / countWords(documents)));
  return pMap(documents, (document) => decode(scorer, document), { concurrency: inFlightCount });
}

function listClusterKeys(clusters: readonly Cluster[], documentIndex: number): string[] {
  return clusters.map(({ mentions }) => `${documentIndex}:${mentions.map(getSpanKey).join()}`);
}

async function countRuns(): Promise<void> {
  const runs = await recordRuns();
  printRow('model', 'input', 'words', 'runs before', 'runs after', 'MB before', 'MB after', 'equal clusters');
  for (const name of modelNames) {
    const { scorer } = await loadOnCuda(name, { int8: false });
    for (const [inputName, documents] of Object.entries(createInputs(Number(flags.words)))) {
      const scale = 10_000 / countWords(documents);
      const [runCounts, megabytes, ...results]: string[][] = [[], []];
      for (const each of [removeBatchScorer(scorer), scorer]) {
        runs.length = 0;
        results.push((await decodeAll(each, documents)).flatMap(listClusterKeys));
        runCounts.push((scale * runs.length).toFixed(1));
        megabytes.push(((scale * runs.reduce((total, { byteCount }) => total + byteCount, 0)) / 1e6).toFixed(1));
      }
      const expected = new Set(results[0]);
      const agreement = `${results[1].filter((key) => expected.has(key)).length} of ${expected.size}`;
      printRow(name, inputName, countWords(documents), ...runCounts, ...megabytes, agreement);
    }
  }
}

async function measureSpeed(): Promise<void> {
  const runs = await recordRuns();
  await shareSessions();
  const wordCount = Number(flags.words);
  const { documents } = createInputs(wordCount);
  const { book, sentences } = createInputs(wordCount / 4);
  for (const name of modelNames) {
    /** Prints the faster of two passes. */
    const printPass = async (label: string, batchTokens: string, inputs: Document[], run: () => Promise<unknown>) => {
      const passes = [];
      for (let pass = 0; pass < 2; pass++) passes.push({ time: await measureSeconds(run), records: runs.splice(0) });
      const [{ time, records }] = passes.sort((a, b) => a.time - b.time);
      const [mentions, antecedents] = ['ids', 'anaphorIndices'].map((input) =>
        records.reduce((total, run) => total + (run.inputNames.includes(input) ? run.seconds : 0), 0),
      );
      const shares = [mentions, antecedents, time - mentions - antecedents].map((part) =>
        Math.round((100 * part) / time),
      );
      printRow(name, label, batchTokens, formatRate(inputs, time), records.length, ...shares);
    };

    const { members, scorer } = await loadOnCuda(name, { useWorker: flags['use-worker'] });
    await decodeAll(scorer, documents);
    runs.length = 0;
    printRow('model', 'input', 'batchTokens', 'words/s', 'runs', 'mention graph %', 'antecedent graph %', 'host %');
    await printPass('documents', 'default', documents, () => decodeAll(scorer, documents));
    await printPass('book', 'default', book, () => decodeAll(scorer, book));
    await printPass('sentences', 'default', sentences, () => decodeAll(scorer, sentences));
    const rawDocuments = takeWords(documents, wordCount / 4);
    await printPass('raw text, Resolver', 'default', rawDocuments, async () => {
      const texts = rawDocuments.map(({ text }) => text);
      for await (const result of new Resolver({ model: scorer }).resolveAll(texts)) void result;
    });
    if (flags['use-worker']) continue;
    for (const batchTokens of flags['batch-tokens']) {
      const options = { batchTokens: Number(batchTokens) };
      const resized = average(
        members.map(({ manifest, weights, encoder }) => new SpanModel(manifest, weights, encoder, options)),
      );
      await printPass('documents', batchTokens, documents, () => decodeAll(resized, documents));
    }
  }
}

async function measurePeer(): Promise<void> {
  const peer = startPeer(flags.python, 'paper_model_batched.py', flags.encoder, flags.emulate ? 'cpu' : 'cuda');
  const { documents } = createInputs(Number(flags.words));
  const countKeptSpans = ({ words }: Document) => Math.ceil(MENTIONS_PER_WORD * words.length);
  await peer.measureSeconds(documents, countKeptSpans);
  printRow('model', 'input', 'words/s');
  for (const tokenized of [false, true]) {
    const rate = formatRate(documents, await peer.measureSeconds(documents, countKeptSpans, { tokenized }));
    printRow("the paper's model in PyTorch", tokenized ? 'from token ids' : 'from words', rate);
  }
  peer.stop();
}

async function comparePrecisions(): Promise<void> {
  printRow('model', 'dtype', ...flags.corpus);
  for (const name of modelNames) {
    const fallbacks: Record<string, number> = {};
    const onCpu = (operator: string) => (fallbacks[operator] = (fallbacks[operator] ?? 0) + 1);
    for (const options of [{ int8: true, onCpu }, { int8: false }]) {
      const { members, scorer } = await loadOnCuda(name, options);
      const scores = [];
      for (const corpus of corpora) scores.push((100 * (await evaluate(scorer, corpus)).conll.f1).toFixed(2));
      printRow(name, members[0].precision, ...scores);
      for (const member of members) await member.release();
      if (options.onCpu) printRow(name, 'nodes on the CPU', JSON.stringify(fallbacks));
    }
  }
}

const commands = { count: countRuns, speed: measureSpeed, peer: measurePeer, precision: comparePrecisions };
if (!Object.hasOwn(commands, command) || corpora.length === 0)
  throw new Error(`Expected one of ${Object.keys(commands).join(', ')}, and at least one --corpus`);
if (flags.emulate) await emulateCuda();
console.log(HARDWARE);
await commands[command as keyof typeof commands]();
