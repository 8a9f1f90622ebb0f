// Peak memory of `coref wiki` on a dump and on one ten times as large, and of a table of eleven million redirects.
// Usage, after a build: npx tsx tools/bench/wiki-memory.ts SAMPLE.xml [MEGABYTES]
import { followRedirects, RedirectTableBuilder } from '../../packages/wiki-distant/src/corpus/redirects.js';
import { COREF_COMMAND } from './utils/timing.js';
import { createRepeatedDump, timeWithoutOutput } from './utils/wiki-dump.js';

const REDIRECT_COUNT = 11_000_000;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const [sample, size = '80'] = process.argv.slice(2);
if (!sample) throw new Error('usage: wiki-memory.ts SAMPLE.xml [MEGABYTES]');

const formatMegabytes = (kibibytes: number): string => `${((kibibytes * 1024) / 1e6).toFixed(0)} MB`;

for (const factor of [1, 10]) {
  const { path, megabytes } = createRepeatedDump(sample, factor * Number(size));
  const { errors } = timeWithoutOutput([
    process.execPath,
    '--import',
    REPORT_PEAK,
    COREF_COMMAND[1],
    'wiki',
    path,
    '--format',
    'json',
  ]);
  const peak = Math.max(...[...errors.matchAll(/peak (\d+)/g)].map((match) => Number(match[1])));
  console.log(`${megabytes.toFixed(0)} MB of XML: peak ${formatMegabytes(peak)}`);
}

const builder = new RedirectTableBuilder();
const getTargetTitle = (i: number): string => `The title of article ${i}`;
for (let i = 0; i < REDIRECT_COUNT; i++) builder.addRedirect(`Another name for ${i}`, getTargetTitle(i));
for (let i = 0; i < REDIRECT_COUNT; i += 101) {
  if (followRedirects(builder.table, `Another name for ${i}`) !== getTargetTitle(i))
    throw new Error(`redirect ${i} does not resolve to its target`);
}
console.log(`${REDIRECT_COUNT} redirects: peak ${formatMegabytes(process.resourceUsage().maxRSS)}`);
