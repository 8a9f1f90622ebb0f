// Process wall time for all metrics: `coref score` against the CoNLL Perl scorer. Build first.
import type { Report } from '@coref/metrics';
import { COREF_COMMAND, printComparison, timeProcess, decompressFile } from './utils/timing.js';

if (process.argv.length !== 5) throw new Error('usage: npx tsx tools/bench/score.ts KEY RESPONSE SCORER.pl');
const [key, response, scorer] = process.argv.slice(2).map(decompressFile);

const coref = timeProcess([...COREF_COMMAND, 'score', key, response, '--json'], 5);
const perl = timeProcess(['perl', scorer, 'all', key, response, 'none'], 1);

const report: Report = JSON.parse(coref.output);
// The Perl scorer truncates its percentages.
const f1s = (['muc', 'bcub', 'ceafm', 'ceafe', 'blanc'] as const).map(
  (name) => Math.trunc(report[name].f1 * 1e4) / 100,
);
const perlF1s = [...perl.output.matchAll(/^(?:Coreference|BLANC): .*F1: ([\d.]+)/gm)].map(([, f1]) => f1);
printComparison(
  'Perl scorer',
  { ...perl, summary: `F1 ${perlF1s.join(' ')}` },
  { ...coref, summary: `F1 ${f1s.join(' ')}` },
);
