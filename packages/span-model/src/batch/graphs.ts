/** The network as two graphs over a batch of segments. The scores of several members are averaged inside each. */
import type { Encoder } from '@coref/encoder';
import { applyFrozenLayers, createPackedTokens, countFrozenLayers, WORD_EMBEDDINGS } from '@coref/encoder/internal';
import {
  add,
  addAll,
  and,
  ANY,
  cast,
  concat,
  constant,
  div,
  equal,
  gather,
  gatherColumns,
  input,
  getLength,
  less,
  lookUp,
  minimum,
  mod,
  mul,
  not,
  reshape,
  sum,
  toFloat32,
  selectTopK,
  unsqueeze,
} from '@coref/graph';
import { findTrueIndices, sliceColumns } from '@coref/graph/internal';
import type { Tensor } from '@coref/graph';
import type { Precision } from '@coref/graph/internal';
import { getCellSpan, getKindId, getSlotCount } from '../cells.js';
import type { Network } from '../network/layers.js';
import { computeCoarseLogits, computePairLogits } from '../network/antecedent-scorer.js';
import type { Spans } from '../network/antecedent-scorer.js';
import { createAdditiveMask } from '../network/layers.js';
import { computeMentionLogits } from '../network/mention-scorer.js';
import { computeSpanVectors } from '../network/span-vectors.js';
import { getEncoderDepth, computeLayerStates, computeWordVectors } from '../network/word-vectors.js';
import { TUNED_IDS, TUNED_ROWS } from '../weights.js';
import type { Weights } from '../weights.js';

/** One model of a batch scorer. All members have the same cell layout, and share the encoder's frozen layers. */
export interface BatchMember {
  network: Network;
  weights: Weights;
  /** The size of a span vector. */
  spanSize: number;
}

/**
 * From token ids to each block's best cells and their span vectors. `collateSegments` documents the inputs.
 * The outputs have a row for each cell that is kept, in order of block and rank, and then for each of `givenCells`.
 */
export function buildMentionGraph(encoder: Encoder, members: readonly BatchMember[], precision: Precision) {
  const layout = members[0].network;
  const slotCount = getSlotCount(layout);
  const words = buildWordVectors(encoder, members, precision);
  const memberScores = members.map(({ network }, i) => computeMentionLogits(network, words[i])); // each [words, slots]
  const scores = computeMean(memberScores);
  const { cells: rankedCells, isKept } = rankCells(scores, slotCount);
  const givenCells = input('givenCells', 'int', [ANY]);
  const rowIndices = findTrueIndices(concat([reshape(isKept, [ANY]), not(less(givenCells, 0))], 0));
  const cells = lookUp(concat([reshape(rankedCells, [ANY]), givenCells], 0), rowIndices);

  const slotSpans = Array.from({ length: slotCount }, (_, slot) => getCellSpan(layout, 0, slot));
  const [starts, slots] = [div(cells, slotCount), mod(cells, slotCount)];
  const ends = add(starts, lookUp(constant(Int32Array.from(slotSpans, ({ end }) => end)), slots));
  const kinds = lookUp(constant(Int32Array.from(slotSpans, ({ kind }) => getKindId(kind))), slots);
  const getCellScores = (all: Tensor) => lookUp(reshape(all, [ANY]), cells);
  // A span's state: for each member, its span vector and then its own mention score.
  const states = members.flatMap(({ network }, i) => [
    computeSpanVectors(network, words[i], starts, ends, kinds),
    unsqueeze(getCellScores(memberScores[i]), 1),
  ]);
  // A NaN need not rank among the best cells, so the sum of scores is used to detect NaN.
  return { rowIndices, cells, scores: getCellScores(scores), states: concat(states, 1), scoreTotal: sum(scores) };
}

