import { join } from 'node:path';
import type { EpochResult, ExperimentOptions } from '@coref/train';
import { renderResults, resultsTable, terminalSafe } from '@coref/view';
import type { Command } from 'commander';
import { createDeviceOption, createDownloadReporter, createThreadsOption } from '../options/model-options.js';
import type { DeviceFlags } from '../options/model-options.js';
import { printText } from '../io/output.js';
import { createProgressBar } from '../io/progress.js';
import { formatTable } from '../io/score-table.js';

export function addTrainCommand(program: Command): void {
  program
    .command('train')
    .description('train a model, or the stages of an experiment; the same command resumes an interrupted run')
    .argument('<recipe>', 'a JSON recipe')
    .requiredOption('--out <directory>', 'the output directory for the best model and the checkpoint')
    .option('--cache <directory>', "cache the frozen layers' output here, so that other runs can reuse it")
    .addOption(createDeviceOption())
    .addOption(createThreadsOption())
    .action(runTrain);
}

async function runTrain(file: string, flags: DeviceFlags & { out: string; cache?: string }): Promise<void> {
  const { readRecipe, runExperiment, train } = await import('@coref/train');
  const recipe = await readRecipe(file);
  const bar = createProgressBar('Training');
  const logLine = (line: string) => {
    bar.stopProgress();
    process.stderr.write(`${terminalSafe(line)}\n`);
  };
  const options: ExperimentOptions = {
    ...flags,
    onDownload: createDownloadReporter(),
    onStart: (activity, name) => logLine(`${activity === 'training' ? 'Stage' : 'Scoring'} ${name}`),
    onStep: ({ done, total, epoch, loss }) =>
      bar.updateProgress(done, total, `| epoch ${epoch}, loss ${(loss.detection + loss.cluster).toFixed(3)}`),
    onEpoch: (result) => logLine(describeEpoch(result)),
    onWarning: (message) => logLine(`Warning: ${message}`),
  };
  try {
    if ('stages' in recipe) {
      const results = await runExperiment(recipe, options);
      await printText([renderResults(results)], join(flags.out, 'report.html'));
      await printText([formatTable(resultsTable(results))]);
    } else {
      const { epochs, bestEpoch } = await train(recipe, options);
      const best = epochs.find(({ epoch }) => epoch === bestEpoch) as EpochResult;
      await printText([terminalSafe(`Saved in ${flags.out}. ${describeEpoch(best)}\n`)]);
    }
  } finally {
    bar.stopProgress();
  }
}

function describeEpoch({ epoch, dev }: EpochResult): string {
  const scores = Object.entries(dev).map(([corpus, f1]) => `${corpus} ${(100 * f1).toFixed(1)}`);
  return `Epoch ${epoch}${scores.length > 0 ? `, dev CoNLL F1: ${scores.join(', ')}` : ''}`;
}
