import type { Calibration, MentionPosition, PlattScaling } from '@coref/core';
import { sigmoid, toLogit } from '@coref/core/internal';

/** A predicted mention with its raw confidences and its outcome. */
export interface Prediction {
  confidence: number;
  linkConfidence?: number;
  position: MentionPosition;
  isCorrect: boolean;
}

export interface ReliabilityBin {
  range: [number, number];
  count: number;
  meanConfidence: number;
  accuracy: number;
}

const BIN_EDGES = [0, 0.5, 0.7, 0.9, 0.97, 1];
const NEWTON_STEP_COUNT = 30;
/** An L2 penalty towards the identity, which keeps the Hessian invertible. */
const PENALTY = 1e-3;

/** Logistic regression of `isCorrect` on the logit of `confidence`, by Newton's method. */
function fitPlattScaling(predictions: readonly Prediction[]): PlattScaling {
  let [slope, intercept] = [0, 0];
  for (let step = 0; step < NEWTON_STEP_COUNT; step++) {
    let [slopeGradient, interceptGradient] = [PENALTY * (slope - 1), PENALTY * intercept];
    let [slopeCurvature, crossCurvature, interceptCurvature] = [PENALTY, 0, PENALTY];
    for (const { confidence, isCorrect } of predictions) {
      const logit = toLogit(confidence);
      const probability = sigmoid(slope * logit + intercept);
      const [residual, weight] = [probability - Number(isCorrect), probability * (1 - probability)];
      slopeGradient += residual * logit;
      interceptGradient += residual;
      slopeCurvature += weight * logit ** 2;
      crossCurvature += weight * logit;
      interceptCurvature += weight;
    }
    const determinant = slopeCurvature * interceptCurvature - crossCurvature ** 2;
    slope -= (interceptCurvature * slopeGradient - crossCurvature * interceptGradient) / determinant;
    intercept -= (slopeCurvature * interceptGradient - crossCurvature * slopeGradient) / determinant;
  }
  return { slope: Number(slope.toFixed(3)), intercept: Number(intercept.toFixed(3)) };
}

export function fitCalibration(predictions: readonly Prediction[]): Calibration {
  const fitPosition = (position: MentionPosition) =>
    fitPlattScaling(predictions.filter((each) => each.position === position));
  return { singleton: fitPosition('singleton'), first: fitPosition('first'), linked: fitPosition('linked') };
}

/** Groups `predictions` by `confidence`, and omits empty bins. */
export function computeReliabilityBins(predictions: readonly Prediction[]): ReliabilityBin[] {
  return BIN_EDGES.slice(1).flatMap((high, index): ReliabilityBin | [] => {
    const low = BIN_EDGES[index];
    const bin = predictions.filter(({ confidence }) => confidence >= low && (confidence < high || high === 1));
    if (bin.length === 0) return [];
    const meanConfidence = bin.reduce((sum, { confidence }) => sum + confidence, 0) / bin.length;
    const accuracy = bin.filter(({ isCorrect }) => isCorrect).length / bin.length;
    return { range: [low, high], count: bin.length, meanConfidence, accuracy };
  });
}

/** The expected calibration error: the mean difference between confidence and accuracy over the bins, weighted by count. */
export function computeCalibrationError(predictions: readonly Prediction[]): number {
  return computeReliabilityBins(predictions).reduce(
    (sum, { count, meanConfidence, accuracy }) =>
      sum + (count * Math.abs(meanConfidence - accuracy)) / predictions.length,
    0,
  );
}
