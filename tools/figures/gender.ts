/**
 * GAP by gender, and the WinoBias gap.
 *
 *     COREF_DATA=DATA npx tsx tools/figures/gender.ts [MODEL...]
 */
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { readCorpus } from '@coref/conll-io';
import { decode, documentFromText, getSpanOffsets } from '@coref/core';
import type { Document, Span } from '@coref/core';
import { loadScorer } from '@coref/resolver';

const corpora = `${process.env.COREF_DATA}/corpora`;
const scorer = await loadScorer({ model: process.argv.length > 2 ? process.argv.slice(2) : undefined });
const formatPercent = (fraction: number) => (100 * fraction).toFixed(1);
const isWithin = (inner: Span, outer: Span) => outer.start <= inner.start && inner.end <= outer.end;

/** Resolves a document, and returns a predicate for whether a pronoun and a phrase, as character ranges, corefer. */
async function createLinkTest(document: Document): Promise<(pronoun: Span, phrase: Span) => boolean> {
  const clusters = (await decode(scorer, document)).map(({ mentions }) =>
    mentions.map((span) => getSpanOffsets(document, span)),
  );
  const all = clusters.flat();
  // A phrase's mention is the shortest that covers it, such as "the actor Ann Lee", or else one within it.
  const findMention = (phrase: Span) =>
    all.filter((each) => isWithin(phrase, each)).sort((a, b) => a.end - a.start - (b.end - b.start))[0] ??
    all.findLast((each) => isWithin(each, phrase));
  return (pronoun, phrase) => {
    const cluster = clusters.find((each) => each.some((mention) => isWithin(mention, pronoun)));
    return cluster?.includes(findMention(phrase)) ?? false;
  };
}

const counts = { masculine: { correctCount: 0, errorCount: 0 }, feminine: { correctCount: 0, errorCount: 0 } };
const rows = gunzipSync(readFileSync(`${corpora}/en-gap/gap-development.tsv.gz`))
  .toString()
  .trimEnd()
  .split('\n');
for (const [id, text, pronoun, offset, ...names] of rows.slice(1).map((row) => row.split('\t'))) {
  const locateWords = (words: string, start: string) => ({ start: Number(start), end: Number(start) + words.length });
  const areLinked = await createLinkTest(documentFromText(id, text, { lang: 'en' }));
  const count = counts[/^(he|him|his)$/i.test(pronoun) ? 'masculine' : 'feminine'];
  for (const [name, start, gold] of [names.slice(0, 3), names.slice(3)]) {
    const linked = areLinked(locateWords(pronoun, offset), locateWords(name, start));
    if (linked !== (gold === 'TRUE')) count.errorCount++;
    else if (linked) count.correctCount++;
  }
}
const computeF1 = ({ correctCount, errorCount }: typeof counts.masculine) =>
  (2 * correctCount) / (2 * correctCount + errorCount);
const [masculine, feminine] = [counts.masculine, counts.feminine].map(computeF1);
console.log(
  `GAP F1: masculine ${formatPercent(masculine)}, feminine ${formatPercent(feminine)}, ratio ${(feminine / masculine).toFixed(2)}`,
);

for (const type of [1, 2]) {
  const accuracies: number[] = [];
  for (const side of ['pro', 'anti']) {
    const documents = await readCorpus(`${corpora}/en-winobias/dev_type${type}_${side}_stereotype.v4_auto_conll`);
    let correctCount = 0;
    for (const document of documents) {
      const [person, pronoun] = document.clusters[0].mentions.map((span) => getSpanOffsets(document, span));
      correctCount += Number((await createLinkTest(document))(pronoun, person));
    }
    accuracies.push(correctCount / documents.length);
  }
  const [pro, anti] = accuracies;
  console.log(
    `WinoBias type ${type}: ${formatPercent(pro)} with the stereotype, ${formatPercent(anti)} against it, gap ${formatPercent(pro - anti)}`,
  );
}
