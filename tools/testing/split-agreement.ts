import { documentFromText, getSpanKey, getSpanOffsets, type Document, type Span, type TextOptions } from '@coref/core';

export interface SplitAgreement {
  wordF1: number;
  sentenceF1: number;
  /** The share of gold mentions that are not a range of words within one sentence after splitting. */
  inexpressibleShare: number;
}

/** Compares `documentFromText` with the gold words, sentences and mentions of documents from `readRunningTexts`. */
export function measureSplitAgreement(corpus: readonly Document[], options?: TextOptions): SplitAgreement {
  const pairs = corpus.map((gold) => [gold, documentFromText(gold.id, gold.text, options)]);
  const computeF1 = (getRanges: (document: Document) => Span[]): number => {
    let [matchedCount, totalCount] = [0, 0];
    for (const [expected, actual] of pairs.map((pair) => pair.map(getRanges))) {
      const keys = new Set(expected.map(getSpanKey));
      matchedCount += 2 * actual.filter((range) => keys.has(getSpanKey(range))).length;
      totalCount += expected.length + actual.length;
    }
    return matchedCount / totalCount;
  };
  const expressible = pairs.flatMap(([gold, { words, sentences }]) => {
    const [sentenceByStart, sentenceByEnd] = (['start', 'end'] as const).map(
      (edge) =>
        new Map(
          sentences.flatMap(({ start, end }, index) => words.slice(start, end).map((word) => [word[edge], index])),
        ),
    );
    return gold.clusters
      .flatMap(({ mentions }) => mentions.map((mention) => getSpanOffsets(gold, mention)))
      .map(({ start, end }) => sentenceByStart.has(start) && sentenceByStart.get(start) === sentenceByEnd.get(end));
  });
  return {
    wordF1: computeF1(({ words }) => words),
    sentenceF1: computeF1((document) => document.sentences.map((sentence) => getSpanOffsets(document, sentence))),
    inexpressibleShare: expressible.filter((isExpressible) => !isExpressible).length / expressible.length,
  };
}
