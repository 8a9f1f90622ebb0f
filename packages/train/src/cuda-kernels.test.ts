/** An operator without a CUDA kernel silently falls back to the CPU, with a copy in each direction. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromBinary } from '@bufbuild/protobuf';
import { Encoder } from '@coref/encoder';
import { encodeSafetensors, input, openSafetensors, readStored, softmax } from '@coref/graph';
import { Loop, lowerGraph } from '@coref/graph/internal';
import { bundleModel, createModel, loadModel } from '@coref/span-model';
import { architectureSchema } from '@coref/span-model/internal';
import { ModelProtoSchema, TensorProto_DataType } from 'onnx-buf';
import { describe, expect, it } from 'vitest';
import { emulateCuda } from '#testing/models/emulate-cuda';
import { createTempDirectory, tinyArchitecture, createTinyEncoder, createTinyStage } from '#testing/tiny';
import { buildStepGraph, EMBEDDING_ROWS } from './loop/step-graph.js';
import { stageSchema } from './recipe/stage-schema.js';

const { kernels } = JSON.parse(readFileSync(new URL('../fixtures/cuda-kernels.json', import.meta.url), 'utf8'));

const getTypeName = (code) => TensorProto_DataType[code].toLowerCase();
const getFormalType = (formals, i) =>
  (formals[i] ?? formals.findLast((name) => name.endsWith('...')))?.replace('...', '');

/** Lists each node of a lowered model with its input types. Throws at a node that has no kernel in `list`. */
function listKernels({ model }, list = kernels) {
  const { graph, opsetImport } = fromBinary(ModelProtoSchema, model);
  return listGraphKernels(graph, opsetImport, list);
}

function listGraphKernels(graph, opsetImport, list, outerTypes = []) {
  const getDeclaredType = ({ name, type }) => [name, getTypeName(type.value.value.elemType)];
  const types = new Map([
    ...outerTypes,
    ...graph.input.map(getDeclaredType),
    ...graph.initializer.map(({ name, dataType }) => [name, getTypeName(dataType)]),
  ]);
  const used = graph.node.flatMap(({ domain, opType, input, output, attribute }) => {
    const name = domain ? `${domain}.${opType}` : opType;
    const opset = Number(opsetImport.find((each) => each.domain === domain).version);
    const call = `${name}(${input.map((value) => types.get(value))})`;
    const reportMissingKernel = () => expect.unreachable(`No CUDA kernel is listed for ${call} at opset ${opset}`);
    const kernel = list[name] ?? reportMissingKernel();
    const [first, last = Infinity] = kernel.opsets;
    if (opset < first || opset > last) reportMissingKernel();

    const [inputs, outputs] = kernel.signature.split(' -> ').map((side) => side.split(' '));
    // These two output types come from attributes, not from inputs. `stash_type` is left at float.
    const readTypeAttribute = (key, otherwise) =>
      getTypeName(Number(attribute.find((each) => each.name === key)?.i ?? otherwise));
    const bound = { ...(name === 'Cast' && { T2: readTypeAttribute('to') }), U: readTypeAttribute('stash_type', 1) };
    const bindType = (formal, type = bound[formal] ?? formal) => {
      const allowed = formal && (kernel.types[formal] ?? formal).split(' ');
      if (!allowed?.includes(type) || (bound[formal] ??= type) !== type) reportMissingKernel();
      return type;
    };
    // An empty name is an optional input that is left out.
    input.forEach((value, i) => value && bindType(getFormalType(inputs, i), types.get(value) ?? reportMissingKernel()));
    output.forEach((value, i) => types.set(value, bindType(getFormalType(outputs, i))));
    const body = attribute.find((each) => each.name === 'body')?.g;
    return [call, ...(body ? listGraphKernels(body, opsetImport, list, types) : [])];
  });
  for (const [name, type] of graph.output.map(getDeclaredType)) expect(types.get(name)).toBe(type);
  return used;
}

async function createFloat16Encoder() {
  const directory = createTinyEncoder();
  const path = join(directory, 'model.safetensors');
  const weights = [...(await openSafetensors(path)).tensors].map(([name, tensor]) => [name, readStored(tensor)]);
  writeFileSync(path, encodeSafetensors(new Map(weights), { half: () => true }));
  return directory;
}

