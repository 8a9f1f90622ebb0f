import type { Document, MentionSpan } from '../document/types.js';
import { validateArgument } from '../utils/validate-argument.js';
import type { Decoding } from './decoding.js';
import type { Scorer } from './types.js';

/** A scorer as plain functions. They return logits, or promises of them. */
export interface ScorerDefinition {
  /** A span with a logit above 0 is a mention. */
  scoreMention(span: MentionSpan, document: Document): number | Promise<number>;
  /** The logit of a pair. A new entity has logit 0, and is chosen unless an antecedent's entity is more probable. */
  scorePair(anaphor: MentionSpan, antecedent: MentionSpan, document: Document): number | Promise<number>;
  /** A cheap estimate of `scorePair` that selects the `decoding.antecedents` best antecedents. Default: `scorePair`. */
  scoreCoarse?: ScorerDefinition['scorePair'];
  /** Overrides the defaults: spans of up to 30 words, all antecedents, linking to the best one, and singletons. */
  decoding?: Partial<Decoding>;
}

const DEFAULT_DECODING: Decoding = {
  maxSpanWidth: 30,
  pruning: 'positive',
  spansPerWord: 2,
  antecedents: null,
  link: 'antecedent',
  singletons: true,
};

/**
 * Creates a `Scorer` from a function that scores a span and one that scores a pair. `scorePair` receives only pairs in
 * which the antecedent precedes the anaphor. Calls do not overlap.
 * @throws InputError if `scoreMention`, `scorePair` or `scoreCoarse` is not a function.
 */
export function createScorer(definition: ScorerDefinition): Scorer {
  const { scoreMention, scorePair, scoreCoarse = scorePair, decoding } = { ...definition };
  for (const [name, value] of Object.entries({ scoreMention, scorePair, scoreCoarse })) {
    validateArgument(name, value, typeof value === 'function', 'a function');
  }
  return {
    decoding: { ...DEFAULT_DECODING, ...decoding },
    open(document) {
      let spans: readonly MentionSpan[] = [];
      let anaphorCount = 0;
      /** Scores an [anaphorCount, width] matrix. Entries that the decoder ignores are 0. */
      const scoreRows = (score: typeof scorePair, width: number, getAntecedentIndex: (entry: number) => number) =>
        computeScores(anaphorCount * width, (entry) => {
          const anaphorIndex = spans.length - anaphorCount + Math.floor(entry / width);
          const isPadding = entry % width >= anaphorIndex;
          return isPadding ? 0 : score(spans[anaphorIndex], spans[getAntecedentIndex(entry)], document);
        });
      return {
        mentionScores: (candidates) =>
          computeScores(candidates.length, (index) => scoreMention(candidates[index], document)),
        async hold(activeSpans, count) {
          [spans, anaphorCount] = [activeSpans, count];
        },
        coarseScores: () => scoreRows(scoreCoarse, spans.length, (entry) => entry % spans.length),
        pairScores: (indices) => scoreRows(scorePair, indices.length / anaphorCount, (entry) => indices[entry]),
      };
    },
  };
}

async function computeScores(
  count: number,
  getScore: (index: number) => number | Promise<number>,
): Promise<Float32Array> {
  const scores = new Float32Array(count);
  for (let index = 0; index < count; index++) {
    const score = getScore(index);
    scores[index] = typeof score === 'number' ? score : await score;
  }
  return scores;
}
