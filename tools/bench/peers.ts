/**
 * Times models, from raw text to clusters, against their peers on the same documents and threads.
 *
 *     npm run build && npx tsx tools/bench/peers.ts PYTHON [--case NAME]... [--rounds 2] [--limit N] [--fcoref biu-nlp/f-coref] [MODEL...]
 *
 * A MODEL is a shipped name or a directory; by default `small` and `accurate`. The peer of `accurate`, `base` and `large`
 * is the paper's model, once for each member, and that of any other is F-coref. The cases are in peer-cases.ts; by
 * default all run. `--limit` keeps the first N documents of each.
 * PYTHON needs torch, transformers and fastcoref. COREF_DATA names the data directory.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { getSpanBudget } from '@coref/core/internal';
import type { Document } from '@coref/core';
import { modelSources } from '@coref/models';
import { Resolver } from '@coref/resolver';
import { benchmarkCases } from './peers/peer-cases.js';
import type { Mode, PeerName } from './peers/peer-cases.js';
import { startPeer, THREADS } from './peers/peer.js';
import { COREF_COMMAND, HARDWARE, TEMP_DIRECTORY, measureSeconds, timeProcess, countWords } from './utils/timing.js';

/** The shipped models detect slightly more mentions per word than this. */
const MENTIONS_PER_WORD = 0.27;
const MODES: Mode[] = ['library', 'sequential', 'command'];

const {
  values: flags,
  positionals: [python, ...namedModels],
} = parseArgs({
  allowPositionals: true,
  options: {
    case: { type: 'string', multiple: true, default: Object.keys(benchmarkCases) },
    rounds: { type: 'string', default: '2' },
    limit: { type: 'string', default: 'Infinity' },
    fcoref: { type: 'string', multiple: true, default: [] },
  },
});
if (!python || !process.env.COREF_DATA)
  throw new Error('usage: COREF_DATA=DIRECTORY npx tsx tools/bench/peers.ts PYTHON [MODEL...]');
for (const name of flags.case.filter((each) => !Object.hasOwn(benchmarkCases, each)))
  throw new Error(`--case: unknown case "${name}"; expected one of ${Object.keys(benchmarkCases).join(', ')}`);

const getPeerName = (model: string): PeerName => (/^(accurate|base|large)\b/.test(model) ? 'paper' : 'fcoref');
const countKeptSpans = ({ words }: Document) => getSpanBudget(words.length, MENTIONS_PER_WORD);

async function timeModel(model: string, resolver: Resolver, mode: Mode, documents: Document[]): Promise<number> {
  const inputs = documents.map(({ id, text }) => ({ id, text }));
  if (mode === 'command') {
    const file = join(TEMP_DIRECTORY, 'input.jsonl');
    writeFileSync(file, inputs.map((input) => `${JSON.stringify(input)}\n`).join(''));
    return timeProcess([...COREF_COMMAND, 'resolve', file, '--model', model, '--device', 'cpu'], 1).seconds;
  }
  return measureSeconds(async () => {
    // An iterator is read one input at a time.
    for await (const result of resolver.resolveAll(mode === 'library' ? inputs : inputs.values())) void result;
  });
}

/** Prints a row for each of `models`, with the fastest round of it and of the peer. */
async function runCase(
  name: string,
  peer: ReturnType<typeof startPeer>,
  models: string[],
  threads: number,
): Promise<void> {
  const benchmarkCase = benchmarkCases[name];
  const { readDocuments, lang, batched } = benchmarkCase;
  const peerName = getPeerName(models[0]);
  const documents = (await readDocuments(peerName)).slice(0, Number(flags.limit));
  // Models on XLM-R take one document at a time, so `sequential` would repeat `library`.
  const modes = benchmarkCase.modes.filter(
    (mode, index) => mode !== 'sequential' || index === 0 || peerName === 'fcoref',
  );
  const timePeer = (input: Document[]) => peer.measureSeconds(input, countKeptSpans, { threads, lang, batched });
  const runs = models.map((model) => ({
    model,
    resolver: new Resolver({ model, device: 'cpu', threads }),
    bestSeconds: new Map<Mode, number>(),
  }));

  await timePeer(documents.slice(0, 1));
  for (const { model, resolver } of runs) await timeModel(model, resolver, 'library', documents.slice(0, 1));
  let peerSeconds = Infinity;
  for (let round = 0; round < (batched ? 1 : Number(flags.rounds)); round++) {
    peerSeconds = Math.min(peerSeconds, await timePeer(documents));
    for (const { model, resolver, bestSeconds } of runs)
      for (const mode of modes)
        bestSeconds.set(
          mode,
          Math.min(bestSeconds.get(mode) ?? Infinity, await timeModel(model, resolver, mode, documents)),
        );
  }

  const wordCount = countWords(documents);
  for (const { model, resolver, bestSeconds } of runs) {
    resolver.close();
    const baseline = peerSeconds * (peerName === 'paper' ? modelSources(model).length : 1);
    const cells = MODES.map((mode) => bestSeconds.get(mode)).flatMap((time) =>
      time === undefined ? ['', ''] : [Math.round(wordCount / time), (baseline / time).toFixed(2)],
    );
    const row = [model, name, documents.length, wordCount, threads, Math.round(wordCount / baseline), ...cells];
    console.log(`| ${row.join(' | ')} |`);
  }
}

const columns = ['model', 'case', 'texts', 'words', 'threads', 'peer', ...MODES.flatMap((mode) => [mode, 'ratio'])];
console.log(`${HARDWARE}; words per second\n| ${columns.join(' | ')} |\n|${'---|'.repeat(columns.length)}`);
const allModels = namedModels.length > 0 ? namedModels : ['small', 'accurate'];
for (const peerName of new Set(allModels.map(getPeerName))) {
  const models = allModels.filter((model) => getPeerName(model) === peerName);
  const peer =
    peerName === 'paper' ? startPeer(python, 'paper_model.py') : startPeer(python, 'fcoref.py', ...flags.fcoref);
  for (const name of flags.case) {
    const { batched, singleThreaded } = benchmarkCases[name];
    if (batched && peerName === 'paper') continue;
    for (const threads of singleThreaded ? [1, THREADS] : [THREADS]) await runCase(name, peer, models, threads);
  }
  peer.stop();
}
