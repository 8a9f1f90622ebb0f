/**
 * Each operator's share of a model's time from words to clusters, by ONNX Runtime's profiler.
 *
 *     npx tsx tools/bench/operators.ts CORPUS [--threads N] MODEL...
 *
 * A small bundle runs one single-threaded session for each core, so it needs `--threads 1`, the default.
 */
import { parseArgs } from 'node:util';
import { readCorpus } from '@coref/conll-io';
import { average } from '@coref/ensemble';
import { predict } from '@coref/metrics';
import { modelSources } from '@coref/models';
import { loadModels } from '@coref/span-model';
import { getDefaultGraphCache } from '@coref/span-model/internal';
import type { LoadOptions } from '@coref/span-model';
import { measureSeconds, countWords } from './utils/timing.js';

const {
  values,
  positionals: [corpus, ...names],
} = parseArgs({ allowPositionals: true, options: { threads: { type: 'string', default: '1' } } });
const threads = Number(values.threads);
const [first, ...documents] = (await readCorpus(corpus)).slice(0, 7);
const [sentence] = first.sentences.filter(({ end }) => end > 20);
const warmUp = { ...first, words: first.words.slice(0, sentence.end), sentences: [{ start: 0, end: sentence.end }] };

async function timePrediction(name: string, onCpu?: LoadOptions['onCpu']): Promise<number> {
  const members = await loadModels(modelSources(name), {
    device: 'cpu',
    threads,
    graphCache: getDefaultGraphCache(),
    onCpu,
  });
  await predict(average(members), [warmUp], { decoding: { antecedents: 1 } });
  const time = await measureSeconds(() => predict(average(members), documents));
  for (const member of members) await member.release();
  return time;
}

for (const name of names) {
  const totals = new Map<string, number>();
  const onCpu = (operator: string, times: number[]) => {
    const kind = /MatMul|Gemm/.test(operator) ? 'matrix products' : operator;
    // The first run of each node is the warm-up's.
    totals.set(
      kind,
      times.slice(1).reduce((a, b) => a + b, totals.get(kind) ?? 0),
    );
  };
  await timePrediction(name, onCpu);
  // The profiler's overhead would count as time outside the operators.
  const totalSeconds = await timePrediction(name);

  const shares = [...totals].sort(([, a], [, b]) => b - a).slice(0, 7);
  const listed = shares.map(([kind, time]) => `${kind} ${Math.round((100 * time) / totalSeconds)}%`);
  const hostShare = 1 - [...totals.values()].reduce((a, b) => a + b) / totalSeconds;
  console.log(
    `${name}, ${Math.round(countWords(documents) / totalSeconds)} words per second: ${listed.join(', ')}; outside operators ${Math.round(100 * hostShare)}%`,
  );
}
