/** The messages of onnx.proto that a lowered model has. Each but the model is encoded as a field of `GraphProto`. */
import { encodeFloat, encodeInteger, encodeMessage, encodeString, joinFields } from './protobuf.js';
import type { Encoded } from './protobuf.js';
import { ANY, getElementType } from '../tensor.js';
import type { AnyTensor, Attribute, Shape } from '../tensor.js';

/** Field numbers, by message. */
const MODEL = { irVersion: 1, producerName: 2, graph: 7, opsetImport: 8 };
const OPSET = { domain: 1, version: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, name: 3, opType: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, f: 2, i: 3, s: 4, g: 6, ints: 8, type: 20 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9, externalData: 13, dataLocation: 14 };
const ENTRY = { key: 1, value: 2 };
const VALUE_INFO = { name: 1, type: 2, tensorType: 1, elemType: 1, shape: 2, dim: 1, dimValue: 1 };

const ATTRIBUTE_TYPES = { float: 1, int: 2, string: 3, graph: 5, ints: 7 };
const EXTERNAL_LOCATION = 1;
const IR_VERSION = 8;

interface Subgraph {
  graphFields: readonly Encoded[];
}

export interface OnnxNode {
  opType: string;
  domain: string;
  inputs: readonly string[];
  outputs: readonly string[];
  attributes: Readonly<Record<string, Attribute | Subgraph>>;
}

export function encodeNode({ opType, domain, inputs, outputs, attributes }: OnnxNode): Encoded {
  return encodeMessage(
    GRAPH.node,
    ...inputs.map((name) => encodeString(NODE.input, name)),
    ...outputs.map((name) => encodeString(NODE.output, name)),
    encodeString(NODE.name, outputs[0]),
    encodeString(NODE.opType, opType),
    ...Object.entries(attributes).map(([name, value]) =>
      encodeMessage(NODE.attribute, encodeString(ATTRIBUTE.name, name), ...encodeAttributeValue(value)),
    ),
    encodeString(NODE.domain, domain),
  );
}

function encodeAttributeValue(value: Attribute | Subgraph): Encoded[] {
  const encodeType = (type: keyof typeof ATTRIBUTE_TYPES) => encodeInteger(ATTRIBUTE.type, ATTRIBUTE_TYPES[type]);
  if (typeof value === 'number') return [encodeInteger(ATTRIBUTE.i, value), encodeType('int')];
  if (typeof value === 'string') return [encodeString(ATTRIBUTE.s, value), encodeType('string')];
  if ('float' in value) return [encodeFloat(ATTRIBUTE.f, value.float), encodeType('float')];
  if ('graphFields' in value) return [encodeGraph(ATTRIBUTE.g, value.graphFields), encodeType('graph')];
  return [...value.map((each) => encodeInteger(ATTRIBUTE.ints, each)), encodeType('ints')];
}

/** @param data the tensor's bytes, or their location in an external data file */
export function encodeInitializer(
  name: string,
  dataType: number,
  shape: Shape,
  data: Uint8Array | { location: string; offset: number; length: number },
): Encoded {
  const encodeEntry = ([key, value]: [string, unknown]) =>
    encodeMessage(TENSOR.externalData, encodeString(ENTRY.key, key), encodeString(ENTRY.value, String(value)));
  return encodeMessage(
    GRAPH.initializer,
    ...shape.map((size) => encodeInteger(TENSOR.dims, size)),
    encodeInteger(TENSOR.dataType, dataType),
    encodeString(TENSOR.name, name),
    ...(data instanceof Uint8Array
      ? [encodeMessage(TENSOR.rawData, [data])]
      : [...Object.entries(data).map(encodeEntry), encodeInteger(TENSOR.dataLocation, EXTERNAL_LOCATION)]),
  );
}

export function encodeValueInfo(role: 'input' | 'output', name: string, tensor: AnyTensor): Encoded {
  const dimensions = tensor.shape.map((size) =>
    encodeMessage(VALUE_INFO.dim, size === ANY ? [] : encodeInteger(VALUE_INFO.dimValue, size)),
  );
  const tensorType = encodeMessage(
    VALUE_INFO.tensorType,
    encodeInteger(VALUE_INFO.elemType, getElementType(tensor)),
    encodeMessage(VALUE_INFO.shape, ...dimensions),
  );
  return encodeMessage(GRAPH[role], encodeString(VALUE_INFO.name, name), encodeMessage(VALUE_INFO.type, tensorType));
}

function encodeGraph(fieldNumber: number, graphFields: readonly Encoded[]): Encoded {
  return encodeMessage(fieldNumber, encodeString(GRAPH.name, 'coref'), joinFields(graphFields));
}

export function encodeModel(graphFields: readonly Encoded[], opsets: [domain: string, version: number][]): Uint8Array {
  const fields = [
    encodeInteger(MODEL.irVersion, IR_VERSION),
    encodeString(MODEL.producerName, 'coref'),
    encodeGraph(MODEL.graph, graphFields),
    ...opsets.map(([domain, version]) =>
      encodeMessage(MODEL.opsetImport, encodeString(OPSET.domain, domain), encodeInteger(OPSET.version, version)),
    ),
  ];
  return Buffer.concat(joinFields(fields));
}
