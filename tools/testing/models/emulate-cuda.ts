/** Runs the graphs that are built for CUDA on the CPU's kernels. */
import { fromBinary, toBinary } from '@bufbuild/protobuf';
import * as g from '@coref/graph';
import { lowerGraph } from '@coref/graph/internal';
import { ModelProtoSchema } from 'onnx-buf';
import type { NodeProto } from 'onnx-buf';
import { wrapSessionFactory } from './wrap-sessions.js';

/** Makes the device `cuda` available on this thread. */
export function emulateCuda(): Promise<void> {
  return wrapSessionFactory((create) => (model, options) => {
    const isForCuda = options.executionProviders?.includes('cuda');
    return create(isForCuda ? expandPackedAttention(model) : model, { ...options, executionProviders: ['cpu'] });
  });
}

/** Replaces each `PackedMultiHeadAttention`, which has no CPU kernel, with padded attention that reads the same inputs. */
function expandPackedAttention(bytes: Uint8Array): Uint8Array {
  const model = fromBinary(ModelProtoSchema, bytes);
  const graph = model.graph as NonNullable<typeof model.graph>;
  const isFloat16 = graph.node.some(({ opType, attribute }) => opType === 'Cast' && attribute[0].i === 10n);
  const expandNode = (node: NodeProto): NodeProto[] => {
    if (node.opType !== 'PackedMultiHeadAttention') return [node];
    const lowered = lowerGraph({ result: buildPaddedAttention(Number(node.attribute[0].i), isFloat16) }, false);
    const part = fromBinary(ModelProtoSchema, lowered.model).graph as typeof graph;
    const renameTensor = (name: string) =>
      name === 'result' ? node.output[0] : (node.input[Number(name)] ?? `${node.name}/${name}`);
    graph.initializer.push(...part.initializer.map((tensor) => ({ ...tensor, name: renameTensor(tensor.name) })));
    return part.node.map((each) => ({
      ...each,
      name: renameTensor(each.name),
      input: each.input.map(renameTensor),
      output: each.output.map(renameTensor),
    }));
  };
  graph.node = graph.node.flatMap(expandNode);
  return toBinary(ModelProtoSchema, model);
}

/** Each input is named by its index among those of `PackedMultiHeadAttention`. */
function buildPaddedAttention(headCount: number, isFloat16: boolean): g.Tensor {
  const projections = ['0', '1', '2'].map((name) => g.cast(g.input(name, 'float', [g.ANY, g.ANY]), 'float'));
  const [paddedIndices, sequenceStarts] = [g.input('4', 'int', [g.ANY, g.ANY]), g.input('5', 'int', [g.ANY])];
  const sequences = g.unsqueeze(g.getRowIndices(paddedIndices), 1);
  const tokens = g.add(g.gather(sequenceStarts, sequences), g.range(g.getLength(paddedIndices, 1)));
  const isToken = g.less(tokens, g.gather(sequenceStarts, g.add(sequences, 1)));
  const rows = g.reshape(g.mul(tokens, g.cast(isToken, 'int')), [g.ANY]);
  const [query, key, value] = projections.map((x) =>
    g.reshape(g.gather(x, rows), [[paddedIndices, 0], [paddedIndices, 1], g.ANY]),
  );
  const operator = {
    type: 'com.microsoft.MultiHeadAttention',
    inputs: [query, key, value, g.input('3', 'int', []), g.cast(isToken, 'int')],
    attributes: { num_heads: headCount },
  };
  const padded: g.Tensor = { ...query, source: { kind: 'result', operator, index: 0 } };
  const tokenIndices = g.gather(g.reshape(paddedIndices, [g.ANY]), g.getRowIndices(projections[0]));
  const result = g.gather(g.reshape(padded, [g.ANY, [projections[0], 1]]), tokenIndices);
  return isFloat16 ? g.toFloat16(result) : result;
}
