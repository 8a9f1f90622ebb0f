/** Equation 3 of Lai and Ji, and the coarse scores of Lee, He and Zettlemoyer (2018) that choose its pairs. */
import {
  add,
  addAll,
  ANY,
  concat,
  getDimensions,
  gather,
  gatherColumns,
  lookUp,
  matMul,
  mul,
  reshape,
  sigmoid,
  softmax,
  sub,
  zeros,
  unsqueeze,
} from '@coref/graph';
import type { Tensor } from '@coref/graph';
import type { Attribute } from '../span-attributes.js';
import { declareFeatureTable, applyFeedForward, applyLinear, createAdditiveMask } from './layers.js';
import type { Network } from './layers.js';
import { buildPairFeatures } from './pair-features.js';
import type { Feature } from './pair-features.js';

export interface Spans {
  vectors: Tensor; // [spans, size]
  /** The refined vectors, which replace `vectors` as the input of FFNN_s. */
  refined?: Tensor;
  mentionScores: Tensor; // [spans]
  attribute(name: Attribute): Tensor<'int'>; // [spans]
}

function declareTable(net: Network, { name, categories }: Feature): Tensor {
  return declareFeatureTable(net, `features.${name}`, categories);
}

/** The features of each anaphor with each of its `chosen` antecedents, or with all spans. */
function computePairFeatures(net: Network, anaphors: Spans, spans: Spans, chosen?: Tensor<'int'>): Feature[] {
  return buildPairFeatures(net, (name) => [
    unsqueeze(anaphors.attribute(name), 1),
    chosen ? gather(spans.attribute(name), chosen) : unsqueeze(spans.attribute(name), 0),
  ]);
}

function computeCoarseProducts(net: Network, anaphors: Spans, spans: Spans): Tensor /* [anaphors, spans] */ {
  const query = applyLinear(net, 'coarse.anaphor', anaphors.vectors, net.coarseRank);
  const keys = applyLinear(net, 'coarse.antecedent', spans.vectors, net.coarseRank);
  return matMul(mul(query, net.coarseRank ** -0.5), keys, { transposeB: true });
}

function computeCoarseBiases(net: Network, features: Feature[]): Tensor[] {
  return features.map((feature) => {
    const biases = applyLinear(net, `coarse.${feature.name}`, declareTable(net, feature), 1, {
      bias: false,
      gain: 0.1,
    });
    return lookUp(reshape(biases, [ANY]), feature.values);
  });
}

function listMentionTerms(net: Network, anaphors: Spans, antecedentScores: Tensor): Tensor[] {
  return net.pairTerms.includes('mentions') ? [unsqueeze(anaphors.mentionScores, 1), antecedentScores] : [];
}

/**
 * A low-rank product and a bias for each feature, cheap enough for every pair.
 * @param candidates [anaphors, columns]: the indices of the spans to score; by default, all
 * @returns [anaphors, columns]
 */
export function computeCoarseLogits(net: Network, anaphors: Spans, spans: Spans, candidates?: Tensor<'int'>): Tensor {
  const products = computeCoarseProducts(net, anaphors, spans);
  return addAll([
    candidates ? gatherColumns(products, candidates) : products,
    ...computeCoarseBiases(net, computePairFeatures(net, anaphors, spans, candidates)),
    ...listMentionTerms(net, anaphors, candidates ? gather(spans.mentionScores, candidates) : spans.mentionScores),
  ]);
}

/** s(i, j) for each anaphor and its `chosen` antecedents. The first layer of FFNN_s projects each span once. */
export function computePairLogits(
  net: Network,
  anaphors: Spans,
  spans: Spans,
  chosen: Tensor<'int'> /* [anaphors, K] */,
): Tensor /* [anaphors, K] */ {
  const hidden = net.pairLayers[0];
  const projectPart = (name: string, x: Tensor) =>
    applyLinear(net, `pairs.0.${name}`, x, hidden, { bias: name === 'anaphor' });
  const projectPairPart = (name: string, x: Tensor) =>
    reshape(projectPart(name, reshape(x, [ANY, x.shape[2]])), [...getDimensions(chosen), hidden]);

  const [anaphorVectors, spanVectors] = [anaphors, spans].map(({ vectors, refined }) => refined ?? vectors);
  const features = computePairFeatures(net, anaphors, spans, chosen);
  const preActivations = addAll([
    projectPairPart('product', mul(gather(spanVectors, chosen), unsqueeze(anaphorVectors, 1))),
    projectPairPart(
      'features',
      concat(
        features.map((feature) => gather(declareTable(net, feature), feature.values)),
        2,
      ),
    ),
    gather(projectPart('antecedent', spanVectors), chosen),
    unsqueeze(projectPart('anaphor', anaphorVectors), 1),
  ]); // [anaphors, K, hidden]
  const bias = net.declare({ name: 'pairs.score.bias', shape: [1], initial: { fill: 0 } });
  const terms = [
    add(reshape(applyFeedForward(net, 'pairs', preActivations, net.pairLayers), getDimensions(chosen)), bias),
  ];

  if (net.pairTerms.includes('coarse')) {
    terms.push(
      gatherColumns(computeCoarseProducts(net, anaphors, spans), chosen),
      ...computeCoarseBiases(net, features),
    );
  }
  return addAll([...terms, ...listMentionTerms(net, anaphors, gather(spans.mentionScores, chosen))]);
}

/** Prepends the dummy antecedent's logit, 0, to each row. */
export function prependDummy(scores: Tensor): Tensor {
  return concat([zeros([[scores, 0], 1]), scores], 1);
}

/** Lee et al. 2018, section 3: each anaphor, gated with its expected antecedent. The dummy's vector is the anaphor's own. */
export function refineSpanVectors(
  net: Network,
  anaphors: Spans,
  spans: Spans,
  chosen: Tensor<'int'>,
  allowed: Tensor<'bool'> /* [anaphors, K] */,
): Tensor /* [anaphors, size] */ {
  const own = anaphors.vectors;
  const size = own.shape[1];
  const probabilities = softmax(
    prependDummy(add(computePairLogits(net, anaphors, spans, chosen), createAdditiveMask(allowed))),
  );
  const options = concat([unsqueeze(own, 1), gather(spans.vectors, chosen)], 1);
  const expected = reshape(matMul(unsqueeze(probabilities, 1), options), [ANY, size]);
  const gate = sigmoid(applyLinear(net, 'pairs.gate', concat([own, expected], 1), size));
  return add(own, mul(gate, sub(expected, own)));
}
