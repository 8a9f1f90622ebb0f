import { setImmediate } from 'node:timers/promises';
import { CorefError, createLruCache, InputError } from '@coref/core';
import type { ScorerCache } from '@coref/core';
import { compile } from '@coref/graph';
import { getNextStateName, loadProgram, Loop } from '@coref/graph/internal';
import type { CompileOptions, Feeds, Program, Tensor, Values } from '@coref/graph';
import { SpanModel } from '@coref/span-model';
import type { Teacher } from '@coref/span-model/internal';
import { prepareRun } from './prepare-run.js';
import type { PreparedRun, TrainerSettings, TrainingContext, TrainingStep } from './prepare-run.js';
import { buildStepGraph, EMBEDDING_ROWS, groupWeights } from './step-graph.js';
import { TrainingState } from './training-state.js';

export interface TrainingLosses {
  detection: number;
  cluster: number;
}

export interface StepResult {
  step: TrainingStep;
  /** Undefined if the step had no candidate span. */
  losses?: TrainingLosses;
}

export interface TrainerOptions extends Pick<CompileOptions, 'onProfile'> {
  cache?: ScorerCache;
  /** The teacher, whose scores are the targets instead of the documents' clusters. */
  teacher?: Teacher;
  /** How many batched steps share one transfer of the state to the device and back. It does not affect the results. */
  stepsPerRun?: number;
}

type Run = Pick<PreparedRun, 'steps' | 'tokenIds'> & { feeds: Feeds };

/** A transfer of the state takes longer than a step of 8,000 tokens. */
const CUDA_STEPS_PER_RUN = 16;

/** A gradient that overflows float16 even at this loss scale has diverged. */
const MIN_LOSS_SCALE = 2 ** -10;

/** A model's weights and optimizer state, and the steps that update them. */
export class Trainer {
  /** The weights and optimizer state, including the training-only weights that `getModel` omits. */
  readonly state: TrainingState;
  readonly #context: TrainingContext;
  readonly #stepsPerRun: number;
  readonly #onProfile: TrainerOptions['onProfile'];
  readonly #outputs: Record<string, Tensor>;
  readonly #loop?: Loop;
  #program?: Promise<Program<Record<string, Tensor>>>;

  /** @param model if it tunes embeddings, it must have one for every token of the steps; see `addTunedEmbeddings` */
  constructor(model: SpanModel, settings: TrainerSettings, options: TrainerOptions = {}) {
    const { cache = createLruCache(), teacher, onProfile } = options;
    const { stepsPerRun = model.encoder.placement.device === 'cuda' ? CUDA_STEPS_PER_RUN : 1 } = options;
    const { isBatched = false, isMixedPrecision = isBatched && model.precision === 'float16' } = settings;
    this.#context = {
      model,
      settings: { ...settings, isMixedPrecision, isDistilled: Boolean(teacher) },
      cache,
      teacher,
    };
    if (!Number.isInteger(stepsPerRun) || stepsPerRun < 1)
      throw new InputError(`stepsPerRun: expected a positive integer, got ${JSON.stringify(stepsPerRun)}`);
    this.#stepsPerRun = isBatched ? stepsPerRun : 1;
    this.#onProfile = onProfile;
    this.#outputs = buildStepGraph(model, this.#context.settings);
    if (this.#stepsPerRun > 1) this.#loop = new Loop(this.#outputs, [EMBEDDING_ROWS]);
    this.state = new TrainingState(
      model.weights,
      groupWeights(model, this.#context.settings),
      settings.seed,
      isBatched,
    );
  }

  /** The model with the current weights. The model is valid until the next step. */
  getModel(): SpanModel {
    const { manifest, weights, encoder } = this.#context.model;
    const entries = this.state.getEntries();
    const current = [...weights.keys()].map((name) => [name, entries.get(`value/${name}`) as Values] as const);
    return new SpanModel(manifest, new Map(current), encoder);
  }

  /**
   * Runs `steps` in order, and prepares each run's batches during the run before it.
   * @returns after each run, its steps' results. `state` then reflects the run's last step.
   * @throws CorefError if training diverges
   */
  async *runSteps(steps: readonly TrainingStep[]): AsyncGenerator<StepResult[]> {
    const sliceRun = (start: number) => steps.slice(start, start + this.#stepsPerRun);
    const prepareRunFrom = (start: number) => this.#prepareRun(sliceRun(start));
    let prepared = await prepareRunFrom(0);
    for (let start = 0; start < steps.length; start += this.#stepsPerRun) {
      // The run must reach its worker thread before preparation blocks the calling thread.
      if (prepared.steps.length > 0) await this.#compileProgram();
      const running = this.#executeRun(prepared);
      const preparing = setImmediate().then(() => prepareRunFrom(start + this.#stepsPerRun));
      await Promise.allSettled([running, preparing]);
      const losses = await running;
      yield sliceRun(start).map((step) => ({ step, losses: losses.get(step) }));
      prepared = await preparing;
    }
  }

  async release(): Promise<void> {
    await (await this.#program?.catch(() => undefined))?.release();
    this.#program = undefined;
  }

  async #prepareRun(steps: readonly TrainingStep[]): Promise<Run> {
    const { stepFeeds, sharedFeeds, ...run } = await prepareRun(this.#context, steps);
    return { ...run, feeds: { ...sharedFeeds, ...(this.#loop?.concatenateFeeds(stepFeeds) ?? stepFeeds[0]) } };
  }

  #compileProgram(): Promise<Program<Record<string, Tensor>>> {
    const { model, settings } = this.#context;
    const options = { ...model.encoder.placement, useWorker: settings.isBatched, onProfile: this.#onProfile };
    return (this.#program ??= this.#loop
      ? loadProgram(this.#loop.lowerLoop(), options)
      : compile(this.#outputs, { ...options, fuse: false }));
  }

  async #executeRun({ steps, feeds, tokenIds }: Run): Promise<Map<TrainingStep, TrainingLosses>> {
    const losses = new Map<TrainingStep, TrainingLosses>();
    if (steps.length === 0) return losses;
    const program = await this.#compileProgram();
    const stateNames = [...this.state.getEntries().keys()].filter((name) => getNextStateName(name) in this.#outputs);
    const results = await this.state.applyStep(stateNames, tokenIds, (state) => program.run({ ...feeds, ...state }));
    const { isMixedPrecision } = this.#context.settings;
    const canRescale = isMixedPrecision && (this.state.lossScale ?? 0) >= MIN_LOSS_SCALE;
    steps.forEach((step, iteration) => {
      const [detection, cluster, norm] = ['detection', 'cluster', 'norm'].map((name) => results[name][iteration]);
      if (!Number.isFinite(canRescale ? detection + cluster : norm))
        throw createDivergenceError(step, isMixedPrecision);
      losses.set(step, { detection, cluster });
    });
    return losses;
  }
}

function createDivergenceError({ index, examples }: TrainingStep, isMixedPrecision?: boolean): CorefError {
  const others = examples.length > 1 ? ` and ${examples.length - 1} other examples` : '';
  return new CorefError(
    `Training diverged at step ${index + 1}, on document "${examples[0].document.id}"${others}. Lower learningRate` +
      (isMixedPrecision ? ', or set "int8": false to train in float32.' : '.'),
  );
}
