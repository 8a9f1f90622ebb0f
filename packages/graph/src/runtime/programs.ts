import { compile } from './compile.js';
import type { CompileOptions } from './compile.js';
import type { Feeds, Outputs, Program } from './types.js';
import type { Tensor } from '../tensor.js';

/** Named expressions, each compiled when it is first run. */
export class ProgramCache {
  readonly #compiled = new Map<string, Promise<Program<Outputs>>>();

  constructor(private readonly options: CompileOptions) {}

  /** The program of this `name`. The first call compiles `graph`, with `options` added to the constructor's. */
  getProgram(name: string, graph: () => Tensor, options?: CompileOptions): Promise<Program<{ result: Tensor }>> {
    return this.getMultiOutputProgram(name, () => ({ result: graph() }), options);
  }

  /** `getProgram` for a graph with named outputs. */
  getMultiOutputProgram<O extends Outputs>(
    name: string,
    graph: () => O,
    options?: CompileOptions,
  ): Promise<Program<O>> {
    const cached = this.#compiled.get(name);
    if (cached) return cached as Promise<Program<O>>;
    const program = compile(graph(), { ...this.options, ...options });
    this.#compiled.set(name, program);
    // The caller receives the rejection, and the next call compiles again.
    program.catch(() => this.#compiled.get(name) === program && this.#compiled.delete(name));
    return program;
  }

  async run(name: string, graph: () => Tensor, feeds: Feeds): Promise<Float32Array> {
    return (await (await this.getProgram(name, graph)).run(feeds)).result;
  }

  /** Releases every program. A program that is run later is recompiled. */
  async release(): Promise<void> {
    const programs = [...this.#compiled.values()];
    this.#compiled.clear();
    const releases = programs.map((pending) =>
      pending.then(
        (program) => program.release(),
        () => undefined,
      ),
    );
    // Every release finishes before the first failure is thrown.
    await Promise.allSettled(releases);
    await Promise.all(releases);
  }
}
