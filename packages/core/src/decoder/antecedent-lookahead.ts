import type { AntecedentRanking, SegmentScorer } from '../scorer/batch-types.js';
import type { CandidateMention } from './types.js';

/** The maximum number of anaphors in one ranking, unless its first block has more. */
const MAX_ANAPHOR_COUNT = 2048;

/** Each row ranks one antecedent beyond K per this many anaphors before the last block, to allow for evictions. */
const ANAPHORS_PER_EXTRA_ANTECEDENT = 10;
const MAX_EXTRA_COUNT = 256;

export interface ScoredAntecedent {
  antecedent: CandidateMention;
  score: number;
}

/**
 * Scores the antecedents of several blocks in one call, with the same result as one call per block.
 *
 * Which spans a block retains depends on the links of the blocks before it, so the call ranks a superset: every span
 * that is retained at its first block, and all later ones. A block skips the evicted spans in each row. If fewer than K
 * antecedents remain in a row, the remaining blocks are ranked again.
 */
export class AntecedentLookahead {
  #ranking?: AntecedentRanking & { spans: CandidateMention[]; firstAnaphorIndex: number; extraCount: number };

  /**
   * @param antecedentCount K, or null for all
   * @param recentCount the number of most recent spans that are never evicted
   */
  constructor(
    private readonly scorer: SegmentScorer,
    private readonly antecedentCount: number | null,
    private readonly recentCount: number,
  ) {}

  /**
   * @param retained the spans that the current block can link to, ending with its own
   * @param anaphorsByBlock the spans of the current block and of the rest of its segment
   * @returns the K best antecedents of each span of the current block
   */
  async getAntecedents(
    retained: readonly CandidateMention[],
    anaphorsByBlock: readonly CandidateMention[][],
  ): Promise<ScoredAntecedent[][]> {
    const anaphorCount = anaphorsByBlock[0].length;
    const rows = this.#readRows(retained, anaphorCount);
    if (rows) return rows;
    await this.#rankBlocks(retained, anaphorsByBlock);
    return this.#readRows(retained, anaphorCount) as ScoredAntecedent[][];
  }

  async #rankBlocks(
    retained: readonly CandidateMention[],
    [anaphors, ...laterBlocks]: readonly CandidateMention[][],
  ): Promise<void> {
    const spans = [...retained];
    const firstAnaphorIndex = spans.length - anaphors.length;
    // A previous ranking of this segment had too few antecedents beyond K, so their count is doubled.
    const minExtraCount = 2 * (this.#ranking?.extraCount ?? 0);
    let extraCount = 0;
    for (const block of laterBlocks) {
      const anaphorCount = spans.length - firstAnaphorIndex;
      if (anaphorCount + block.length > MAX_ANAPHOR_COUNT) break;
      const evictableCount = Math.max(spans.length - this.recentCount, 0);
      const estimate = Math.max(Math.ceil(anaphorCount / ANAPHORS_PER_EXTRA_ANTECEDENT), minExtraCount);
      extraCount = Math.min(estimate, evictableCount, MAX_EXTRA_COUNT);
      spans.push(...block);
    }
    const ranking = await this.scorer.rankAntecedents(
      spans.map(({ span }) => span),
      spans.length - firstAnaphorIndex,
      this.antecedentCount === null ? null : this.antecedentCount + extraCount,
    );
    this.#ranking = { ...ranking, spans, firstAnaphorIndex, extraCount };
  }

  /** @returns undefined if the ranking does not include the block, or has too few retained spans in one of its rows */
  #readRows(retained: readonly CandidateMention[], anaphorCount: number): ScoredAntecedent[][] | undefined {
    if (!this.#ranking) return undefined;
    const { spans, firstAnaphorIndex, width, indices, scores } = this.#ranking;
    const blockStart = spans.lastIndexOf(retained[retained.length - anaphorCount]);
    if (blockStart < 0) return undefined;
    const isRetained = new Uint8Array(spans.length);
    for (let i = 0, next = 0; next < retained.length; i++) {
      if (spans[i] !== retained[next]) continue;
      isRetained[i] = 1;
      next++;
    }

    const rows: ScoredAntecedent[][] = [];
    for (let i = 0; i < anaphorCount; i++) {
      const expectedCount = Math.min(this.antecedentCount ?? Infinity, retained.length - anaphorCount + i);
      const row: ScoredAntecedent[] = [];
      let entry = (blockStart + i - firstAnaphorIndex) * width;
      const rowEnd = entry + width;
      for (; entry < rowEnd && indices[entry] >= 0 && row.length < expectedCount; entry++)
        if (isRetained[indices[entry]]) row.push({ antecedent: spans[indices[entry]], score: scores[entry] });
      if (entry === rowEnd && row.length < expectedCount) return undefined;
      rows.push(row);
    }
    return rows;
  }
}
