import { Random } from '@coref/core';
import { getNextStateName, INITIAL_LOSS_SCALE, createInitialValues, countElements } from '@coref/graph/internal';
import type { Feeds, Values } from '@coref/graph';
import { TUNED_IDS, TUNED_ROWS } from '@coref/span-model/internal';
import type { Weights } from '@coref/span-model';
import { LOSS_SCALE, STATE_PARTS } from './step-graph.js';
import type { WeightGroup } from './step-graph.js';

/** The weights and the optimizer state, stored as the inputs of a step graph. */
export class TrainingState {
  readonly #arrays = new Map<string, Float32Array>();
  /** The location of each checkpoint entry in `#arrays`. */
  readonly #entries = new Map<string, { arrayName: string; offset: number; shape: Values['shape'] }>();
  readonly #rowsByTokenId: Map<number, number>;

  /**
   * @param weights the initial values; a weight of `groups` that is not in `weights` is initialized from `seed`
   * @param hasLossScale true for a batched run, on any device, so that its checkpoint resumes on any other
   */
  constructor(weights: Weights, groups: readonly WeightGroup[], seed: number, hasLossScale: boolean) {
    for (const { name, specs } of groups) {
      const members = specs.map((spec): [string, Values] => [
        spec.name,
        weights.get(spec.name) ?? { data: createInitialValues(spec, new Random(seed, spec.name)), shape: spec.shape },
      ]);
      this.#addGroup(name, members);
    }
    for (const [name, values] of weights)
      if (!this.#entries.has(`value/${name}`)) this.#addGroup(name, [[name, values]]);
    if (hasLossScale) {
      this.#arrays.set(LOSS_SCALE, Float32Array.of(INITIAL_LOSS_SCALE));
      this.#entries.set(LOSS_SCALE, { arrayName: LOSS_SCALE, offset: 0, shape: [] });
    }
    this.#rowsByTokenId = new Map(Array.from(weights.get(TUNED_IDS)?.data ?? [], (id, row) => [id, row]));
  }

  #addGroup(groupName: string, members: readonly [name: string, values: Values][]): void {
    const size = members[0][1].data.length;
    for (const part of STATE_PARTS) {
      const arrayName = `${part}/${groupName}`;
      const array = new Float32Array(members.length * size);
      this.#arrays.set(arrayName, array);
      members.forEach(([name, { data, shape }], index) => {
        if (part === 'value') array.set(data, index * size);
        this.#entries.set(`${part}/${name}`, { arrayName, offset: index * size, shape });
      });
    }
  }

  get lossScale(): number | undefined {
    return this.#arrays.get(LOSS_SCALE)?.[0];
  }

  /** Writable views of each checkpoint entry, which are valid until the next run. */
  getEntries(): Map<string, Values> {
    const entries = new Map<string, Values>();
    for (const [key, { arrayName, offset, shape }] of this.#entries) {
      const data = (this.#arrays.get(arrayName) as Float32Array).subarray(offset, offset + countElements(shape));
      entries.set(key, { data, shape });
    }
    return entries;
  }

  /**
   * Runs a step graph on the state, and overwrites the state with the results.
   * @param stateNames the arrays that the graph updates
   * @param tokenIds the tokens whose tuned embeddings the graph reads; the other rows are not transferred
   */
  async applyStep(
    stateNames: readonly string[],
    tokenIds: Int32Array,
    run: (feeds: Feeds) => Promise<Record<string, Float32Array>>,
  ): Promise<Record<string, Float32Array>> {
    const rowSize = this.#entries.get(`value/${TUNED_ROWS}`)?.shape[1] ?? 0;
    const forEachRow = (copy: (tableOffset: number, feedOffset: number) => void) =>
      tokenIds.forEach((id, index) => copy((this.#rowsByTokenId.get(id) as number) * rowSize, index * rowSize));
    const feeds: Record<string, Float32Array> = {};
    for (const name of stateNames) {
      const array = (feeds[name] = this.#arrays.get(name) as Float32Array);
      if (!name.endsWith(TUNED_ROWS)) continue;
      feeds[name] = new Float32Array(tokenIds.length * rowSize);
      forEachRow((from, to) => feeds[name].set(array.subarray(from, from + rowSize), to));
    }

    const results = await run(feeds);
    for (const name of stateNames) {
      const [array, next] = [this.#arrays.get(name) as Float32Array, results[getNextStateName(name)]];
      if (name.endsWith(TUNED_ROWS)) forEachRow((to, from) => array.set(next.subarray(from, from + rowSize), to));
      else this.#arrays.set(name, next);
    }
    return results;
  }
}
