import type { Command } from 'commander';
import { createModelOption, createDownloadReporter } from '../options/model-options.js';
import { printText } from '../io/output.js';

export function addDownloadCommand(program: Command): void {
  program
    .command('download')
    .description("fetch or verify and repair a model and its encoder, and print the encoder's directory")
    .addOption(createModelOption())
    .action(async ({ model }: { model?: string[] }) => {
      const { download } = await import('@coref/resolver');
      const fetched = await download({ model, verify: true, onDownload: createDownloadReporter() });
      await printText(new Set(fetched.map(({ encoderDirectory }) => `${encoderDirectory}\n`)));
    });
}
