import { saveBundledEncoder } from '@coref/encoder';
import { mergeLora } from '@coref/encoder/internal';
import type { VocabularyOptions } from '@coref/encoder';
import { constant } from '@coref/graph';
import type { Shape, Tensor } from '@coref/graph';
import { fillEmptyDirectory } from './empty-directory.js';
import { saveModel } from './save-model.js';
import { getEncoderDepth } from '../network/word-vectors.js';
import type { SpanModel } from '../span-model.js';
import { isEncoderWeight, TUNED_IDS } from '../weights.js';

export type BundleOptions = Omit<VocabularyOptions, 'preferredIds'>;

export interface BundleSummary {
  layerCount: number;
  tokenCount: number;
  /** The number of tokens with a tuned embedding that are not in the bundle's vocabulary. */
  droppedTunedTokenCount: number;
}

/**
 * Writes a self-contained copy of `model` into `directory`, which must be new or empty. It contains the encoder layers
 * that the model reads, with the tuned weights merged in, so it loads from any location with no network and no cache.
 * The encoder's matrices and embeddings are quantized to int8, and the heads' matrices are saved in float16.
 * @param options select the vocabulary; by default it is not trimmed
 * @throws InputError if `directory` is not empty or an option is invalid
 */
export function bundleModel(model: SpanModel, directory: string, options: BundleOptions = {}): Promise<BundleSummary> {
  return fillEmptyDirectory(directory, async () => {
    const layerCount = getEncoderDepth(model.manifest.architecture, model.encoder);
    const tunedIds = new Set(model.weights.get(TUNED_IDS)?.data);
    const { reference, tokenIds } = await saveBundledEncoder(model.encoder, directory, {
      layerCount,
      vocabulary: { ...options, preferredIds: tunedIds },
      getWeight: (name, shape) => getMergedWeight(model, name, shape),
      readEmbeddings: (ids) => model.readEmbeddings(ids),
    });
    const manifest = { ...model.manifest, encoder: reference, int8: true, merged: true };
    const weights = new Map([...model.weights].filter(([name]) => !isEncoderWeight(name)));
    await saveModel({ manifest, weights }, directory, 'float16');
    const keptTunedTokenCount = tokenIds.filter((id) => tunedIds.has(id)).length;
    return { layerCount, tokenCount: tokenIds.length, droppedTunedTokenCount: tunedIds.size - keptTunedTokenCount };
  });
}

/** An encoder weight as `model` uses it: fully fine-tuned, with its LoRA matrices merged, or as pretrained. */
function getMergedWeight({ weights, encoder }: SpanModel, name: string, shape: Shape): Tensor {
  const layerName = name.replace(/\.weight$/, '');
  const [tuned, down, up] = [name, `${layerName}.down`, `${layerName}.up`].map((key) => {
    const values = weights.get(key);
    return values && constant(values.data, values.shape);
  });
  const weight = tuned ?? encoder.checkpoint.getTensor(name, shape);
  return down && up ? mergeLora(weight, { down, up }) : weight;
}
