/**
 * The effect of each linking constraint on CoNLL F1: all constraints against all but that one. Exits with 1 if one
 * costs more than 0.2 points on any corpus. Singletons are scored where the key marks them.
 *
 *     npx tsx tools/figures/linking/constraints.ts [--model MODEL] [--cache DIRECTORY] CORPUS...
 */
import { parseArgs } from 'node:util';
import { constraintNames, decode } from '@coref/core';
import type { ConstraintName, Document } from '@coref/core';
import { findScoredKinds, score } from '@coref/metrics';
import { defaultModel } from '@coref/models';
import { loadCachedCorpus } from './score-cache.js';

const MAX_COST = 0.2;
/** A key with a lower share of one-mention clusters does not mark singletons. */
const MIN_SINGLETON_SHARE = 0.2;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: defaultModel }, cache: { type: 'string' } },
});
// `heads` applies only to given mentions, so it cannot change these scores.
const names = constraintNames.filter((name) => name !== 'heads');
console.log(`| corpus | none | all | ${names.join(' | ')} |\n|${'---|'.repeat(names.length + 3)}`);
for (const corpus of positionals) {
  const items = await loadCachedCorpus(values.model, corpus, values.cache);
  const key = items.map(({ document }) => document);
  const clusters = key.flatMap((document) => document.clusters);
  const singletons =
    clusters.filter(({ mentions }) => mentions.length === 1).length > MIN_SINGLETON_SHARE * clusters.length;
  const implicitKinds = findScoredKinds(key);
  const computeF1 = async (constraints: readonly ConstraintName[]) => {
    const response: Document[] = [];
    for (const { document, scorer } of items) {
      response.push({ ...document, clusters: await decode(scorer, document, { constraints, implicitKinds }) });
    }
    return 100 * score(key, response, { singletons }).conll.f1;
  };

  const [baseline, total] = [await computeF1([]), await computeF1(names)];
  const gains: number[] = [];
  for (const name of names) gains.push(total - (await computeF1(names.filter((other) => other !== name))));
  const cells = [baseline, total, ...gains].map((value) => value.toFixed(2));
  console.log(`| ${corpus.split('/').slice(-2).join('/')} | ${cells.join(' | ')} |`);
  if (gains.some((gain) => gain < -MAX_COST)) process.exitCode = 1;
}
