import { readFile } from 'node:fs/promises';
import { fromBinary } from '@bufbuild/protobuf';
import { ANY, input } from '@coref/graph';
import type { DeviceOptions, Program, Tensor } from '@coref/graph';
import { loadProgram } from '@coref/graph/internal';
import { ModelProtoSchema, TensorProto_DataType } from 'onnx-buf';
import type { TypeProto_Tensor, ValueInfoProto } from 'onnx-buf';

/** Loads a file that `saveOnnx` wrote into a session. */
export async function openOnnx(path: string, options: DeviceOptions = {}): Promise<Program<Record<string, Tensor>>> {
  const model = await readFile(path);
  const inputs = new Map(
    fromBinary(ModelProtoSchema, model).graph?.input.map((each) => [each.name, toInputTensor(each)]),
  );
  return loadProgram({ model, inputs, files: [`${path}.data`] }, options);
}

function toInputTensor({ name, type }: ValueInfoProto): Tensor<'int' | 'float'> {
  const { elemType, shape } = type?.value.value as TypeProto_Tensor;
  const sizes = shape?.dim.map(({ value }) => (value.case === 'dimValue' ? Number(value.value) : ANY));
  return input(name, elemType === TensorProto_DataType.INT32 ? 'int' : 'float', sizes ?? []);
}
