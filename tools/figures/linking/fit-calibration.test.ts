import { Random } from '@coref/core';
import { calibrateConfidence, sigmoid } from '@coref/core/internal';
import { expect, test } from 'vitest';
import { computeCalibrationError, fitCalibration } from './fit-calibration.js';
import type { Prediction } from './fit-calibration.js';

test('recovers the scaling that generated the outcomes, and removes the calibration error', () => {
  const random = new Random(1);
  const predictions = Array.from({ length: 10_000 }, (): Prediction => {
    const logit = 1 + 2 * random.nextNormal();
    return { confidence: sigmoid(logit), position: 'linked', isCorrect: random.next() < sigmoid(0.7 * logit - 0.5) };
  });
  const { linked, first } = fitCalibration(predictions);
  expect(linked).toEqual({ slope: expect.closeTo(0.7, 1), intercept: expect.closeTo(-0.5, 1) });
  expect(first).toEqual({ slope: 1, intercept: 0 });
  const calibrated = predictions.map((each) => ({ ...each, confidence: calibrateConfidence(each, linked) }));
  expect(computeCalibrationError(predictions)).toBeGreaterThan(0.1);
  expect(computeCalibrationError(calibrated)).toBeLessThan(0.01);
});
