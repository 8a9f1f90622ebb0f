/** The encoder of a self-contained model: `config.json`, `tokenizer.json`, and `model.safetensors` in int8. */
import { constants } from 'node:fs';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '@coref/core';
import { ANY, compile, encodeSafetensors, input, quantizeMatrix } from '@coref/graph';
import { getScalesName, quantizeRows } from '@coref/graph/internal';
import type { Shape, Tensor } from '@coref/graph';
import { createTokens } from './model/padded-windows.js';
import { getCodesName } from './model/checkpoint.js';
import type { EncoderConfig } from './model/config.js';
import type { Encoder } from './encoder.js';
import { fetchEncoder, listWeightFiles } from './fetch-encoder.js';
import type { EncoderReference } from './fetch-encoder.js';
import { downloadSnapshot } from './hub/index.js';
import type { HubOptions } from './hub/index.js';
import { compactDefinition, expandDefinition, readDefinition, tokenizerFiles } from './tokenizer/definition.js';
import { applyEmbeddingLayer, getOutliers, applyTransformerLayer, WORD_EMBEDDINGS } from './model/transformer.js';
import { selectTokenIds, trimDefinition } from './tokenizer/vocabulary.js';
import type { VocabularyOptions } from './tokenizer/vocabulary.js';
import { writeAtomically } from '@coref/core/internal';

export interface BundledEncoderOptions {
  /** The number of layers to keep, starting at the first. */
  layerCount: number;
  vocabulary: VocabularyOptions;
  /** The constant expression to save for a weight, by its name in `BertModel`. */
  getWeight(name: string, shape: Shape): Tensor;
  /** [ids, width]: the embeddings to save for tokens of the original vocabulary. */
  readEmbeddings(ids: Int32Array): Float32Array;
}

type SavedTensors = Map<string, { data: Float32Array | Int8Array; shape: Shape }>;

/**
 * Writes an int8-quantized copy of `encoder`, in the layout of the int8 matmul so that loading needs no conversion.
 * @param directory must exist and contain no encoder files
 * @throws InputError if `options.vocabulary` is invalid
 * @returns the copy's reference, and for each of its token ids the original id
 */
export async function saveBundledEncoder(
  encoder: Encoder,
  directory: string,
  options: BundledEncoderOptions,
): Promise<{ reference: Encoder['reference']; tokenIds: number[] }> {
  const definition = expandDefinition(await readDefinition(encoder.directory, encoder.reference));
  const tokenIds = await selectTokenIds(definition, encoder.tokenizer, options.vocabulary);
  const tensors = await quantizeLayers(encoder.config, options);
  const shape = [tokenIds.length, encoder.config.width];
  const { codes, scales } = quantizeRows({ data: options.readEmbeddings(Int32Array.from(tokenIds)), shape });
  tensors.set(getScalesName(WORD_EMBEDDINGS), { data: scales, shape: [scales.length] });
  tensors.set(WORD_EMBEDDINGS, { data: codes, shape });

  const config: object = JSON.parse(await readFile(join(encoder.directory, 'config.json'), 'utf8'));
  const layerCountKey = 'n_layers' in config ? 'n_layers' : 'num_hidden_layers';
  const changes = { [layerCountKey]: options.layerCount, vocab_size: tokenIds.length, coref_bundle: true };
  const isPositionTable = (name: string) => name.includes('position_embeddings');
  const files = {
    'config.json': `${JSON.stringify(Object.assign({}, config, changes), null, 2)}\n`,
    'tokenizer.json': JSON.stringify(compactDefinition(trimDefinition(definition, tokenIds))),
    'model.safetensors': encodeSafetensors(tensors, { half: isPositionTable }),
  };
  for (const [name, contents] of Object.entries(files))
    await writeFile(join(directory, name), contents, { flag: 'wx' });
  const { directory: source, hashes } = await fetchEncoder({ source: resolve(directory) });
  return { reference: { source, hashes, bundled: true }, tokenIds };
}

/** Returns every weight except the word embeddings, with the layers' matrices quantized. */
async function quantizeLayers(config: EncoderConfig, options: BundledEncoderOptions): Promise<SavedTensors> {
  const tensors: SavedTensors = new Map();
  for (const [name, shape] of listWeightShapes(config, options.layerCount)) {
    const [weight, outliers] = [options.getWeight(name, shape), getOutliers(name)];
    const quantized = outliers && quantizeMatrix(weight, outliers);
    const outputs: Record<string, Tensor<'float' | 'byte'>> = quantized
      ? { [getCodesName(name)]: quantized.codes, [getScalesName(name)]: quantized.scales }
      : { [name]: weight };
    const program = await compile(outputs, { device: 'cpu', threads: 1 });
    const results = await program.run().finally(program.release);
    for (const [key, output] of Object.entries(outputs)) tensors.set(key, { data: results[key], shape: output.shape });
  }
  return tensors;
}

function listWeightShapes(config: EncoderConfig, layerCount: number): Map<string, Shape> {
  const shapes = new Map<string, Shape>();
  const declareWeight = (name: string, shape: Shape) => (shapes.set(name, shape), input(name, 'float', shape));
  const { states, positions } = createTokens(input('states', 'float', [ANY, config.width]), false);
  applyEmbeddingLayer(states, positions, { config, getWeight: declareWeight });
  for (let index = 0; index < layerCount; index++)
    applyTransformerLayer(states, index, { config, getWeight: declareWeight });
  return shapes;
}

/** Writes an encoder's `config.json` and its tokenizer into `directory`, in the standard Hugging Face formats. */
export async function exportTokenizer(encoder: Encoder, directory: string, options: HubOptions = {}): Promise<void> {
  const { directory: sourceDirectory, hashes } = await fetchEncoder(encoder.reference, options);
  for (const name of Object.keys(hashes).filter((each) => !listWeightFiles(hashes).includes(each)))
    await copyFile(join(sourceDirectory, name), join(directory, name));
  if (encoder.config.bundled)
    await writeFile(
      join(directory, 'tokenizer.json'),
      JSON.stringify(expandDefinition(await readDefinition(sourceDirectory))),
    );
}

/**
 * Copies an encoder's files into `directory`. Existing files with the same hash are kept.
 * @throws InputError if a file exists with different contents
 */
export async function copyEncoder(
  reference: EncoderReference & Pick<Encoder['reference'], 'hashes'>,
  directory: string,
): Promise<void> {
  const names = ['config.json', 'model.safetensors', ...tokenizerFiles.optional].filter(
    (name) => name in reference.hashes,
  );
  const { hashes } = await downloadSnapshot(resolve(directory), { required: [], optional: names });
  for (const [name, hash] of Object.entries(hashes)) {
    if (hash === reference.hashes[name]) continue;
    const reason = "saving the model's encoder would overwrite this file; choose another directory";
    throw new InputError(reason, { file: join(directory, name) });
  }
  for (const name of names.filter((each) => !(each in hashes))) {
    const source = await fetchEncoder(reference);
    await writeAtomically(join(directory, name), (temporaryPath) =>
      copyFile(join(source.directory, name), temporaryPath, constants.COPYFILE_FICLONE),
    );
  }
}
