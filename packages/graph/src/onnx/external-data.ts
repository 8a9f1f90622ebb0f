import { readBytes, readStored } from '../io/safetensors.js';
import { getBytes, countElements } from '../tensor.js';
import type { AnyTensor } from '../tensor.js';

/** Weights of up to this many values stay inline, where tools can read them. */
const MAX_INLINE_SIZE = 256;

/** Collects a graph's weights into one file, which the runtime can map. */
export class ExternalData {
  readonly #moved = new Map<AnyTensor, AnyTensor>();
  readonly #contents: (() => Uint8Array)[] = [];
  #offset = 0;

  constructor(readonly file: string) {}

  /** Returns the external copy of a weight, and any other tensor unchanged. */
  externalizeTensor(tensor: AnyTensor): AnyTensor {
    const { source } = tensor;
    if (source.kind === 'stored' && source.file !== this.file)
      return this.#moveTensor(tensor, () =>
        tensor.dtype === 'byte' ? new Int8Array(readBytes(source)) : readStored(source).data,
      );
    const data = source.kind === 'constant' && source.data;
    const large = (data instanceof Float32Array || data instanceof Int8Array) && data.length > MAX_INLINE_SIZE;
    return large ? this.#moveTensor(tensor, () => data) : tensor;
  }

  /** The file's contents, one weight at a time, which bounds memory use. */
  *readChunks(): Generator<Uint8Array> {
    for (const read of this.#contents) yield read();
  }

  #moveTensor(tensor: AnyTensor, read: () => ArrayBufferView): AnyTensor {
    const known = this.#moved.get(tensor);
    if (known) return known;
    const { dtype, shape } = tensor;
    const [encoding, length] =
      dtype === 'byte' ? ['I8' as const, countElements(shape)] : ['F32' as const, 4 * countElements(shape)];
    const source = { kind: 'stored' as const, file: this.file, offset: this.#offset, length, encoding, shape };
    const padding = -length & 3;
    this.#contents.push(
      () => getBytes(read()),
      () => new Uint8Array(padding),
    );
    this.#offset += length + padding;
    return this.#moved.set(tensor, { dtype, shape, source }).get(tensor) as AnyTensor;
  }
}
