import { Model } from '@huggingface/tokenizers';
import { findPieceId, getPieceText } from './pieces.js';
import type { Pieces } from './pieces.js';

/** SentencePiece scores an unknown character this much below the lowest-scoring piece. */
const UNKNOWN_PENALTY = 10;

/**
 * Unigram segmentation of one word. The library's model takes most of a second to build a trie of XLM-R's
 * 250,000 pieces, overflows the stack on a very long word, and tokenizes the text "</s>" as the special piece.
 */
export class WordUnigram extends Model {
  private readonly excludedIds: Set<number>;

  constructor(
    private readonly pieces: Pieces,
    unkTokenId: number,
    specialTokens: readonly string[],
  ) {
    super({ type: 'Unigram', vocab: [], unk_id: unkTokenId });
    this.unk_token_id = unkTokenId;
    this.unk_token = getPieceText(pieces, unkTokenId);
    this.excludedIds = new Set([-1, unkTokenId, ...specialTokens.map((text) => findPieceId(pieces, text))]);
  }

  encode(parts: string[]): string[] {
    return parts.flatMap((part) => this.segmentWord(part));
  }

  /** Viterbi decoding. Ties are broken in favor of the longer last piece, as in the Rust library. */
  private segmentWord(text: string): string[] {
    const { pieces } = this;
    // For each prefix: the score of its best segmentation, and the start and id of its last piece.
    const bestScores = new Array<number>(text.length + 1).fill(-Infinity).fill(0, 0, 1);
    const starts = new Array<number>(text.length + 1).fill(0);
    const ids = new Array<number | undefined>(text.length + 1).fill(undefined);
    let start = 0;
    for (const character of text) {
      const next = start + character.length;
      for (let end = next; end <= Math.min(text.length, start + pieces.longest); end++) {
        const found = findPieceId(pieces, text, start, end);
        const id = this.excludedIds.has(found) ? undefined : found;
        if (id === undefined && end > next) continue;
        const score = bestScores[start] + (id === undefined ? pieces.lowestScore - UNKNOWN_PENALTY : pieces.scores[id]);
        if (score > bestScores[end]) [bestScores[end], starts[end], ids[end]] = [score, start, id];
      }
      start = next;
    }

    const tokens: string[] = [];
    for (let end = text.length, afterUnknown = false; end > 0; end = starts[end]) {
      const [token, id] = [text.slice(starts[end], end), ids[end]];
      const isUnknown = id === undefined;
      // `Tokenizer.encode` maps tokens to ids through `tokens_to_ids`.
      if (!isUnknown) this.tokens_to_ids.set(getPieceText(pieces, id), id);
      // A run of unknown characters is one token.
      if (!(isUnknown && afterUnknown)) tokens.push(token);
      afterUnknown = isUnknown;
    }
    return tokens.reverse();
  }
}
