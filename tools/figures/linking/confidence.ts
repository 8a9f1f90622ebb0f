/**
 * Fits a model's confidence calibration, reports its error on held-out documents by five-fold cross-validation, and
 * shows the effect of `threshold`. The corpora must mark singletons. `--write` stores the fit on all documents in
 * packages/models. Exits with 1 if the held-out error is over 2 points.
 *
 *     npx tsx tools/figures/linking/confidence.ts [--model MODEL] [--cache DIRECTORY] [--write] CORPUS...
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { compareSpans, decode, getSpanKey } from '@coref/core';
import type { Cluster, Document } from '@coref/core';
import { calibrateConfidence, getMentionPosition } from '@coref/core/internal';
import { findScoredKinds, score } from '@coref/metrics';
import { defaultModel } from '@coref/models';
import { computeCalibrationError, computeReliabilityBins, fitCalibration } from './fit-calibration.js';
import type { Prediction } from './fit-calibration.js';
import { loadCachedCorpus } from './score-cache.js';
import type { CachedDocument } from './score-cache.js';

const CALIBRATIONS_FILE = new URL('../../../packages/models/src/calibrations.json', import.meta.url);
const THRESHOLDS = [0, 0.7, 0.9];
const FOLD_COUNT = 5;
const MAX_ERROR = 0.02;

type LabelledPrediction = Prediction & { isInKey: boolean; corpus: string; fold: number };

/** A first mention is correct if it is first in the key too, and a later one if it corefers with an earlier one. */
function labelMentions(key: Document, clusters: readonly Cluster[]): (Prediction & { isInKey: boolean })[] {
  const goldClusters = new Map(
    key.clusters.flatMap((cluster) => cluster.mentions.map((mention) => [getSpanKey(mention), cluster])),
  );
  return clusters.flatMap(({ mentions }) => {
    const earlierClusters = new Set<Cluster | undefined>();
    return mentions.map((mention, index) => {
      const gold = goldClusters.get(getSpanKey(mention));
      const isCorrect =
        gold !== undefined &&
        (index === 0 ? gold.mentions.every((other) => compareSpans(other, mention) >= 0) : earlierClusters.has(gold));
      earlierClusters.add(gold);
      const { confidence = 1, linkConfidence } = mention;
      const position = getMentionPosition(index, mentions.length);
      return { confidence, linkConfidence, position, isCorrect, isInKey: gold !== undefined };
    });
  });
}

function formatPercent(fraction: number): string {
  return (100 * fraction).toFixed(1);
}

function printReliability(label: string, predictions: readonly Prediction[]): void {
  console.log(`\n| ${label} | count | mean | accuracy |\n|---|---|---|---|`);
  for (const { range, count, meanConfidence, accuracy } of computeReliabilityBins(predictions)) {
    console.log(`| ${range.join(' to ')} | ${count} | ${formatPercent(meanConfidence)} | ${formatPercent(accuracy)} |`);
  }
  console.log(`\nExpected calibration error: ${formatPercent(computeCalibrationError(predictions))}`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: defaultModel }, cache: { type: 'string' }, write: { type: 'boolean' } },
});
const items: (CachedDocument & { corpus: string })[] = [];
for (const corpus of positionals) {
  items.push(...(await loadCachedCorpus(values.model, corpus, values.cache)).map((item) => ({ ...item, corpus })));
}
const key = items.map(({ document }) => document);
// A kind that the key never marks cannot be evaluated.
const implicitKinds = findScoredKinds(key);
const responses = THRESHOLDS.map((): Document[] => []);
for (const { document, scorer } of items) {
  for (const [index, threshold] of THRESHOLDS.entries()) {
    responses[index].push({ ...document, clusters: await decode(scorer, document, { threshold, implicitKinds }) });
  }
}

const predictions = items.flatMap(({ document, corpus }, index): LabelledPrediction[] =>
  labelMentions(document, responses[0][index].clusters).map((each) => ({ ...each, corpus, fold: index % FOLD_COUNT })),
);
const foldCalibrations = Array.from({ length: FOLD_COUNT }, (_, fold) =>
  fitCalibration(predictions.filter((each) => each.fold !== fold)),
);
const heldOut = predictions.map((each) => ({
  ...each,
  confidence: calibrateConfidence(each, foldCalibrations[each.fold][each.position]),
}));
console.log(`Expected calibration error before calibration: ${formatPercent(computeCalibrationError(predictions))}`);
printReliability('`confidence`, held out', heldOut);
for (const corpus of positionals) {
  console.log(
    `  ${corpus}: ${formatPercent(computeCalibrationError(heldOut.filter((each) => each.corpus === corpus)))}`,
  );
}
printReliability(
  '`linkConfidence`',
  predictions.flatMap(({ linkConfidence, ...each }) =>
    each.isInKey && linkConfidence !== undefined ? { ...each, confidence: linkConfidence } : [],
  ),
);
console.log('\n| threshold | MUC precision | MUC recall | CoNLL F1 |\n|---|---|---|---|');
THRESHOLDS.forEach((threshold, index) => {
  const { muc, conll } = score(key, responses[index]);
  console.log(`| ${threshold} | ${[muc.precision, muc.recall, conll.f1].map(formatPercent).join(' | ')} |`);
});

if (computeCalibrationError(heldOut) > MAX_ERROR) process.exitCode = 1;
if (values.write) {
  const calibrations = {
    ...JSON.parse(readFileSync(CALIBRATIONS_FILE, 'utf8')),
    [values.model]: fitCalibration(predictions),
  };
  writeFileSync(CALIBRATIONS_FILE, `${JSON.stringify(calibrations, null, 2)}\n`);
}
