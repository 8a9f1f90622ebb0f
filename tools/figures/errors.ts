/**
 * Classifies a response's errors, as shares of the key's mentions.
 *
 *     npx tsx tools/figures/errors.ts KEY RESPONSE [KEY RESPONSE]...
 *
 * Each pair is a column. A response is what `coref evaluate KEY --out RESPONSE` writes.
 */
import { readCorpus } from '@coref/conll-io';
import { anchorImplicitMentions, compareSpans, getSpanKey, spanText } from '@coref/core';
import type { Document, MentionSpan } from '@coref/core';

/** About two encoder windows, which is the longest distance within a training example. */
const LONG_DISTANCE_WORDS = 700;

/** Maps each mention's span key to the mention and its antecedents. */
function indexMentions(document: Document): Map<string, { span: MentionSpan; earlier: MentionSpan[] }> {
  return new Map(
    anchorImplicitMentions(document).clusters.flatMap(({ mentions }) =>
      mentions
        .toSorted(compareSpans)
        .map((span, i, all) => [getSpanKey(span), { span, earlier: all.slice(0, i) }] as const),
    ),
  );
}

function* classifyErrors(key: Document, response: Document): Generator<string> {
  const [gold, predicted] = [key, response].map(indexMentions);
  const spurious = new Set([...predicted].filter(([name]) => !gold.has(name)).map(([, { span }]) => span));
  const getText = (span: MentionSpan) => spanText(key, span).toLowerCase();
  for (const [name, { span, earlier }] of gold) {
    const predictedAntecedents = predicted.get(name)?.earlier;
    if (!predictedAntecedents) {
      const overlapping = [...spurious].find(
        ({ start, end, kind }) => !kind && !span.kind && (start === span.start || end === span.end),
      );
      yield overlapping && spurious.delete(overlapping) ? 'Mention with a wrong boundary' : 'Missed mention';
      continue;
    }
    const detectedAntecedents = earlier.filter((each) => predicted.has(getSpanKey(each)));
    if (detectedAntecedents.some((each) => predictedAntecedents.some((other) => compareSpans(each, other) === 0)))
      continue;
    if (predictedAntecedents.length > 0)
      yield detectedAntecedents.length > 0 ? 'Link to the wrong entity' : 'Link from a first mention';
    else if (detectedAntecedents.length === 0) continue;
    else if (span.start - detectedAntecedents[detectedAntecedents.length - 1].start > LONG_DISTANCE_WORDS)
      yield `Missed link, over ${LONG_DISTANCE_WORDS} words back`;
    else
      yield `Missed link, to ${detectedAntecedents.some((each) => getText(each) === getText(span)) ? 'the same' : 'other'} words`;
  }
  yield* [...spurious].map(() => 'Extra mention');
}

const files = process.argv.slice(2);
const shares = new Map<string, number[]>();
for (let column = 0; column < files.length / 2; column++) {
  const [key, response] = await Promise.all(files.slice(2 * column, 2 * column + 2).map((file) => readCorpus(file)));
  const total = key.reduce((sum, document) => sum + indexMentions(document).size, 0);
  for (const error of key.flatMap((document, i) => [...classifyErrors(document, response[i])])) {
    const row = shares.get(error) ?? Array<number>(files.length / 2).fill(0);
    shares.set(error, row.with(column, row[column] + 100 / total));
  }
}
const sumRow = (row: number[]) => row.reduce((a, b) => a + b);
for (const [error, row] of [...shares].sort(([, a], [, b]) => sumRow(b) - sumRow(a)))
  console.log(`| ${error} | ${row.map((share) => share.toFixed(1)).join(' | ')} |`);
