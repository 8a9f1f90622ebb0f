import type { Command } from 'commander';
import { createTextColumnOption } from '../io/input.js';
import { addOutputOptions, resolveFormat } from '../io/output.js';
import type { ResolveFlags } from '../io/resolve-files.js';
import { addModelOptions } from '../options/model-options.js';
import { createShardOption } from '../options/parsers.js';
import { addResolveOptions } from '../options/resolve-options.js';

export function addResolveCommand(program: Command): void {
  addResolveOptions(addOutputOptions(addModelOptions(program.command('resolve'))))
    .description('find the coreference clusters of documents')
    .argument('[file...]', 'text files, JSON Lines of {"id", "text"}, CSV, corpora or directories', ['-'])
    .addOption(createTextColumnOption())
    .addOption(createShardOption())
    .action(runResolve);
}

async function runResolve(files: string[], flags: ResolveFlags, command: Command): Promise<void> {
  const format = flags.rewrite && !flags.out ? (flags.format ?? 'json') : resolveFormat(flags);
  if (flags.rewrite && format !== 'json') command.error('error: --rewrite requires --format json');
  const { resolveFiles } = await import('../io/resolve-files.js');
  await resolveFiles(files, { ...flags, format });
}
