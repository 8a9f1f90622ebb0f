/** The feeds and results of `buildAntecedentGraph`. */
import type { AntecedentRanking } from '@coref/core';
import { validateScores } from '@coref/core/internal';
import type { Feeds } from '@coref/graph';
import { attributeNames } from '../span-attributes.js';
import type { Attributes } from '../span-attributes.js';

/** At least two spans of one document, of which the last `anaphorCount` need their `width` best antecedents. */
export interface RankingRequest {
  states: readonly Float32Array[];
  attributes: Attributes;
  anaphorCount: number;
  width: number;
}

/**
 * Concatenates the requests' spans. The feeds have each anaphor's span index, and the index of its document's first
 * span. `bandOffsets` ranges up to the largest number of earlier spans, and `ranks` to the largest `width`.
 * @returns the feeds, and a function that splits the outputs by request
 */
export function collateRankings(requests: readonly RankingRequest[]) {
  const spanCount = requests.reduce((count, { states }) => count + states.length, 0);
  const anaphorTotal = requests.reduce((count, { anaphorCount }) => count + anaphorCount, 0);
  const rankCount = requests.reduce((count, { width }) => Math.max(count, width), 0);
  const bandSize = requests.reduce((size, { states }) => Math.max(size, states.length - 1), 0);
  const stateSize = requests[0].states[0].length;
  const states = new Float32Array(spanCount * stateSize);
  const attributes = attributeNames.map(() => new Int32Array(spanCount));
  const [anaphorIndices, firstSpanIndices] = [new Int32Array(anaphorTotal), new Int32Array(anaphorTotal)];
  let [spanIndex, row] = [0, 0];
  for (const request of requests) {
    attributeNames.forEach((name, i) => attributes[i].set(request.attributes[name], spanIndex));
    firstSpanIndices.fill(spanIndex, row, row + request.anaphorCount);
    for (const state of request.states) states.set(state, stateSize * spanIndex++);
    for (let i = spanIndex - request.anaphorCount; i < spanIndex; i++) anaphorIndices[row++] = i;
  }
  const feeds: Feeds = {
    ...Object.fromEntries(attributeNames.map((name, i) => [`spans.${name}`, attributes[i]])),
    states,
    anaphorIndices,
    firstSpanIndices,
    bandOffsets: new Int32Array(bandSize).map((_, offset) => offset),
    ranks: new Int32Array(rankCount).map((_, rank) => rank),
  };

  const splitOutputs = (outputs: { indices: Int32Array; scores: Float32Array }): AntecedentRanking[] => {
    let batchRow = 0;
    return requests.map(({ states: { length }, anaphorCount, width }) => {
      const indices = new Int32Array(anaphorCount * width).fill(-1);
      const scores = new Float32Array(indices.length);
      for (let i = 0; i < anaphorCount; i++, batchRow++) {
        const count = Math.min(width, length - anaphorCount + i);
        for (let rank = 0; rank < count; rank++) {
          indices[i * width + rank] = outputs.indices[batchRow * rankCount + rank];
          scores[i * width + rank] = outputs.scores[batchRow * rankCount + rank];
        }
      }
      return { width, indices, scores: validateScores(scores, indices.length, 'pair') };
    });
  };
  return { feeds, splitOutputs };
}
