/** A deterministic pseudorandom generator. Its `keys` are a seed and any values that identify the stream, such as a step. */
export class Random {
  #state = 0x811c9dc5;

  constructor(...keys: (number | string)[]) {
    for (const character of keys.join('/')) this.#state = Math.imul(this.#state ^ character.charCodeAt(0), 0x01000193);
  }

  /** Samples uniformly from [0, 1) with SplitMix32. */
  next(): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** Samples a uniform integer from 0 to `count - 1`. */
  nextInteger(count: number): number {
    return Math.floor(this.next() * count);
  }

  /** Samples the standard normal distribution. */
  nextNormal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Returns a shuffled copy of `items`. */
  toShuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.nextInteger(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
