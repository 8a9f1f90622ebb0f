/**
 * How often a tagger's identifiers reach the pronouns. The given mentions are a CoNLL-U corpus's runs of proper nouns,
 * each with the identifier of the shortest gold mention whose syntactic head is in the run. Every third-person English
 * pronoun whose gold cluster has an identifier is counted, including those that the model does not detect.
 *
 *     npx tsx tools/figures/linking/entity-ids.ts [--model MODEL] [--cache DIRECTORY] [--errors] CORPUS
 */
import { parseArgs } from 'node:util';
import { constraintNames, decode, getMentionHead, getSpanKey, spanText } from '@coref/core';
import { defaultModel } from '@coref/models';
import { loadCachedCorpus } from './score-cache.js';

const PRONOUN_GROUPS = {
  'he, she': /^(?:he|him|his|himself|she|her|hers|herself)$/i,
  'it, they': /^(?:it|its|itself|they|them|their|theirs|themselves)$/i,
};

interface Outcome {
  pronoun: string;
  result: 'correct' | 'wrong' | 'missing';
  /** Whether the document has no speakers. */
  isWritten: boolean;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: defaultModel }, cache: { type: 'string' }, errors: { type: 'boolean' } },
});
const items = await loadCachedCorpus(values.model, positionals[0], values.cache);
console.log('| constraints | pronouns | count | correct id, % | wrong id, % |\n|---|---|---|---|---|');
for (const constraints of [[], constraintNames]) {
  const outcomes: Outcome[] = [];
  for (const { document, scorer, properNounRuns } of items) {
    const goldMentions = document.clusters
      .flatMap(({ mentions }, index) => mentions.map((mention) => ({ ...mention, entity: String(index) })))
      .filter(({ kind }) => !kind)
      // GUM marks no heads, so they are derived from the tree.
      .map((mention) => ({ ...mention, head: getMentionHead(document, { ...mention, head: undefined }) }))
      .sort((a, b) => a.end - a.start - (b.end - b.start));
    const mentions = properNounRuns.map((run) => ({
      ...run,
      entity: goldMentions.find(({ head }) => head >= run.start && head < run.end)?.entity,
    }));
    const clusters = await decode(scorer, document, { mentions, findMentions: true, constraints });
    const idsBySpan = new Map(clusters.flatMap(({ id, mentions }) => mentions.map((span) => [getSpanKey(span), id])));
    for (const gold of goldMentions) {
      const pronoun = spanText(document, gold);
      const name = mentions.find(({ entity }) => entity === gold.entity);
      if (!name || !Object.values(PRONOUN_GROUPS).some((pattern) => pattern.test(pronoun))) continue;
      const id = idsBySpan.get(getSpanKey(gold));
      const result = id === gold.entity ? 'correct' : id === undefined ? 'missing' : 'wrong';
      outcomes.push({ pronoun, result, isWritten: document.sentences.every(({ speaker }) => !speaker) });
      if (values.errors && constraints.length > 0 && result !== 'correct') {
        const context = spanText(document, { start: Math.max(gold.start - 12, 0), end: gold.end }).replace(/\s+/g, ' ');
        console.error(`${result}\t${document.id}\t${spanText(document, name)}\t${context}`);
      }
    }
  }
  const subsets: [string, Outcome[]][] = [
    ['all', outcomes],
    ...Object.entries(PRONOUN_GROUPS).map(([label, pattern]): [string, Outcome[]] => [
      label,
      outcomes.filter(({ pronoun }) => pattern.test(pronoun)),
    ]),
    ['all, in documents without speakers', outcomes.filter(({ isWritten }) => isWritten)],
  ];
  for (const [label, subset] of subsets) {
    const shares = ['correct', 'wrong'].map((result) =>
      ((100 * subset.filter((outcome) => outcome.result === result).length) / subset.length).toFixed(1),
    );
    console.log(`| ${constraints.length > 0 ? 'all' : 'none'} | ${label} | ${subset.length} | ${shares.join(' | ')} |`);
  }
}