/** From span states to each anaphor's best antecedents and their pair scores. `collateRankings` documents the inputs. */
export function buildAntecedentGraph(members: readonly BatchMember[]) {
  const states = input('states', 'float', [ANY, getStateSize(members)]);
  const anaphorIndices = input('anaphorIndices', 'int', [ANY]);
  let stateOffset = 0;
  const takeColumns = (count: number) => sliceColumns(states, stateOffset, (stateOffset += count));
  const sides = members.map(({ network, spanSize }) => {
    const spans: Spans = {
      vectors: takeColumns(spanSize),
      mentionScores: reshape(takeColumns(1), [ANY]),
      attribute: (name) => input(`spans.${name}`, 'int', [ANY]),
    };
    const anaphors: Spans = {
      vectors: gather(spans.vectors, anaphorIndices),
      mentionScores: lookUp(spans.mentionScores, anaphorIndices),
      attribute: (name) => lookUp(spans.attribute(name), anaphorIndices),
    };
    return [network, anaphors, spans] as const;
  });

  const band = add(input('firstSpanIndices', 'int', [ANY, 1]), input('bandOffsets', 'int', [ANY])); // [anaphors, band]
  const ownIndices = unsqueeze(anaphorIndices, 1);
  const candidates = minimum(band, ownIndices);
  const coarse = computeMean(sides.map((side) => computeCoarseLogits(...side, candidates)));
  const indices = selectTopK(
    add(coarse, createAdditiveMask(less(band, ownIndices))),
    getLength(input('ranks', 'int', [ANY])),
  );
  const antecedents = gatherColumns(candidates, indices);
  return { indices, scores: computeMean(sides.map((side) => computePairLogits(...side, antecedents))) };
}

/** The number of floats that represent a span between the two graphs. */
function getStateSize(members: readonly BatchMember[]): number {
  return members.reduce((size, { spanSize }) => size + spanSize + 1, 0);
}

/** Each member's word vectors, [words, hiddenSize] in float32. */
function buildWordVectors(encoder: Encoder, members: readonly BatchMember[], precision: Precision): Tensor[] {
  const { vocabSize, width } = encoder.config;
  const ids = input('ids', 'int', [ANY]);
  const embeddings = encoder.checkpoint.gatherRows(WORD_EMBEDDINGS, [vocabSize, width], ids);
  const createTokens = (states: Tensor) => createPackedTokens(states, encoder.placement.device, precision);
  const frozenCounts = members.map(({ network }) =>
    countFrozenLayers(network.tuning, getEncoderDepth(network, encoder)),
  );
  const frozenStates = applyFrozenLayers(encoder, createTokens(embeddings), Math.max(...frozenCounts), precision);
  return members.map(({ network, weights }, i) => {
    const states =
      network.tuning.method === 'all'
        ? replaceTunedEmbeddings(embeddings, ids, weights, vocabSize)
        : frozenStates[frozenCounts[i]];
    const layers = [...computeLayerStates(network, encoder, createTokens(states))];
    return computeWordVectors(network, new Map(layers.map(([layer, x]) => [layer, toFloat32(x)])));
  });
}

function replaceTunedEmbeddings(embeddings: Tensor, ids: Tensor<'int'>, weights: Weights, vocabSize: number): Tensor {
  const [tunedIds, tunedRows] = [weights.get(TUNED_IDS), weights.get(TUNED_ROWS)];
  if (!tunedRows || !tunedIds?.data.length) return embeddings;
  // Row 0 is zeros, for the tokens without a tuned embedding.
  const rowsById = new Int32Array(vocabSize);
  tunedIds.data.forEach((id, row) => (rowsById[id] = row + 1));
  const zeroRow = constant(new Float32Array(tunedRows.shape[1]), tunedRows.shape.with(0, 1));
  const rows = lookUp(constant(rowsById), ids);
  const tuned = gather(concat([zeroRow, constant(tunedRows.data, tunedRows.shape)], 0), rows);
  return add(mul(embeddings, unsqueeze(cast(equal(rows, 0), 'float'), 1)), tuned);
}

/** The decoder's pruning for all blocks at once. Both results are [blocks, ranks]. */
function rankCells(scores: Tensor /* [words, slots] */, slotCount: number) {
  const blockWords = input('blockWords', 'int', [ANY, ANY]);
  const maxWidths = input('maxWidths', 'int', [ANY, ANY, 1]);
  const isCandidate = not(less(maxWidths, input('slotWidths', 'int', [ANY, 1, slotCount])));
  const blockScores = reshape(add(gather(scores, blockWords), createAdditiveMask(isCandidate)), [[blockWords, 0], ANY]);
  const ranks = input('ranks', 'int', [ANY]);
  const best = selectTopK(blockScores, getLength(ranks));
  return {
    cells: add(mul(gatherColumns(blockWords, div(best, slotCount)), slotCount), mod(best, slotCount)),
    isKept: and(
      less(ranks, input('budgets', 'int', [ANY, 1])),
      less(input('minScores', 'float', [ANY, 1]), gatherColumns(blockScores, best)),
    ),
  };
}

function computeMean(terms: readonly Tensor[]): Tensor {
  return terms.length === 1 ? terms[0] : div(addAll(terms), terms.length);
}
