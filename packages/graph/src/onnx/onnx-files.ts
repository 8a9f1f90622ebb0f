/** ONNX files for other programs to run. */
import { writeFile } from 'node:fs/promises';
import type { Outputs } from '../runtime/types.js';
import { ExternalData } from './external-data.js';
import { lowerWithSubstitution } from './lower.js';
import type { AnyTensor } from '../tensor.js';

/**
 * Writes the expressions in standard operators to `path`, and their weights in float32 to `path.data`, which has no
 * limit of 2 GB. Each tensor of `bound` replaces the input of the same name.
 */
export async function saveOnnx(path: string, outputs: Outputs, bound: Outputs = {}): Promise<void> {
  const data = new ExternalData(`${path}.data`);
  const substituteTensor = (tensor: AnyTensor): AnyTensor => {
    const { source } = tensor;
    if (source.kind === 'input' && Object.hasOwn(bound, source.name)) return substituteTensor(bound[source.name]);
    return data.externalizeTensor(tensor.standard ?? tensor);
  };

  const { model } = lowerWithSubstitution(outputs, substituteTensor);
  await writeFile(data.file, data.readChunks(), { flag: 'wx' });
  await writeFile(path, model, { flag: 'wx' });
}
