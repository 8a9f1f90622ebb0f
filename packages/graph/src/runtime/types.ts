import type { AnyTensor, DataOf, Shape } from '../tensor.js';

export type Device = 'cpu' | 'cuda';

type Numbers = Float32Array | Int32Array;

/** An input's value. It needs a shape only when more than one of its dimensions is `ANY`. */
export type Feed = number | Numbers | { data: Numbers; shape: Shape };
export type Feeds = Readonly<Record<string, Feed>>;
export type Outputs = Readonly<Record<string, AnyTensor>>;

export interface Program<O extends Outputs> {
  /** Computes the outputs, each flattened in row-major order. Feeds that they do not depend on are ignored. */
  run(feeds?: Feeds): Promise<{ [Name in keyof O]: DataOf[O[Name]['dtype']] }>;
  release(): Promise<void>;
}
