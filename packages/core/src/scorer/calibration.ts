import type { Mention } from '../document/types.js';

/** Platt scaling: `sigmoid(slope * logit(p) + intercept)`. */
export interface PlattScaling {
  slope: number;
  intercept: number;
}

/** A mention's position in its cluster: a singleton, the first of several, or a later mention. */
export type MentionPosition = 'singleton' | 'first' | 'linked';

/** Maps a mention's raw `confidence` to its empirical accuracy. It affects neither clusters nor `linkConfidence`. */
export type Calibration = Record<MentionPosition, PlattScaling>;

const MIN_PROBABILITY = 1e-6;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** The inverse of `sigmoid`, clipped so that 0 and 1 are finite. */
export function toLogit(probability: number): number {
  const clipped = Math.min(Math.max(probability, MIN_PROBABILITY), 1 - MIN_PROBABILITY);
  return Math.log(clipped / (1 - clipped));
}

export function getMentionPosition(index: number, mentionCount: number): MentionPosition {
  return index > 0 ? 'linked' : mentionCount > 1 ? 'first' : 'singleton';
}

/** Returns a mention's calibrated confidence, which is at most its `linkConfidence`. */
export function calibrateConfidence(
  { confidence = 1, linkConfidence = 1 }: Pick<Mention, 'confidence' | 'linkConfidence'>,
  { slope, intercept }: PlattScaling,
): number {
  return Math.min(sigmoid(slope * toLogit(confidence) + intercept), linkConfidence);
}
