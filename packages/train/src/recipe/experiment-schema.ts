import { z } from 'zod';
import { corpusSchema, documentsSchema, stageSchema } from './stage-schema.js';
import type { Settings } from './stage-schema.js';

const settingsSchema = stageSchema.omit({ corpora: true, start: true, teacher: true });

/** Validates a value without applying defaults, which in a stage would override the experiment's `defaults`. */
function createPassthroughSchema<T>(getSchema: (value: unknown) => z.ZodType) {
  return z.custom<T>().superRefine((value, context) =>
    getSchema(value)
      .safeParse(value)
      .error?.issues.forEach((issue) => context.addIssue({ ...issue })),
  );
}

const corpusUseSchema = corpusSchema
  .pick({ name: true, documents: true, share: true })
  .extend({ repeat: z.number().positive().optional() });
const trainedShape = {
  /** The experiment's corpora, by name. */
  corpora: z.array(z.union([z.string(), corpusUseSchema])).nonempty(),
  /** The corpora whose dev scores select the best epoch. By default, all. */
  dev: z.array(z.string()).optional(),
  /** An earlier stage, or any other model. */
  start: z.string().optional(),
  teacher: z.array(z.string()).nonempty().optional(),
};
export type TrainedStage = Settings & z.input<z.ZodObject<typeof trainedShape>>;

const customSchema = z.strictObject({
  /** A JavaScript file whose default export is a `CustomStage`. */
  module: z.string(),
  options: z.unknown().optional(),
});
export type ModuleStage = z.input<typeof customSchema>;

const anyStageSchema = createPassthroughSchema<TrainedStage | ModuleStage>((value) =>
  Object.hasOwn(Object(value), 'module') ? customSchema : settingsSchema.extend(trainedShape),
);

/** Training stages, ensembles of them, and the corpus that they are compared on. */
export const experimentSchema = z
  .strictObject({
    defaults: createPassthroughSchema<Settings>(() => settingsSchema).default({}),
    corpora: z.record(z.string(), corpusSchema.omit({ name: true }).extend({ test: documentsSchema.optional() })),
    /** The stages, in execution order. */
    stages: z.record(
      z.string().regex(/\D/, 'A stage name must not be all digits, since JavaScript reorders such keys'),
      anyStageSchema,
    ),
    ensembles: z
      .record(
        z.string(),
        z.strictObject({
          members: z.array(z.string()).nonempty(),
          /** `fitted` and `contextual` learn their weights on the compared corpus's dev documents. */
          method: z.enum(['average', 'oracle', 'fitted', 'contextual']).default('average'),
        }),
      )
      .default({}),
    compare: z.strictObject({
      corpus: z.string(),
      /** The stages and ensembles to compare. Default: all. */
      models: z.array(z.string()).optional(),
      /** The size in words of the blocks that the bootstrap resamples. It is required with fewer than ten test documents. */
      blockWords: z.int().positive().optional(),
    }),
  })
  .superRefine(({ corpora, stages, ensembles, compare }, context) => {
    const addIssue = (path: string[], message: string) => context.addIssue({ code: 'custom', path, message });
    const checkNames = (path: string[], names: string[], kind: string, known: string[]) => {
      for (const name of names.filter((each) => !known.includes(each)))
        addIssue(path, `Unknown ${kind} "${name}"; expected one of ${known.map((each) => `"${each}"`).join(', ')}`);
    };
    const stageNames = Object.keys(stages);
    Object.entries(stages).forEach(([stageName, stage], index) => {
      if (!Array.isArray((stage as TrainedStage | null)?.corpora)) return;
      const { corpora: used, dev = [], start = '', teacher = [] } = stage as TrainedStage;
      const names = used.map((each) => (typeof each === 'string' ? each : each?.name));
      checkNames(['stages', stageName, 'corpora'], names, 'corpus', Object.keys(corpora));
      checkNames(['stages', stageName, 'dev'], dev, 'corpus', names);
      for (const model of [start, teacher].flat().filter((name) => stageNames.indexOf(name) >= index))
        addIssue(['stages', stageName], `start and teacher must be earlier stages, but "${model}" is not`);
    });
    for (const [name, { members }] of Object.entries(ensembles)) {
      checkNames(['ensembles', name, 'members'], members, 'stage', stageNames);
      if (stageNames.includes(name)) addIssue(['ensembles', name], `"${name}" names both a stage and an ensemble`);
    }
    const modelNames = [...stageNames, ...Object.keys(ensembles)];
    checkNames(['compare', 'models'], compare.models ?? [], 'stage or ensemble', modelNames);
    if (!corpora[compare.corpus]?.dev)
      addIssue(['compare', 'corpus'], `Expected a corpus with dev documents, got "${compare.corpus}"`);
  });

export type ExperimentInput = z.input<typeof experimentSchema>;
export type Experiment = z.output<typeof experimentSchema>;
