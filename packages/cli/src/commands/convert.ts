import type { Command } from 'commander';
import { addCorpusOptions, FailureLog, type CorpusFlags } from '../io/input.js';
import { addOutputOptions, writeOutput, type OutputOptions } from '../io/output.js';

export function addConvertCommand(program: Command): void {
  addCorpusOptions(addOutputOptions(program.command('convert')))
    .description('write a corpus in another format, and warn about data that the format cannot represent')
    .argument('<file>', 'a corpus file or directory, or - for standard input')
    .option('--predicted', "take e2e-coref's predicted_clusters, not its gold clusters")
    .action(runConvert);
}

async function runConvert(file: string, flags: OutputOptions & CorpusFlags): Promise<void> {
  const failures = new FailureLog();
  await writeOutput(failures.readCorpusDocuments(file, flags), {
    ...flags,
    getStatus: () => failures.getStatus('partial'),
  });
  failures.throwIfAny();
}
