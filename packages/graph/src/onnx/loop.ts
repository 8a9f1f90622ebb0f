/** A graph as the body of an ONNX `Loop`, whose state stays on the device between iterations. */
import { cast } from '../ops/elementwise.js';
import { reshape } from '../ops/shape.js';
import type { Feed, Feeds, Outputs } from '../runtime/types.js';
import { ANY, applyOperator, sortTopologically, input } from '../tensor.js';
import type { AnyTensor, Shape } from '../tensor.js';
import { elementTypes } from './element-types.js';
import { encodeExpressions, encodeSignature } from './lower.js';
import type { Lowered } from './lower.js';
import { encodeModel, encodeNode } from './onnx-proto.js';

/** The name of the output that is the next value of the state input `name`. */
export const getNextStateName = (name: string) => `next/${name}`;

/** ONNX requires the names of a body to differ from those of the outer graph. */
const getBodyName = (name: string) => `body/${name}`;

const ITERATION_COUNT = 'loop/iterationCount';
const iterationIndex = input(getBodyName('loop/index'), 'long', []);
const condition = input(getBodyName('loop/condition'), 'bool', []);

/**
 * Repeats `body` within one run. An input is state if `body` has an output of its `getNextStateName`, and is fed once,
 * as are `sharedInputs`. Every other input has a value for each iteration, and every other output returns one.
 */
export class Loop {
  readonly #stateInputs = new Map<string, AnyTensor>();
  readonly #iterationInputs = new Map<string, AnyTensor>();

  constructor(
    private readonly body: Outputs,
    sharedInputs: readonly string[] = [],
  ) {
    for (const tensor of sortTopologically(Object.values(body))) {
      if (tensor.source.kind !== 'input' || sharedInputs.includes(tensor.source.name)) continue;
      const { name } = tensor.source;
      (Object.hasOwn(body, getNextStateName(name)) ? this.#stateInputs : this.#iterationInputs).set(name, tensor);
    }
  }

  /** Concatenates the feeds of each iteration into those of the lowered loop, except its state and shared inputs. */
  concatenateFeeds(iterations: readonly Feeds[]): Feeds {
    const feeds: Record<string, Feed> = { [ITERATION_COUNT]: iterations.length };
    for (const [name, { dtype }] of this.#iterationInputs) {
      const values = iterations.map(({ [name]: feed }) => {
        if (feed === undefined) throw new RangeError(`feeds: missing input "${name}"`);
        if (typeof feed === 'number') return { data: [feed], shape: [] };
        return 'shape' in feed ? feed : { data: feed, shape: [] };
      });
      let length = 0;
      const ends = Int32Array.from(values, ({ data }) => (length += data.length));
      const starts = ends.map((end, index) => end - values[index].data.length);
      const concatenated = (feeds[name] = dtype === 'int' ? new Int32Array(length) : new Float32Array(length));
      values.forEach(({ data }, index) => concatenated.set(data, starts[index]));
      feeds[`${name}/starts`] = starts;
      feeds[`${name}/ends`] = ends;
      feeds[`${name}/shapes`] = Int32Array.from(values.flatMap(({ shape }) => shape));
    }
    return feeds;
  }

  /** Serializes the loop, without fused operators. */
  lowerLoop(): Lowered {
    const stateNames = [...this.#stateInputs.keys()];
    const nextNames = stateNames.map(getNextStateName);
    const outputNames = [...nextNames, ...Object.keys(this.body).filter((name) => !nextNames.includes(name))];
    const stateTensors = [...this.#stateInputs].map(([name, { dtype, shape }]) =>
      input(getBodyName(name), dtype, shape),
    );
    const replacements = new Map<string, AnyTensor>([
      ...stateNames.map((name, index) => [name, stateTensors[index]] as const),
      ...[...this.#iterationInputs].map(([name, tensor]) => [name, readIterationValue(name, tensor)] as const),
    ]);
    // The concatenated inputs have the names of those that they replace.
    const replaced = new Set(sortTopologically(Object.values(this.body)));
    const substituteTensor = (tensor: AnyTensor) =>
      (tensor.source.kind === 'input' && replaced.has(tensor) && replacements.get(tensor.source.name)) || tensor;

    const bodyInputs = new Map<string, AnyTensor>([
      [getBodyName('loop/index'), iterationIndex],
      [getBodyName('loop/condition'), condition],
      ...stateNames.map((name, index) => [getBodyName(name), stateTensors[index]] as const),
    ]);
    const bodyOutputs = [
      [getBodyName('loop/nextCondition'), condition] as const,
      ...outputNames.map((name) => [getBodyName(name), this.body[name]] as const),
    ];
    const {
      fields,
      inputs: referenced,
      files,
      opsets,
    } = encodeExpressions(Object.fromEntries(bodyOutputs), substituteTensor);

    const inputs = new Map<string, AnyTensor>([
      [ITERATION_COUNT, input(ITERATION_COUNT, 'int', [])],
      ...this.#stateInputs,
      ...[...referenced].filter(([name]) => !bodyInputs.has(name)),
    ]);
    const outputs = outputNames.map((name) => {
      const tensor = this.body[name];
      return [name, nextNames.includes(name) ? tensor : { ...tensor, shape: [ANY, ...tensor.shape] }] as const;
    });
    const tripCount = 'loop/tripCount';
    const body = { graphFields: [...fields, ...encodeSignature(bodyInputs, bodyOutputs)] };
    const nodes = [
      encodeNode({
        opType: 'Cast',
        domain: '',
        inputs: [ITERATION_COUNT],
        outputs: [tripCount],
        attributes: { to: elementTypes.long },
      }),
      encodeNode({
        opType: 'Loop',
        domain: '',
        inputs: [tripCount, '', ...stateNames],
        outputs: outputNames,
        attributes: { body },
      }),
    ];
    return { model: encodeModel([...nodes, ...encodeSignature(inputs, outputs)], opsets), inputs, files };
  }
}

/** The current iteration's part of the input `name`, from the feeds of `concatenateFeeds`. */
function readIterationValue(name: string, { dtype, shape }: AnyTensor): AnyTensor {
  const readRow = (table: AnyTensor, rowShape: Shape) =>
    applyOperator({ type: 'Gather', inputs: [table, iterationIndex] }, table.dtype, rowShape);
  const readIndices = (suffix: string, count: number) =>
    readRow(input(`${name}/${suffix}`, 'int', [ANY, count]), [count]);
  const dynamicAxisCount = shape.filter((size) => size === ANY).length;
  if (dynamicAxisCount === 0) return readRow(input(name, dtype, [ANY, ...shape]), shape);
  const inputs = [input(name, dtype, [ANY]), readIndices('starts', 1), readIndices('ends', 1)];
  const values = applyOperator({ type: 'Slice', inputs }, dtype, [ANY]);
  if (dynamicAxisCount === 1) return shape.length === 1 ? values : reshape(values, shape);
  return applyOperator(
    { type: 'Reshape', inputs: [values, cast(readIndices('shapes', shape.length), 'long')] },
    dtype,
    shape,
  );
}
