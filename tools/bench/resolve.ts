/**
 * Times a model on raw text: from process start, at several lengths, and over many documents.
 *
 *     npm run build && npx tsx tools/bench/resolve.ts CORPUS [--model M] [--bare] [--documents N] [WORDS...]
 *
 * The text is the corpus's documents, concatenated; `--bare` removes its punctuation and line breaks.
 * Memory is read from /proc, so it needs Linux.
 */
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { readCorpus } from '@coref/conll-io';
import { defaultModel } from '@coref/models';
import { download, Resolver } from '@coref/resolver';
import { COREF_COMMAND, HARDWARE, TEMP_DIRECTORY, measureSeconds, timeProcess } from './utils/timing.js';

const {
  values: { model, bare, documents },
  positionals: [corpus, ...sizes],
} = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: defaultModel },
    bare: { type: 'boolean' },
    documents: { type: 'string', default: '0' },
  },
});
const corpusText = (await readCorpus(corpus)).map(({ text }) => text).join('\n\n');
const tokens = (bare ? corpusText.replace(/[^\p{L}\p{N}]+/gu, ' ') : corpusText).split(/(?<=\S\s+)(?=\S)/);
const createText = (words: number, start = 0) =>
  Array.from({ length: words }, (_, i) => tokens[(start + i) % tokens.length]).join('');
const readMemoryMegabytes = ({ pid }: Resolver, field: 'VmHWM' | 'VmRSS') =>
  Math.round(Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1000);

const file = join(TEMP_DIRECTORY, 'input.txt');
writeFileSync(file, createText(20));
await download({ model });
const [commandSeconds, nodeSeconds] = [
  [...COREF_COMMAND, 'resolve', file, '--model', model],
  [process.execPath, '-e', ''],
].map((command) => timeProcess(command, 5).seconds.toFixed(2));
console.log(
  `${HARDWARE}\nFrom process start: one sentence ${commandSeconds} s, an empty Node program ${nodeSeconds} s`,
);

const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
const firstRuns = Array.from({ length: 5 }, () => {
  const emptyCache = `HF_ASSETS_CACHE=${mkdtempSync(join(TEMP_DIRECTORY, 'cache-'))}`;
  return timeProcess(
    ['env', emptyCache, COREF_COMMAND[0], '--import', reportPeak, COREF_COMMAND[1], 'resolve', file, '--model', model],
    1,
  );
});
const firstRun = firstRuns.sort((a, b) => a.seconds - b.seconds)[2];
const peakMegabytes = Math.round(Number(firstRun.output.trim().split('\n').at(-1)) / 1000);
console.log(`With no cached graph or tokenizer: ${firstRun.seconds.toFixed(2)} s, ${peakMegabytes} MB`);

console.log("| words | seconds | words per second | worker's peak, MB | longest stall, ms |\n|---|---|---|---|---|");
for (const words of sizes.map(Number)) {
  const text = createText(words);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const resolver = new Resolver({ model });
  await resolver.resolve('The model warms up, and then it is timed.');
  const time = await measureSeconds(() => resolver.resolve(text));
  delay.disable();
  const cells = [
    time.toFixed(2),
    Math.round(words / time),
    readMemoryMegabytes(resolver, 'VmHWM'),
    Math.round(delay.max / 1e6),
  ];
  console.log(`| ${words} | ${cells.join(' | ')} |`);
  resolver.close();
}

const resolver = new Resolver({ model });
for (let documentCount = 1; documentCount <= Number(documents); documentCount++) {
  await resolver.resolve(createText(4 + (documentCount % 9), 7 * documentCount));
  if (documentCount % 1000 === 0)
    console.log(`After ${documentCount} documents: ${readMemoryMegabytes(resolver, 'VmRSS')} MB`);
}
resolver.close();
