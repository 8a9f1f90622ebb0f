import { modelSources } from '@coref/models';
import type { ModelOptions } from '@coref/resolver';
import type { SpanModel } from '@coref/span-model';
import { Option, type Command } from 'commander';
import { appendValue, createIntegerParser } from './parsers.js';
import { createProgressBar } from '../io/progress.js';
import type { ProgressBar } from '../io/progress.js';

export interface DeviceFlags {
  device: 'auto' | 'cpu' | 'cuda';
  threads?: number;
}

export interface ModelFlags extends DeviceFlags {
  model?: string[];
  int8?: boolean;
}

export function createModelOption(): Option {
  const help = 'a shipped name, a directory or a hub repository; several make an ensemble';
  return new Option('--model <model>', help).argParser(appendValue);
}

export function addModelOptions(command: Command): Command {
  return command
    .addOption(createModelOption())
    .addOption(createDeviceOption())
    .addOption(createThreadsOption())
    .option('--int8', "run the encoder quantized to int8 on the CPU (default: from the model's manifest)")
    .option('--no-int8', 'run the encoder in float32');
}

/** Returns the library's options for the flags of `addModelOptions`. */
export function getModelOptions({ model, device, threads, int8 }: ModelFlags): Omit<ModelOptions, 'fetch'> {
  return { model, device, threads, int8, onDownload: createDownloadReporter() };
}

export function createDeviceOption(): Option {
  return new Option('--device <device>', 'where the model runs').choices(['auto', 'cpu', 'cuda']).default('auto');
}

export function createThreadsOption(): Option {
  return new Option('--threads <count>', 'CPU threads (default: one per core, up to 8)').argParser(
    createIntegerParser(1, 1024),
  );
}

/** Loads the model for `bundle` or `export`. Several `names`, or an ensemble name, cause a usage error. */
export async function loadSingleModel(names: readonly string[], command: Command): Promise<SpanModel> {
  const sources = names.flatMap(modelSources);
  if (sources.length > 1)
    command.error(
      `error: ${command.name()} takes one model, but ${names.join(', ')} has ${sources.length}; pass one member at a time`,
    );
  const { loadModel } = await import('@coref/span-model');
  return loadModel(sources[0], { device: 'cpu', onDownload: createDownloadReporter() });
}

/** Creates an `onDownload` callback that shows a progress bar for each file. */
export function createDownloadReporter(): (progress: { file: string; done: number; total: number }) => void {
  const bars = new Map<string, ProgressBar>();
  return ({ file, done, total }) => {
    const bar = bars.get(file) ?? createProgressBar(`Downloading ${file}`);
    bars.set(file, bar);
    bar.updateProgress(done, total, `of ${Math.ceil(total / 1e6)} MB`);
    if (done >= total) bar.stopProgress();
  };
}