await emulateCuda();
const encoders = {
  float32: await Encoder.load(createTinyEncoder(), { device: 'cuda' }),
  float16: await Encoder.load(await createFloat16Encoder(), { device: 'cuda' }),
};
const tunings = [{ method: 'adapters', layers: 1, rank: 4 }, { method: 'layers', layers: 1 }, { method: 'all' }];
const heads = [
  [{}, {}],
  [{ implicitKinds: ['zero', 'attached'] }, {}, { selectorCount: 2, wordRegression: { size: 8, weight: 1 } }],
  [{ refine: true, genres: ['nw/'], pairTerms: ['coarse', 'mentions'] }, { detection: 'none' }],
  [
    { standardize: false, boundaryRank: 0, spanSize: null, pairTerms: [], pairLayers: [8, 8] },
    { detection: 'kept', keepGold: false },
  ],
];

const createUntrainedModel = (encoder, changes) =>
  createModel(encoder, {
    architecture: architectureSchema.parse({ ...tinyArchitecture, ...changes }),
    decoding: { pruning: 'positive', spansPerWord: 0.4, antecedents: 3, link: 'entity', singletons: true },
    seed: 0,
    sample: [],
  });

const lowerBatchGraphs = ({ batch }) => Object.values(batch?.graphs ?? {}).map((build) => lowerGraph(build(), true));

async function lowerAllGraphs(encoder, tuning, [head, settings, lossSettings]) {
  const model = await createUntrainedModel(encoder, { ...head, tuning });
  const inference = [
    encoder.buildFrozenLayers(2),
    encoder.buildFrozenLayers(2, 'float16', true),
    model.graphs.batchedWords(),
    ...Object.values(model.graphs.stages),
  ];
  return [
    ...lowerBatchGraphs(model),
    ...[true, false].flatMap((fuse) => inference.map((result) => lowerGraph({ result }, fuse))),
    ...[false, true].flatMap((isDistilled) => {
      const stepSettings = { ...stageSchema.parse(createTinyStage('unused', settings)), ...lossSettings, isDistilled };
      const batchSettings = { ...stepSettings, isBatched: true, isMixedPrecision: encoder === encoders.float32 };
      return [
        lowerGraph(buildStepGraph(model, stepSettings), false),
        new Loop(buildStepGraph(model, batchSettings), [EMBEDDING_ROWS]).lowerLoop(),
      ];
    }),
  ];
}

describe.each(Object.entries(encoders))('on a %s checkpoint', (_, encoder) => {
  it.each(tunings)('every operator of inference and training has a CUDA kernel, tuning $method', async (tuning) => {
    const graphs = (await Promise.all(heads.map((head) => lowerAllGraphs(encoder, tuning, head)))).flat();
    const used = new Set(graphs.flatMap((graph) => listKernels(graph)));
    // The list has only the operators that are used. Only mixed precision uses MatMul.
    const operators = new Set([...used].map((call) => call.split('(')[0]));
    if (encoder === encoders.float32) expect(operators).toEqual(new Set(Object.keys(kernels)));
    expect(used).toContain('Gemm(float16,float16,float16)');
  });
});

it("every operator of a bundle's batch graphs has a CUDA kernel", async () => {
  const directory = createTempDirectory();
  await bundleModel(await createUntrainedModel(await Encoder.load(createTinyEncoder(), { device: 'cpu' })), directory);
  const used = lowerBatchGraphs(await loadModel(directory, { device: 'cuda' })).flatMap((graph) => listKernels(graph));
  expect(used).toContain('Gather(int8,int32)');
  expect(used).toContain('com.microsoft.PackedMultiHeadAttention(float16,float16,float16,,int32,int32)');
});

it.each([
  ['an operator that is not listed', 'float', {}],
  ['a type that its kernel lacks', 'int', kernels],
  ['an opset that its kernel lacks', 'float', { ...kernels, Softmax: { ...kernels.Softmax, opsets: [11, 12] } }],
])('the check rejects %s', (_, type, list) => {
  const graph = lowerGraph({ y: softmax(input('x', type, [2])) }, false);
  expect(() => listKernels(graph, list)).toThrow(/No CUDA kernel is listed for Softmax/);
});
