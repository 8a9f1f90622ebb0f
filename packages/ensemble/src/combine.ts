import type { Document, DocumentScorer, MentionSpan, Scorer } from '@coref/core';
import { validateArgument } from '@coref/core/internal';
import { ABSTAINED, addAbstentions } from './abstentions.js';
import { createDisposalMethods, validateMembers } from './ensemble.js';
import type { Ensemble } from './ensemble.js';
import { mergeDecodingSettings } from './merge-decoding.js';

/** Without a batch scorer, each document in flight keeps its windows' word vectors in memory. */
const MAX_UNBATCHED_CONCURRENCY = 32;

export interface Pair {
  anaphor: MentionSpan;
  antecedent: MentionSpan;
}

/**
 * Reduces the members' logits for one span or pair to one logit. `scores` has an entry for every member; that of a
 * member that abstains is the mean of the others'.
 */
export interface Combination {
  mention(scores: readonly number[], span: MentionSpan): number;
  pair(scores: readonly number[], pair: Pair): number;
}

/**
 * Creates an ensemble with a custom rule. Mention scores are combined and pruned once, the mean of the coarse scores chooses one set of
 * antecedents, and every member scores those. Spans are word ranges, so the members' encoders may differ.
 * A member abstains on implicit mentions of a kind that it lacks, and on their pairs, and on whether a span wider
 * than its `maxSpanWidth` is a mention.
 * @param createCombination called once for each document
 * @throws InputError if an argument is invalid
 */
export function combine(members: readonly Scorer[], createCombination: (document: Document) => Combination): Ensemble {
  validateMembers(members);
  validateArgument('createCombination', createCombination, typeof createCombination === 'function', 'a function');
  const decoding = mergeDecodingSettings(members.map(({ decoding }) => decoding));
  return {
    ...createDisposalMethods(members),
    decoding,
    concurrency: Math.min(MAX_UNBATCHED_CONCURRENCY, ...members.map(({ concurrency = 1 }) => concurrency)),
    async open(document, cache) {
      const combination = createCombination(document);
      const documentScorers: DocumentScorer[] = [];
      // Sequential, since concurrent calls would compete for cores, and the first member fills the cache for the others.
      const callMembers = async <T>(call: (scorer: DocumentScorer) => T | Promise<T>) => {
        const results: T[] = [];
        for (const scorer of documentScorers) results.push(await call(scorer));
        return results;
      };
      const close = async () => void (await callMembers((scorer) => scorer.close?.()));
      try {
        for (const member of members) {
          const scorer = await member.open(document, cache);
          const { implicitKinds: kinds = [], maxSpanWidth } = member.decoding;
          const canAbstain = kinds.length < decoding.implicitKinds.length || maxSpanWidth < decoding.maxSpanWidth;
          documentScorers.push(canAbstain ? addAbstentions(scorer, member.decoding) : scorer);
        }
      } catch (error) {
        await close();
        throw error;
      }

      let activeSpans: readonly MentionSpan[] = [];
      let anaphors: readonly MentionSpan[] = [];
      return {
        async mentionScores(candidates) {
          const scores = await callMembers((scorer) => scorer.mentionScores(candidates));
          return combineScores(scores, (column, i) => combination.mention(column, candidates[i]));
        },
        async hold(spans, count) {
          [activeSpans, anaphors] = [spans, spans.slice(-count)];
          await callMembers((scorer) => scorer.hold(spans, count));
        },
        coarseScores: async () => combineScores(await callMembers((scorer) => scorer.coarseScores()), computeMean),
        async pairScores(antecedents) {
          const width = antecedents.length / anaphors.length;
          const scores = await callMembers((scorer) => scorer.pairScores(antecedents));
          return combineScores(scores, (column, i) =>
            combination.pair(column, {
              anaphor: anaphors[Math.floor(i / width)],
              antecedent: activeSpans[antecedents[i]],
            }),
          );
        },
        close,
      };
    },
  };
}

export function computeMean(scores: readonly number[]): number {
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

function combineScores(
  scores: readonly Float32Array[],
  merge: (column: number[], index: number) => number,
): Float32Array {
  const merged = new Float32Array(scores[0].length);
  for (let i = 0; i < merged.length; i++) {
    const column = [];
    for (const member of scores) column.push(member[i]);
    if (!column.includes(ABSTAINED)) {
      merged[i] = merge(column, i);
      continue;
    }
    const votes = column.filter((score) => score !== ABSTAINED);
    const imputed = column.map((score) => (score === ABSTAINED && votes.length > 0 ? computeMean(votes) : score));
    merged[i] = votes.length > 0 ? merge(imputed, i) : ABSTAINED;
  }
  return merged;
}
