/**
 * Compares `coref serve` under concurrent short requests with a `Resolver` under the same overlapping calls.
 *
 *     npm run build && npx tsx tools/bench/serve.ts CORPUS [--model M] [--requests 200] [--words 30] [--rounds 5]
 *
 * Each request is consecutive words of the corpus, on a new connection. The two sides alternate, after one warm-up
 * round each. It exits with 1 if a request fails or its clusters differ from the library's.
 */
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { readCorpus } from '@coref/conll-io';
import { defaultModel } from '@coref/models';
import { Resolver, type Resolution } from '@coref/resolver';
import { spawnServer } from '../testing/cli/spawn-server.js';
import { HARDWARE } from './utils/timing.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string', default: defaultModel },
    requests: { type: 'string', default: '200' },
    words: { type: 'string', default: '30' },
    rounds: { type: 'string', default: '5' },
  },
});
const [requestCount, wordCount, roundCount] = [values.requests, values.words, values.rounds].map(Number);
const words = (await readCorpus(positionals[0])).flatMap(({ text }) => text.split(/\s+/));
const texts = Array.from({ length: requestCount }, (_, index) =>
  Array.from({ length: wordCount }, (_, offset) => words[(index * wordCount + offset) % words.length]).join(' '),
);

async function postText(url: string, text: string): Promise<Resolution | undefined> {
  const options = { method: 'POST', headers: { 'Content-Type': 'application/json' }, agent: false };
  const outgoing = request(`${url}/resolve`, options).end(JSON.stringify({ text }));
  const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
  const body = await json(response);
  return response.statusCode === 200 ? (body as Resolution) : undefined;
}

async function measureRound(resolveText: (text: string) => Promise<Resolution | undefined>) {
  const start = performance.now();
  const results = await Promise.all(texts.map(resolveText));
  return { results, rate: (1000 * requestCount) / (performance.now() - start) };
}

/** Omits the confidences, which can depend on the batch on a GPU. */
function serializeClusters({ text, clusters }: Resolution): string {
  return JSON.stringify([text, clusters.map(({ mentions }) => mentions.map(({ start, end }) => [start, end]))]);
}

function computeMedian(numbers: number[]): number {
  return numbers.sort((a, b) => a - b)[numbers.length >> 1];
}

const resolver = new Resolver({ model: values.model });
const { url, child } = await spawnServer(['--model', values.model]);
const [libraryRates, serverRates]: number[][] = [[], []];
let [lostCount, differentCount] = [0, 0];
try {
  for (let round = 0; round <= roundCount; round++) {
    const library = await measureRound((text) => resolver.resolve(text));
    const server = await measureRound((text) => postText(url, text).catch(() => undefined));
    server.results.forEach((result, index) => {
      if (!result) lostCount++;
      else if (serializeClusters(result) !== serializeClusters(library.results[index] as Resolution)) differentCount++;
    });
    if (round === 0) continue;
    libraryRates.push(library.rate);
    serverRates.push(server.rate);
  }
} finally {
  resolver.close();
  child.kill();
}

const [libraryRate, serverRate] = [libraryRates, serverRates].map(computeMedian);
console.log(`${HARDWARE}
${values.model}: ${requestCount} concurrent requests of ${wordCount} words, median of ${roundCount} rounds
library  ${libraryRate.toFixed(1)} documents a second
server   ${serverRate.toFixed(1)} documents a second, ${((100 * serverRate) / libraryRate).toFixed(0)}% of the library
${lostCount} lost and ${differentCount} different, of ${requestCount * (roundCount + 1)}`);
if (lostCount + differentCount > 0) process.exitCode = 1;
