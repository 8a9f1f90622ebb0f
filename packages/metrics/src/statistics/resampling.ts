import { InputError, Random } from '@coref/core';
import { createArgumentError } from '@coref/core/internal';
import { resolveRules } from '../alignment/align-corpus.js';
import { toDocuments, type Clustering } from '../clusterings.js';
import type { Reference } from '../options.js';
import { METRICS, createReport } from '../metrics/report.js';
import { sumCounts, type Counts } from '../metrics/counts.js';
import { countUnits, type UnitOptions } from './resampling-units.js';

/** The minimum number of resampling units; fewer give a degenerate distribution. */
const MIN_UNITS = 10;
const MAX_SAMPLES = 1_000_000;
const NAMES = [...METRICS, 'conll'] as const;

type ByMetric<T> = Record<(typeof NAMES)[number], T>;

export interface ResamplingOptions extends UnitOptions {
  /** The number of samples, at most 1,000,000. Default: 10,000. */
  samples?: number;
  /** The random seed. Default: 0. */
  seed?: number;
}

/** The resampling unit, the number of units, and the number of samples drawn. */
interface Units {
  unit: 'document' | 'block';
  units: number;
  samples: number;
}

export interface Intervals extends Units {
  level: number;
  f1: ByMetric<{ estimate: number; low: number; high: number }>;
}

export interface Comparison extends Units {
  /** `p` is the two-sided p-value of the difference between `first` and `second`. */
  f1: ByMetric<{ first: number; second: number; p: number }>;
}

function prepareUnits(key: readonly Clustering[], response: readonly Clustering[], options: UnitOptions) {
  const [keyDocuments, responseDocuments] = toDocuments(key, response);
  const rules = resolveRules(keyDocuments, options);
  if (options.blockWords !== undefined && key.some(Array.isArray)) {
    throw createArgumentError('blockWords', 'undefined, since plain clusters have no words', options.blockWords);
  }
  return { units: countUnits(keyDocuments, responseDocuments, rules, options), reference: rules.reference };
}

function describeUnits({ length }: Counts[], { blockWords, samples = 10_000 }: ResamplingOptions): Units {
  const unit = blockWords ? 'block' : 'document';
  if (length < MIN_UNITS) {
    const remedy = blockWords ? 'decrease blockWords (--blocks)' : 'set blockWords (--blocks) to split long documents';
    throw new InputError(`resampling needs at least ${MIN_UNITS} ${unit}s and the key has ${length}; ${remedy}`);
  }
  if (!Number.isInteger(samples) || samples < 1 || samples > MAX_SAMPLES) {
    throw createArgumentError('samples', `an integer from 1 to ${MAX_SAMPLES}`, samples);
  }
  return { unit, units: length, samples };
}

/** Returns each metric's F1 over `units`, in the order of `NAMES`. */
function computeF1Scores(units: Counts[], reference: Reference): number[] {
  const report = createReport(sumCounts(units), reference);
  return NAMES.map((name) => report[name].f1);
}

function mapMetrics<T>(value: (metric: number) => T): ByMetric<T> {
  return Object.fromEntries(NAMES.map((name, metric) => [name, value(metric)])) as ByMetric<T>;
}

/**
 * Computes a percentile bootstrap confidence interval for each metric's F1.
 * @param options `level` is the confidence level; default 0.95
 * @throws InputError as `score` does, or if there are fewer than ten resampling units
 */
export function confidenceIntervals(
  key: readonly Clustering[],
  response: readonly Clustering[],
  options: ResamplingOptions & { level?: number } = {},
): Intervals {
  const { level = 0.95, seed = 0 } = options;
  if (!(level > 0 && level < 1)) throw createArgumentError('level', 'a number between 0 and 1, exclusive', level);
  const { units, reference } = prepareUnits(key, response, options);
  const described = describeUnits(units, options);
  const random = new Random(seed, 'bootstrap');
  const resampleUnits = (): Counts[] => units.map(() => units[random.nextInteger(units.length)]);
  const samples = Array.from({ length: described.samples }, () => computeF1Scores(resampleUnits(), reference));
  const estimates = computeF1Scores(units, reference);
  const tail = Math.floor((samples.length * (1 - level)) / 2);
  const f1 = mapMetrics((metric) => {
    const sorted = Float64Array.from(samples, (sample) => sample[metric]).sort();
    return { estimate: estimates[metric], low: sorted[tail], high: sorted[sorted.length - 1 - tail] };
  });
  return { ...described, level, f1 };
}

/**
 * Runs a paired approximate randomization test: each sample swaps the responses' counts per unit with probability 0.5.
 * @returns each metric's F1 for both responses, and the p-value of their difference
 * @throws InputError as `score` does, or if there are fewer than ten resampling units
 */
export function compareResponses(
  key: readonly Clustering[],
  first: readonly Clustering[],
  second: readonly Clustering[],
  options: ResamplingOptions = {},
): Comparison {
  const prepared = [first, second].map((response) => prepareUnits(key, response, options));
  const { reference } = prepared[0];
  const units = prepared.map((side) => side.units);
  const described = describeUnits(units[0], options);
  const scoreWithSwaps = (swaps: number[]): number[][] =>
    [0, 1].map((side) =>
      computeF1Scores(
        swaps.map((swap, unit) => units[side ^ swap][unit]),
        reference,
      ),
    );
  const computeDifferences = ([a, b]: number[][]): number[] => a.map((f1, metric) => Math.abs(f1 - b[metric]));
  const observed = scoreWithSwaps(units[0].map(() => 0));
  const random = new Random(options.seed ?? 0, 'randomisation');
  const samples = Array.from({ length: described.samples }, () =>
    computeDifferences(scoreWithSwaps(units[0].map(() => random.nextInteger(2)))),
  );
  const f1 = mapMetrics((metric) => {
    // The tolerance keeps floating-point error from excluding an equal difference.
    const threshold = computeDifferences(observed)[metric] - 1e-12;
    const extremeCount = samples.filter((differences) => differences[metric] >= threshold).length;
    return { first: observed[0][metric], second: observed[1][metric], p: (extremeCount + 1) / (samples.length + 1) };
  });
  return { ...described, f1 };
}
