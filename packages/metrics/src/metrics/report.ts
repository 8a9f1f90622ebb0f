import { sumBy } from '../collections.js';
import type { Reference } from '../options.js';
import type { Counts, RatioCounts } from './counts.js';

export const METRICS = ['mentions', 'muc', 'bcub', 'ceafm', 'ceafe', 'blanc', 'lea'] as const;
export type Metric = (typeof METRICS)[number];

/** Fractions from 0 to 1. A ratio with denominator 0 is 0. */
export interface Score {
  recall: number;
  precision: number;
  f1: number;
}

/** `conll` is the mean F1 of MUC, B³ and CEAF-e. */
export type Report = Record<Metric, Score> & { conll: { f1: number } };

const divideOrZero = (numerator: number, denominator: number): number =>
  denominator === 0 ? 0 : numerator / denominator;

function computeScore([recalled, inKey, correct, inResponse]: RatioCounts): Score {
  const [recall, precision] = [divideOrZero(recalled, inKey), divideOrZero(correct, inResponse)];
  return { recall, precision, f1: divideOrZero(2 * recall * precision, recall + precision) };
}

/**
 * The Perl scorer omits a link class that is empty in the key; corefud-scorer omits a class only if empty on both
 * sides.
 */
function computeBlancScore({ links, nonLinks }: Counts, reference: Reference): Score {
  const classes = [links, nonLinks]
    .filter(([, inKey, , inResponse]) => inKey > 0 || (reference === 'corefud' && inResponse > 0))
    .map(computeScore);
  const computeMean = (name: keyof Score): number =>
    divideOrZero(
      sumBy(classes, (score) => score[name]),
      classes.length,
    );
  return { recall: computeMean('recall'), precision: computeMean('precision'), f1: computeMean('f1') };
}

export function createReport(counts: Counts, reference: Reference): Report {
  const scores = Object.fromEntries(
    METRICS.map((name) => [name, name === 'blanc' ? computeBlancScore(counts, reference) : computeScore(counts[name])]),
  ) as Record<Metric, Score>;
  return { ...scores, conll: { f1: (scores.muc.f1 + scores.bcub.f1 + scores.ceafe.f1) / 3 } };
}
