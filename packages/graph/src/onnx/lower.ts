import { basename, dirname } from 'node:path';
import { getBytes, sortTopologically, getElementType, OMITTED, getOperands } from '../tensor.js';
import type { AnyTensor, Operator } from '../tensor.js';
import { elementTypes } from './element-types.js';
import { encodeInitializer, encodeModel, encodeNode, encodeValueInfo } from './onnx-proto.js';
import type { Encoded } from './protobuf.js';

const OPSETS = { '': 18, 'com.microsoft': 1 };

export interface Lowered {
  /** A serialized ONNX model. */
  model: Uint8Array;
  inputs: Map<string, AnyTensor>;
  /** The files with its external data, all in one directory. */
  files: string[];
}

/** Returns the tensor to emit instead of `tensor`. It must return the same object for the same argument. */
export type Substitution = (tensor: AnyTensor) => AnyTensor;

type NamedTensors = Readonly<Record<string, AnyTensor>>;

/** Serializes `outputs` as an ONNX model. With `fuse`, each tensor's `fused` variant replaces it. */
export function lowerGraph(outputs: NamedTensors, fuse: boolean): Lowered {
  return lowerWithSubstitution(outputs, createFusion(fuse));
}

export function createFusion(fuse: boolean): Substitution {
  return (tensor) => (fuse && tensor.fused) || tensor;
}

/** Lists the tensors that are emitted for `outputs`, in topological order. */
export function listEmittedTensors(outputs: NamedTensors, substitute: Substitution): AnyTensor[] {
  return sortTopologically(Object.values(outputs).map(substitute), (tensor) => getOperands(tensor).map(substitute));
}

export function lowerWithSubstitution(outputs: NamedTensors, substitute: Substitution): Lowered {
  const { fields, inputs, files, opsets } = encodeExpressions(outputs, substitute);
  const signature = encodeSignature(inputs, Object.entries(outputs));
  return { model: encodeModel([...fields, ...signature], opsets), inputs, files };
}

/** Encodes a graph's inputs and outputs, in the given order. */
export function encodeSignature(
  inputs: Iterable<readonly [string, AnyTensor]>,
  outputs: Iterable<readonly [string, AnyTensor]>,
): Encoded[] {
  return [
    ...[...inputs].map(([name, tensor]) => encodeValueInfo('input', name, tensor)),
    ...[...outputs].map(([name, tensor]) => encodeValueInfo('output', name, tensor)),
  ];
}

/** Encodes the nodes and initializers of `outputs` as the `fields` of a graph, and lists what they refer to. */
export function encodeExpressions(outputs: NamedTensors, substitute: Substitution) {
  const names = new Map<AnyTensor, string>();
  const getName = (tensor: AnyTensor) => names.get(substitute(tensor)) as string;
  const resultNames = new Map<Operator, string[]>();
  const inputs = new Map<string, AnyTensor>();
  const fields: Encoded[] = [];
  const domains = new Set<string>();
  const files = new Set<string>();

  const emitNode = ({ type, attributes = {} }: Omit<Operator, 'inputs'>, input: string[], output: string[]) => {
    const dotIndex = type.lastIndexOf('.');
    const domain = type.slice(0, Math.max(dotIndex, 0));
    domains.add(domain);
    fields.push(encodeNode({ opType: type.slice(dotIndex + 1), domain, inputs: input, outputs: output, attributes }));
    return output;
  };

  const emitTensor = (tensor: AnyTensor, name: string): string => {
    const { source } = tensor;
    switch (source.kind) {
      case 'input':
        if (tensor !== OMITTED) inputs.set(source.name, tensor);
        return source.name;
      case 'constant':
        fields.push(encodeInitializer(name, getElementType(tensor), tensor.shape, getBytes(source.data)));
        return name;
      case 'stored': {
        files.add(source.file);
        const location = { location: basename(source.file), offset: source.offset, length: source.length };
        fields.push(encodeInitializer(name, elementTypes[source.encoding], tensor.shape, location));
        if (elementTypes[source.encoding] === elementTypes[tensor.dtype]) return name;
        return emitNode({ type: 'Cast', attributes: { to: elementTypes.float } }, [name], [`${name}.float`])[0];
      }
      case 'result': {
        const { operator } = source;
        const output = Array.from({ length: operator.results ?? 1 }, (_, i) => `${name}.${i}`);
        const emitted = resultNames.get(operator) ?? emitNode(operator, operator.inputs.map(getName), output);
        resultNames.set(operator, emitted);
        return emitted[source.index];
      }
    }
  };

  for (const tensor of listEmittedTensors(outputs, substitute)) names.set(tensor, emitTensor(tensor, `_${names.size}`));
  for (const [name, tensor] of Object.entries(outputs)) emitNode({ type: 'Identity' }, [getName(tensor)], [name]);
  const directories = [...new Set([...files].map(dirname))];
  if (directories.length > 1)
    throw new RangeError(`The stored tensors of a graph must be in one directory, got ${directories.join(', ')}`);
  const opsets = Object.entries(OPSETS).filter(([domain]) => domains.has(domain));
  return { fields, inputs, files: [...files], opsets };
}
