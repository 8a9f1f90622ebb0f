import type { Command } from 'commander';
import { loadSingleModel, createModelOption } from '../options/model-options.js';

export function addExportCommand(program: Command): void {
  const option = Object.assign(createModelOption(), {
    description: 'a shipped name, a directory or a hub repository (default: base)',
  });
  program
    .command('export')
    .description('write a model, with its encoder, as standard ONNX files')
    .addOption(option)
    .requiredOption('-o, --out <directory>', 'a new or empty directory')
    .action(async ({ model = ['base'], out }: { model?: string[]; out: string }, command: Command) => {
      const loaded = await loadSingleModel(model, command);
      await (await import('@coref/span-model')).exportOnnx(loaded, out);
    });
}
