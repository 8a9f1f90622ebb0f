// Process wall time for reading CorefUD with its coreference: `coref stats` against Udapi. Build first.
import { fileURLToPath } from 'node:url';
import { COREF_COMMAND, printComparison, timeProcess, decompressFile } from './utils/timing.js';

const [python, ...paths] = process.argv.slice(2);
if (paths.length === 0) throw new Error('usage: npx tsx tools/bench/read.ts PYTHON_WITH_UDAPI FILE.conllu...');
const files = paths.map(decompressFile);

const [udapi, coref] = [
  [python, fileURLToPath(new URL('peers/read-udapi.py', import.meta.url)), ...files],
  [...COREF_COMMAND, 'stats', '--json', ...files],
].map((command) => {
  const { seconds, output } = timeProcess(command, 5);
  const { words, mentions }: { words: number; mentions: number } = JSON.parse(output);
  return { seconds, summary: `${words} words, ${mentions} mentions` };
});
printComparison('Udapi', udapi, coref);
