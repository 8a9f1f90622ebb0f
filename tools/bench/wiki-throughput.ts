// XML throughput of `coref wiki` and WikiExtractor, each pinned to one core by Linux's taskset and writing JSON with links.
// Usage, after a build: npx tsx tools/bench/wiki-throughput.ts SAMPLE.xml WIKIEXTRACTOR [MEGABYTES]
import { availableParallelism, cpus } from 'node:os';
import { COREF_COMMAND } from './utils/timing.js';
import { createRepeatedDump, timeWithoutOutput } from './utils/wiki-dump.js';

const [sample, wikiExtractor, size = '150'] = process.argv.slice(2);
if (!wikiExtractor) throw new Error('usage: wiki-throughput.ts SAMPLE.xml WIKIEXTRACTOR [MEGABYTES]');

const { path, megabytes } = createRepeatedDump(sample, Number(size));
const singleCorePrefix = ['taskset', '--cpu-list', '0'];
const coref = [...COREF_COMMAND, 'wiki', path, '--min-links', '0', '--format'];
const peer = [wikiExtractor, path, ...'--links --no-templates --json --processes 1 --quiet --output -'.split(' ')];
const measureThroughput = (command: string[]): number => megabytes / timeWithoutOutput(command).seconds;

const peerThroughput = measureThroughput([...singleCorePrefix, ...peer]);
const ownThroughput = measureThroughput([...singleCorePrefix, ...coref, 'json']);
console.log(`${megabytes.toFixed(0)} MB of XML; ${cpus()[0].model}; Node ${process.versions.node}`);
console.log(`WikiExtractor, 1 core: ${peerThroughput.toFixed(1)} MB/s`);
console.log(
  `coref wiki, 1 core: ${ownThroughput.toFixed(1)} MB/s, ${(ownThroughput / peerThroughput).toFixed(2)} times as fast`,
);
console.log(
  `coref wiki, 1 core, split into words (e2e): ${measureThroughput([...singleCorePrefix, ...coref, 'e2e']).toFixed(1)} MB/s`,
);
console.log(`coref wiki, ${availableParallelism()} cores: ${measureThroughput([...coref, 'json']).toFixed(1)} MB/s`);
