/** Compares `score` with the recorded output of the Perl scorer, corefud-scorer and coval. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCorpus } from '@coref/conll-io';
import { METRICS, score } from '@coref/metrics';
import { describe, expect, test } from 'vitest';

const directory = process.env.COREF_DATA && join(process.env.COREF_DATA, 'scorer-cases');
const cases = directory ? JSON.parse(readFileSync(join(directory, 'expected.json'), 'utf8')).cases : [];

/** Coval is the reference for removing singletons, but has its own rules for duplicates and adjacent brackets. */
const hasDifferentRules = (id, { scorer }) => scorer === 'coval' && /repeat|TC-A-[789]|close-then-open/.test(id);

const hasFailed = ({ error, metrics }) => Boolean(error ?? metrics.muc?.error);

describe.skipIf(!directory)('the reference scorers', () => {
  test('have 831 comparable results on 158 cases', () => {
    const counts = { compared: 0, failed: 0, differentRules: 0 };
    for (const { id, results } of cases) {
      for (const result of results)
        counts[hasFailed(result) ? 'failed' : hasDifferentRules(id, result) ? 'differentRules' : 'compared']++;
    }
    expect(cases).toHaveLength(158);
    expect(counts).toEqual({ compared: 831, failed: 57, differentRules: 18 });
  });

  test.each(cases)('agree on $id', async ({ id, key, response, results }) => {
    const documents = await Promise.all([key, response].map((file) => readCorpus(join(directory, file))));
    for (const result of results) {
      const { scorer, options, metrics } = result;
      const report = score(...documents, { ...options, onMismatch() {} });
      const comparable = hasFailed(result) || hasDifferentRules(id, result) ? {} : metrics;
      let comparedCount = 0;
      for (const name of [...METRICS, 'conll']) {
        for (const [field, value] of Object.entries(report[name])) {
          const label = `${scorer} ${JSON.stringify(options)} ${name} ${field}`;
          expect(value, label).toSatisfy(Number.isFinite);
          const expected = comparable[name]?.[field];
          if (expected === undefined) continue;
          expect(value, label).toBeCloseTo(expected, 9);
          comparedCount++;
        }
      }
      expect(comparedCount > 0).toBe(comparable === metrics);
    }
  });
});
