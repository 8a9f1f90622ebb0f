import type { Scorer } from '@coref/core';
import { defaultModel } from '@coref/models';
import type { LoadOptions } from '@coref/span-model';
import { z } from 'zod';

export interface ModelOptions extends Pick<
  LoadOptions,
  'device' | 'threads' | 'batchTokens' | 'int8' | 'graphCache' | 'encoder' | 'revision' | 'onDownload' | 'fetch'
> {
  /**
   * A shipped name, a directory, a hub repository, or a loaded model such as the `model` that `train` returns.
   * Several make an ensemble. The other options apply only to the models that are given by name.
   */
  model?: string | Scorer | readonly (string | Scorer)[];
}

export type DownloadProgress = Parameters<NonNullable<ModelOptions['onDownload']>>[0];

function isScorer(value: unknown): value is Scorer {
  const { decoding, open } = (value ?? {}) as Partial<Scorer>;
  return typeof decoding === 'object' && typeof open === 'function';
}

export const scorerSchema = z.custom<Scorer>(isScorer, 'expected a loaded model or another Scorer');

function isModelList(value: unknown): boolean {
  const models = [value].flat();
  return models.length > 0 && models.every((model) => (typeof model === 'string' ? model !== '' : isScorer(model)));
}

export const functionSchema = z.custom((value) => typeof value === 'function', 'expected a function');

export const modelOptionsSchema = z
  .strictObject({
    model: z.custom(isModelList, 'expected a model name, a directory, a loaded model, or a non-empty array of these'),
    device: z.enum(['auto', 'cpu', 'cuda']),
    threads: z.int().positive(),
    batchTokens: z.int().positive(),
    int8: z.boolean(),
    graphCache: z.string(),
    encoder: z.string(),
    revision: z.string(),
    onDownload: functionSchema,
    fetch: functionSchema,
  } satisfies Record<keyof ModelOptions, z.ZodType>)
  .partial();

export function listModels({ model = defaultModel }: ModelOptions): (string | Scorer)[] {
  return [model].flat();
}

/** Returns the names in `options.model`, or undefined if it has a loaded model. */
export function listModelNames(options: ModelOptions): string[] | undefined {
  const models = listModels(options);
  return models.every((model) => typeof model === 'string') ? models : undefined;
}
