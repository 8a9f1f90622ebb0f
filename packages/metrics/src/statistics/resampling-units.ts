import type { Document } from '@coref/core';
import { createArgumentError } from '@coref/core/internal';
import { alignDocuments } from '../alignment/align-corpus.js';
import { alignMentions, type Alignment } from '../alignment/align-mentions.js';
import { groupBy } from '../collections.js';
import { countMetrics } from '../metrics/count-metrics.js';
import type { Rules, ScoreOptions } from '../options.js';
import type { Counts } from '../metrics/counts.js';

export interface UnitOptions extends ScoreOptions {
  /** Splits documents at sentence boundaries into blocks of about this many words, each scored as a document. */
  blockWords?: number;
}

/** Returns each word's block index. A remainder of less than `size / 2` words is merged into the last block. */
function assignWordsToBlocks({ words, sentences }: Document, size: number): Int32Array {
  const blocks = new Int32Array(words.length + 1);
  let block = 0;
  let blockStart = 0;
  for (const { start, end } of sentences) {
    if (start - blockStart >= size && words.length - start >= size / 2) [block, blockStart] = [block + 1, start];
    blocks.fill(block, start, end + 1);
  }
  return blocks;
}

function splitAlignment(alignment: Alignment, blockByWord: Int32Array): Alignment[] {
  const count = blockByWord[blockByWord.length - 1] + 1;
  const blocks = Array.from({ length: count }, (): Alignment => ({ ...alignment, key: [], response: [] }));
  for (const side of ['key', 'response'] as const) {
    for (const ids of alignment[side]) {
      for (const [block, part] of groupBy(ids, (id) => blockByWord[alignment.wordIndices[id]]))
        blocks[block][side].push(part);
    }
  }
  return blocks;
}

/** Returns the metric counts of each document, or of each block, in the key's order. */
export function countUnits(
  key: readonly Document[],
  response: readonly Document[],
  rules: Rules,
  options: UnitOptions,
): Counts[] {
  const { blockWords } = options;
  if (blockWords !== undefined && !(blockWords >= 1))
    throw createArgumentError('blockWords', 'a number of at least 1', blockWords);
  return alignDocuments(key, response, options).flatMap((pair) => {
    const alignment = alignMentions(pair.key, pair.response, rules);
    const units = blockWords ? splitAlignment(alignment, assignWordsToBlocks(pair.key, blockWords)) : [alignment];
    return units.map((unit) => countMetrics(unit, rules.reference));
  });
}
