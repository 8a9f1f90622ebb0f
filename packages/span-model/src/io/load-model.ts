import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, ModelError } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { Encoder } from '@coref/encoder';
import type { EncoderOptions } from '@coref/encoder';
import { downloadSnapshot, fetchEncoder, readHubSettings, readJson } from '@coref/encoder/internal';
import type { Snapshot } from '@coref/encoder/internal';
import { readWeights } from '@coref/graph/internal';
import { getCalibration, modelSources } from '@coref/models';
import { z } from 'zod';
import { SpanModel } from '../span-model.js';
import type { InferenceOptions } from '../span-model.js';
import { FORMAT, MANIFEST_FILE, manifestSchema, WEIGHTS_FILE } from './manifest.js';
import type { Manifest } from './manifest.js';

export interface LoadOptions extends EncoderOptions, InferenceOptions {
  /**
   * A commit, branch or tag of the model's hub repository; by default `main`. The manifest pins the encoder's revision.
   */
  revision?: string;
  /** Overrides the manifest's location of the encoder, whose files must be identical. It is ignored for a bundle. */
  encoder?: string;
  /** True quantizes the encoder to int8 on the CPU. False selects float32 on any device. By default, the manifest's value. */
  int8?: boolean;
}

export interface Fetched {
  /** The model's local directory. */
  directory: string;
  encoderDirectory: string;
  /** The SHA-256 of the model's two files. The manifest contains the hashes of the encoder's files. */
  hashes: Record<string, string>;
}

/**
 * Loads one model, and downloads its encoder unless that is cached or bundled.
 * @param source a model directory, or else a shipped name, or else a hub repository
 * @throws InputError if an argument is invalid, or `source` names an ensemble
 * @throws ModelError if a file is unavailable, corrupt or of a newer format
 * @throws DeviceError if `options.device` is unavailable
 */
export async function loadModel(source: string, options: LoadOptions = {}): Promise<SpanModel> {
  if (expandSource(source).length > 1) {
    throw new InputError(
      `source: "${source}" is an ensemble; call loadModels(["${source}"]), and average of @coref/ensemble on the result`,
    );
  }
  return (await loadModels([source], options))[0];
}

/**
 * Loads several models, like `loadModel`. Those with the same encoder share one instance of it.
 * @returns one model for each source, or for each member of a shipped ensemble
 */
export async function loadModels(sources: readonly string[], options: LoadOptions = {}): Promise<SpanModel[]> {
  validateArgument('sources', sources, Array.isArray(sources), 'an array of strings');
  validateArgument('options', options, typeof options === 'object' && options !== null, 'an object');
  validateArgument('int8', options.int8, ['boolean', 'undefined'].includes(typeof options.int8), 'a boolean');
  const models: SpanModel[] = [];
  for (const source of sources) {
    const locations = expandSource(source);
    const isShipped = locations[0] !== source;
    const graphCache = options.graphCache ?? (isShipped ? getDefaultGraphCache() : undefined);
    const calibration = isShipped && locations.length === 1 ? getCalibration(source) : undefined;
    for (const location of locations) {
      const encoders = models.map(({ encoder }) => encoder);
      const model = await readModel(location, { ...options, graphCache }, encoders);
      models.push(calibration ? Object.assign(model, { calibration }) : model);
    }
  }
  return models;
}

/** Downloads a model's files and its encoder's, so that it loads offline. */
export async function fetchModel(source: string, options: LoadOptions = {}): Promise<Fetched> {
  const { directory, hashes, manifest } = await readManifest(source, options);
  return { directory, hashes, encoderDirectory: (await fetchEncoder(manifest.encoder, options)).directory };
}

/** The cache directory for quantized graphs, inside the hub's assets directory. */
export function getDefaultGraphCache(): string {
  return join(readHubSettings().assets, 'coref', 'graphs');
}

/** Replaces a shipped name with its directories. A model that was saved under the same relative path takes precedence. */
function expandSource(source: string): string[] {
  const expected = 'a shipped name, a directory or a hub repository';
  validateArgument('source', source, typeof source === 'string' && source !== '', expected);
  return existsSync(join(source, MANIFEST_FILE)) ? [source] : modelSources(source);
}

/** @param encoders already loaded, and reused if one matches the manifest */
async function readModel(source: string, options: LoadOptions, encoders: readonly Encoder[]): Promise<SpanModel> {
  const { directory, manifest } = await readManifest(source, options);
  const weights = await readWeights(join(directory, WEIGHTS_FILE));
  // Format 1 models were trained with `tokenizer.json` unmodified.
  const reference = { ignoreTokenizerConfig: manifest.format === 1, ...manifest.encoder };
  const encoder =
    encoders.find((loaded) => isSameEncoder(loaded, reference)) ??
    (await Encoder.load(reference, { ...options, revision: undefined }));
  if (encoder.reference.ignoreTokenizerConfig) manifest.encoder.ignoreTokenizerConfig = true;
  try {
    return new SpanModel({ ...manifest, int8: options.int8 ?? manifest.int8 }, weights, encoder, options);
  } catch (cause) {
    throw cause instanceof ModelError ? new ModelError(`${source}: ${cause.message}`, { cause }) : cause;
  }
}

async function readManifest(source: string, options: LoadOptions): Promise<Snapshot & { manifest: Manifest }> {
  const { directory, revision, hashes } = await downloadSnapshot(
    source,
    { required: [MANIFEST_FILE, WEIGHTS_FILE] },
    options,
  );
  const format = z.looseObject({
    format: z.int().max(FORMAT, `expected at most ${FORMAT}; the model needs a newer version of coref`),
  });
  const manifest = await readJson(
    join(directory, MANIFEST_FILE),
    format.pipe(manifestSchema),
    (message) => new ModelError(message),
  );
  const location = manifest.encoder.bundled
    ? { source: revision ? source : directory, revision }
    : { source: options.encoder ?? manifest.encoder.source };
  return { directory, hashes, manifest: { ...manifest, encoder: { ...manifest.encoder, ...location } } };
}

function isSameEncoder({ reference, tokenizer }: Encoder, other: Manifest['encoder']): boolean {
  return (
    JSON.stringify(reference.hashes) === JSON.stringify(other.hashes) &&
    (!tokenizer.hasConfigConflict || Boolean(reference.ignoreTokenizerConfig) === other.ignoreTokenizerConfig)
  );
}
