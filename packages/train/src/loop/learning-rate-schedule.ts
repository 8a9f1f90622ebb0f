/**
 * Linear warmup and linear decay to zero.
 * @param stepIndex counted from 0
 * @param warmup the fraction of `stepCount` in which the rate rises
 * @returns the fraction of the peak learning rate
 */
export function getLearningRateFactor(stepIndex: number, stepCount: number, warmup: number): number {
  const warmupSteps = Math.floor(stepCount * warmup);
  return stepIndex < warmupSteps ? (stepIndex + 1) / warmupSteps : (stepCount - stepIndex) / (stepCount - warmupSteps);
}
