import { fromBinary } from '@bufbuild/protobuf';
import fc from 'fast-check';
import { ModelProtoSchema } from 'onnx-buf';
import { expect, it } from 'vitest';
import { ANY, input } from '../index.js';
import { encodeInitializer, encodeModel, encodeNode, encodeValueInfo } from './onnx-proto.js';

it("writes what the protobuf library reads back by ONNX's schema", () => {
  const values = [
    fc.string({ unit: 'grapheme' }),
    fc.maxSafeInteger(),
    fc.float({ noNaN: true }),
    fc.uint8Array({ maxLength: 300, size: 'max' }),
  ];
  const property = fc.property(...values, (name, integer, float, bytes) => {
    const attributes = { i: integer, ints: [integer, -1], f: { float }, s: name };
    const fields = [
      encodeNode({ opType: 'Op', domain: 'd', inputs: ['x', name], outputs: ['y'], attributes }),
      encodeInitializer(name, 3, [bytes.length], bytes),
      encodeInitializer('w', 1, [2, 3], { location: name, offset: 2 ** 33, length: 24 }),
      encodeValueInfo('input', 'x', input('x', 'int', [ANY, 0, 300])),
    ];
    const dim = [{ value: { case: undefined } }, { value: { value: 0n } }, { value: { value: 300n } }];
    expect(fromBinary(ModelProtoSchema, Uint8Array.from(encodeModel(fields, [['d', 18]])))).toMatchObject({
      irVersion: 8n,
      opsetImport: [{ domain: 'd', version: 18n }],
      graph: {
        node: [
          {
            opType: 'Op',
            domain: 'd',
            input: ['x', name],
            output: ['y'],
            attribute: [
              { name: 'i', type: 2, i: BigInt(integer) },
              { name: 'ints', type: 7, ints: [BigInt(integer), -1n] },
              { name: 'f', type: 1, f: float },
              { name: 's', type: 3, s: new TextEncoder().encode(name) },
            ],
          },
        ],
        initializer: [
          { name, dataType: 3, dims: [BigInt(bytes.length)], rawData: bytes },
          { dims: [2n, 3n], dataLocation: 1, externalData: [name, '8589934592', '24'].map((value) => ({ value })) },
        ],
        input: [{ name: 'x', type: { value: { value: { elemType: 6, shape: { dim } } } } }],
      },
    });
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
