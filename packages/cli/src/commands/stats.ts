import { countCorpus, type CorpusCounts } from '@coref/conll-io';
import type { Command } from 'commander';
import { addCorpusOptions, FailureLog, type CorpusFlags } from '../io/input.js';
import { printText } from '../io/output.js';
import { formatTable } from '../io/score-table.js';

async function runStats(files: string[], { json, ...flags }: CorpusFlags & { json?: boolean }): Promise<void> {
  const failures = new FailureLog();
  const total = await countCorpus([]);
  const names = Object.keys(total) as (keyof CorpusCounts)[];
  const rows = [['', ...names]];
  const createRow = (label: string, counts: CorpusCounts) => [
    label,
    ...names.map((name) => counts[name].toLocaleString('en')),
  ];
  for (const file of files) {
    const counts = await countCorpus(failures.readDocuments(file, flags));
    for (const name of names) total[name] += counts[name];
    rows.push(createRow(file, counts));
  }
  if (files.length > 1) rows.push(createRow('total', total));
  await printText([json ? `${JSON.stringify(total)}\n` : formatTable(rows)]);
  failures.throwIfAny();
}

export function addStatsCommand(program: Command): void {
  addCorpusOptions(program.command('stats'))
    .description('count documents, words, mentions, clusters, singletons and implicit mentions')
    .argument('<file...>', 'corpus files or directories, or - for standard input')
    .option('--json', 'print the totals as JSON')
    .action(runStats);
}
