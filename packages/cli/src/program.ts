import { CorefError } from '@coref/core';
import { terminalSafe } from '@coref/view';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addBundleCommand } from './commands/bundle.js';
import { addConvertCommand } from './commands/convert.js';
import { addDoctorCommand } from './commands/doctor.js';
import { addDownloadCommand } from './commands/download.js';
import { addEvaluateCommand } from './commands/evaluate.js';
import { addExportCommand } from './commands/export.js';
import { addResolveCommand } from './commands/resolve.js';
import { addScoreCommand } from './commands/score.js';
import { addServeCommand } from './commands/serve.js';
import { addStatsCommand } from './commands/stats.js';
import { addTrainCommand } from './commands/train.js';
import { addWikiCommand } from './commands/wiki.js';

const commands = [
  addResolveCommand,
  addServeCommand,
  addEvaluateCommand,
  addScoreCommand,
  addStatsCommand,
  addConvertCommand,
  addWikiCommand,
  addTrainCommand,
  addBundleCommand,
  addExportCommand,
  addDownloadCommand,
  addDoctorCommand,
];

/**
 * Runs the `coref` command in this process.
 * @param args The arguments after the program's name.
 * @returns The exit status: 0 for success, 1 for invalid input or a failure, and 2 for a usage error.
 */
export async function run(args: readonly string[]): Promise<number> {
  const program = new Command('coref')
    .description('Multilingual coreference resolution')
    .version(manifest.version)
    .exitOverride();
  for (const addCommand of commands) addCommand(program);
  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof CorefError || (error instanceof Error && 'syscall' in error))) throw error;
    if ('code' in error && error.code === 'EPIPE') return 0;
    process.stderr.write(`coref: ${terminalSafe(error.message)}\n`);
    return 1;
  }
}
