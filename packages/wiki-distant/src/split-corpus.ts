import { Random, type Document } from '@coref/core';
import { validateInteger } from './validate-integer.js';

export type Split = 'train' | 'dev' | 'test';

export interface SplitOptions {
  /** The number of documents in each split. Default: 250 as in the paper, but at most a tenth of the corpus. */
  dev?: number;
  test?: number;
  /** The random seed. Default: 0. */
  seed?: number;
}

const DEFAULT_SPLIT_SIZE = 250;

/**
 * Samples dev and test documents uniformly from a stream, and keeps only the sample in memory. The sample depends on
 * the seed and the document ids, not on their order.
 * @returns The train documents, then dev, then test.
 * @throws InputError if `dev` or `test` is not a non-negative integer.
 */
export async function* splitCorpus(
  documents: AsyncIterable<Document> | Iterable<Document>,
  { dev, test, seed = 0 }: SplitOptions = {},
): AsyncGenerator<{ split: Split; document: Document }> {
  validateInteger('dev', dev ?? 0, 0);
  validateInteger('test', test ?? 0, 0);
  const sampleSize = (dev ?? DEFAULT_SPLIT_SIZE) + (test ?? DEFAULT_SPLIT_SIZE);
  /** The documents with the lowest sort keys so far, in ascending order. */
  const sample: { sortKey: number; document: Document }[] = [];
  let documentCount = 0;
  for await (const document of documents) {
    documentCount++;
    const sortKey = new Random(seed, 'split', document.id).next();
    sample.splice(sample.findLastIndex((other) => other.sortKey <= sortKey) + 1, 0, { sortKey, document });
    for (const evicted of sample.splice(sampleSize)) yield { split: 'train', document: evicted.document };
  }
  const defaultSize = Math.min(DEFAULT_SPLIT_SIZE, Math.floor(documentCount / 10));
  const splits = {
    dev: sample.splice(0, dev ?? defaultSize),
    test: sample.splice(0, test ?? defaultSize),
    train: sample,
  };
  for (const split of ['train', 'dev', 'test'] as const) {
    for (const { document } of splits[split]) yield { split, document };
  }
}
