import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '@coref/core';
import { readJson } from '@coref/encoder/internal';
import { z } from 'zod';
import { experimentSchema } from './experiment-schema.js';
import type { Experiment } from './experiment-schema.js';
import { findShippedDirectories } from '../resume/shipped-models.js';
import { parseRecipe, parseStage } from './stage-schema.js';
import type { DocumentSource, Stage } from './stage-schema.js';

/**
 * Reads a recipe: one stage for `train`, or an experiment, which has `stages`, for `runExperiment`.
 * Its paths are relative to its file, and `${NAME}` in them is an environment variable.
 * @param file the path of a JSON file
 * @returns the recipe with absolute paths
 * @throws InputError if the file is unreadable or invalid, or if a variable is not set
 */
export async function readRecipe(file: string): Promise<Stage | Experiment> {
  const json = await readJson(file, z.looseObject({}), (message) => new InputError(message));
  const expandVariables = (text: string) =>
    text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
      const value = process.env[name];
      if (!value) throw new InputError(`the environment variable ${name} is not set`, { file });
      return resolve(value);
    });
  const resolvePath = (text: string) => resolve(dirname(file), expandVariables(text));

  const resolveCorpusPaths = <T extends Partial<Record<'train' | 'dev' | 'test', DocumentSource>>>(corpus: T): T =>
    mapValuesAt(corpus, ['train', 'dev', 'test'], (source) =>
      [source].flat().map((part) => (typeof part === 'string' ? resolvePath(part) : part)),
    );
  // Name precedence: stage, shipped model, directory, hub repository. An encoder is a directory or a hub repository.
  const resolveModelPaths = <T extends object>(stage: T, stageNames: string[] = []): T => {
    const isDirectory = (source: string) => /^\.|\$\{/.test(source) || existsSync(resolvePath(source));
    const resolveDirectory = (source: unknown) =>
      typeof source === 'string' && isDirectory(source) ? resolvePath(source) : source;
    const resolveModel = (source: unknown): unknown => {
      if (Array.isArray(source)) return source.map(resolveModel);
      return stageNames.includes(source as string) || findShippedDirectories(source)
        ? source
        : resolveDirectory(source);
    };
    return mapValuesAt(mapValuesAt(stage, ['encoder'], resolveDirectory), ['start', 'teacher'], resolveModel);
  };

  if (!('stages' in json)) {
    const stage = parseStage(json, file);
    return { ...resolveModelPaths(stage), corpora: stage.corpora.map(resolveCorpusPaths) };
  }
  const experiment = parseRecipe(experimentSchema, json, file);
  const names = Object.keys(experiment.stages);
  return {
    ...experiment,
    defaults: resolveModelPaths(experiment.defaults),
    corpora: mapValuesAt(experiment.corpora, Object.keys(experiment.corpora), (corpus) =>
      resolveCorpusPaths(corpus as Experiment['corpora'][string]),
    ),
    stages: mapValuesAt(experiment.stages, names, (stage) =>
      mapValuesAt(resolveModelPaths(stage as object, names), ['module'], (module) => resolvePath(module as string)),
    ),
  };
}

/** Copies `object`, and applies `transform` to its defined values of `keys`. */
function mapValuesAt<T extends object>(object: T, keys: readonly string[], transform: (value: unknown) => unknown): T {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [
      key,
      keys.includes(key) && value !== undefined ? transform(value) : value,
    ]),
  ) as T;
}
