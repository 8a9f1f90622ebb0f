import { InputError } from '@coref/core';
import { average, type Ensemble } from '@coref/ensemble';
import { getCalibration, modelSources } from '@coref/models';
import type { LoadOptions, SpanModel } from '@coref/span-model';
import type { Fetched } from '@coref/span-model/internal';
import { z } from 'zod';
import { parseArgument } from '../input/parse-argument.js';
import { listModelNames, listModels, modelOptionsSchema, type ModelOptions } from './model-options.js';

export type DownloadOptions = Omit<ModelOptions, 'model'> &
  Pick<LoadOptions, 'verify'> & { model?: string | readonly string[] };

const downloadOptionsSchema = modelOptionsSchema.extend({ verify: z.boolean().optional() });

/** Loads the models of `options.model` that are given by name, with a shipped ensemble expanded into its members. */
export async function loadNamedModels(options: ModelOptions & Pick<LoadOptions, 'onCpu'>): Promise<SpanModel[]> {
  const sources = listModels(options).flatMap((model) => (typeof model === 'string' ? modelSources(model) : []));
  if (sources.length === 0) return [];
  const { loadModels } = await import('@coref/span-model');
  const { getDefaultGraphCache } = await import('@coref/span-model/internal');
  const { graphCache = getDefaultGraphCache() } = options;
  const models = await loadModels(sources, { ...options, graphCache });
  for (const model of models) await model.precompileGraphs();
  return models;
}

/**
 * Loads a model in the calling process.
 * @returns The model, or the mean ensemble of several. A single shipped name has its `calibration`.
 * @throws InputError if an option is invalid, and ModelError or DeviceError if a model does not load.
 */
export async function loadScorer(options: ModelOptions = {}): Promise<Ensemble> {
  parseArgument(modelOptionsSchema, options, 'options');
  const loadedModels = listModels(options).filter((model) => typeof model !== 'string');
  const scorer = average([...(await loadNamedModels(options)), ...loadedModels]);
  const names = listModelNames(options);
  const calibration = names?.length === 1 ? getCalibration(names[0]) : undefined;
  return calibration ? Object.assign(scorer, { calibration }) : scorer;
}

/**
 * Downloads the files that the models need, so that they load offline. A corrupt cached file is downloaded again.
 * @returns The directories and file hashes of each model.
 * @throws InputError if an option is invalid, and ModelError if a file cannot be downloaded.
 */
export async function download(options: DownloadOptions = {}): Promise<Fetched[]> {
  parseArgument(downloadOptionsSchema, options, 'options');
  const { fetchModel } = await import('@coref/span-model/internal');
  const fetched: Fetched[] = [];
  for (const model of listModels(options)) {
    if (typeof model !== 'string') throw new InputError('model: expected a name, received a loaded model');
    for (const source of modelSources(model)) fetched.push(await fetchModel(source, options));
  }
  return fetched;
}
