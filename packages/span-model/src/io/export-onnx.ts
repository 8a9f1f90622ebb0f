import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { exportTokenizer } from '@coref/encoder';
import type { HubOptions } from '@coref/encoder';
import { ANY, constant, gather, input } from '@coref/graph';
import { saveOnnx } from '@coref/graph/internal';
import type { Outputs } from '@coref/graph';
import { fillEmptyDirectory } from './empty-directory.js';
import type { Stage } from '../network/inference-graphs.js';
import { SpanModel } from '../span-model.js';
import { getInferenceArchitecture } from '../weights.js';

const OUTPUT_NAMES: Record<Stage, string> = {
  words: 'words',
  mentions: 'scores',
  spans: 'vectors',
  coarse: 'scores',
  refine: 'refined',
  pairs: 'scores',
};

/**
 * Writes each stage of `model` as a standard ONNX file in float32, with the encoder's weights and tokenizer.
 * `settings.json` is written last, so it marks a complete export.
 * @param directory must be new or empty
 * @throws InputError if `directory` is not empty
 */
export async function exportOnnx(model: SpanModel, directory: string, options: HubOptions = {}): Promise<void> {
  // Reading `data` dequantizes the weights that were saved in float16 or int8.
  const weights = new Map([...model.weights].map(([name, { data, shape }]) => [name, { data, shape }]));
  const float32Model = new SpanModel({ ...model.manifest, int8: false }, weights, model.encoder);
  await fillEmptyDirectory(directory, async () => {
    for (const [stage, result] of Object.entries(float32Model.graphs.stages)) {
      const bound = stage === 'words' ? await buildStatesFromIds(float32Model) : {};
      await saveOnnx(join(directory, `${stage}.onnx`), { [OUTPUT_NAMES[stage as Stage]]: result }, bound);
    }
    await exportTokenizer(model.encoder, directory, options);
    const { architecture, decoding } = model.manifest;
    await writeFile(join(directory, 'settings.json'), `${JSON.stringify({ architecture, decoding }, null, 2)}\n`);
  });
}

/** `SpanModel.computeFrozenStates` as expressions of the input `ids`. */
async function buildStatesFromIds(model: SpanModel): Promise<Outputs> {
  const { encoder } = model;
  const { tuning } = getInferenceArchitecture(model.manifest);
  const { vocabSize: vocabulary, width } = encoder.config;
  const everyId = Int32Array.from({ length: vocabulary }, (_, id) => id);
  const gatherEmbeddings = (table: Float32Array) =>
    gather(constant(table, [vocabulary, width]), input('ids', 'int', [ANY]));
  if (tuning.method === 'all') return { states: gatherEmbeddings(await model.computeFrozenStates(everyId)) };
  return {
    embeddings: gatherEmbeddings(encoder.readEmbeddings(everyId)),
    states: encoder.buildFrozenLayers(model.frozenLayerCount),
  };
}
