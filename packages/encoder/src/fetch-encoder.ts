import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ModelError } from '@coref/core';
import { z } from 'zod';
import { readConfig } from './model/config.js';
import { MissingFileError } from './hub/errors.js';
import { downloadSnapshot } from './hub/index.js';
import type { Snapshot, SnapshotOptions } from './hub/index.js';
import { readJson } from './io/json-file.js';
import { tokenizerFiles } from './tokenizer/definition.js';

/** A pretrained checkpoint: a hub repository or a directory. `hashes` pins the SHA-256 of each file. */
export interface EncoderReference {
  source: string;
  revision?: string;
  hashes?: Record<string, string>;
  /**
   * True for the encoder of a self-contained model. A model that is built on such an encoder is saved with a copy of
   * the encoder.
   */
  bundled?: boolean;
  /** True keeps the normalizer of `tokenizer.json` where `tokenizer_config.json` contradicts it, as format 1 models did. */
  ignoreTokenizerConfig?: boolean;
}

const CONFIG_FILE = 'config.json';
const WEIGHTS_FILE = 'model.safetensors';
const SHARD_INDEX_FILE = 'model.safetensors.index.json';
/** A shard's name becomes a path, so it must have no directory. */
const WEIGHTS_NAME = /^\w[\w.-]*\.safetensors$/;
const shardIndexSchema = z.object({ weight_map: z.record(z.string(), z.string().regex(WEIGHTS_NAME)) });

/** The names of the safetensors files among an encoder's `hashes`: one file, or its shards. */
export function listWeightFiles(hashes: Record<string, string>): string[] {
  return Object.keys(hashes).filter((name) => WEIGHTS_NAME.test(name));
}

/** Downloads an encoder's files unless they are cached. An unsupported `config.json` fails before weights are requested. */
export async function fetchEncoder(
  { source, revision, hashes = {} }: EncoderReference,
  options: Omit<SnapshotOptions, 'revision' | 'hashes'> = {},
): Promise<Snapshot> {
  const downloadFiles = (required: string[], optional: string[] = []) =>
    downloadSnapshot(source, { required, optional }, { ...options, revision, hashes });
  const downloadEncoder = (weightFiles: string[]) =>
    downloadFiles([CONFIG_FILE, ...weightFiles, ...tokenizerFiles.required], tokenizerFiles.optional);
  const downloadShards = async () => {
    const path = join((await downloadFiles([SHARD_INDEX_FILE])).directory, SHARD_INDEX_FILE);
    const index = await readJson(path, shardIndexSchema, (message) => new ModelError(message));
    return downloadEncoder([...new Set(Object.values(index.weight_map))].sort());
  };

  const knownWeightFiles = listWeightFiles(hashes);
  if (knownWeightFiles.length > 0) return downloadEncoder(knownWeightFiles);
  const { directory } = await downloadFiles([CONFIG_FILE]);
  await readConfig(directory);
  if (existsSync(join(directory, SHARD_INDEX_FILE)) && !existsSync(join(directory, WEIGHTS_FILE)))
    return downloadShards();
  return downloadEncoder([WEIGHTS_FILE])
    .catch(handleMissingFile(WEIGHTS_FILE, downloadShards))
    .catch(handleMissingFile(SHARD_INDEX_FILE, () => Promise.reject(createNoSafetensorsError(source))));
}

function handleMissingFile(fileName: string, handler: () => Promise<Snapshot>): (error: unknown) => Promise<Snapshot> {
  return (error) =>
    error instanceof MissingFileError && error.fileName === fileName ? handler() : Promise.reject(error);
}

function createNoSafetensorsError(source: string): ModelError {
  const python = `from transformers import AutoModel as M, AutoTokenizer as T; [each.from_pretrained('${source}').save_pretrained('encoder') for each in (M, T)]`;
  return new ModelError(
    `${source} has no ${WEIGHTS_FILE}, single or sharded. Pickled weights can execute code and are not loaded. Pass a ` +
      `revision that has safetensors, or convert them once and load the directory "encoder":\n  python -c "${python}"`,
  );
}
