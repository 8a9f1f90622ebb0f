/** φ(i, j): the categorical features of a pair of spans. */
import { add, and, cast, constant, equal, less, lookUp, maximum, minimum, mul, not, sub } from '@coref/graph';
import type { Tensor } from '@coref/graph';
import { stringKeys } from '../span-attributes.js';
import type { Attribute } from '../span-attributes.js';
import type { Architecture } from '../io/manifest.js';

export interface Feature {
  name: string;
  categories: number;
  values: Tensor<'int'>; // [anaphors, antecedents]
}

/** An attribute of the anaphors as a column, and of the antecedents as a row or a matrix. */
export type GetPairAttribute = (attribute: Attribute) => [anaphor: Tensor<'int'>, antecedent: Tensor<'int'>];

/** Logarithmic buckets, two for each doubling. Distances are clamped to `limit`, so training covers every bucket. */
export function getDistanceBucket(distance: number, limit: number): number {
  const capped = Math.min(distance, limit);
  const octave = Math.floor(Math.log2(capped));
  return capped < 4 ? capped : 2 * octave + ((capped >> (octave - 1)) & 1);
}

function createDistanceFeature(
  name: string,
  [anaphor, antecedent]: ReturnType<GetPairAttribute>,
  limit: number,
): Feature {
  const buckets = constant(Int32Array.from({ length: limit + 1 }, (_, i) => getDistanceBucket(i, limit)));
  const values = lookUp(buckets, minimum(maximum(sub(anaphor, antecedent), 0), limit));
  return { name, categories: getDistanceBucket(limit, limit) + 1, values };
}

/** 0 if either side lacks the attribute, 1 if they differ in it and 2 if they agree. */
function createAgreementFeature(name: Attribute, getAttribute: GetPairAttribute): Feature {
  const [anaphor, antecedent] = getAttribute(name);
  const known = cast(and(not(equal(anaphor, 0)), not(equal(antecedent, 0))), 'int');
  return { name, categories: 3, values: mul(known, add(cast(equal(anaphor, antecedent), 'int'), 1)) };
}

const featureBuilders: Record<Architecture['pairFeatures'][number], (getAttribute: GetPairAttribute) => Feature[]> = {
  distance: (getAttribute) => [createDistanceFeature('distance', getAttribute('start'), 512)],
  sentences: (getAttribute) => [createDistanceFeature('sentences', getAttribute('sentence'), 24)],
  speaker: (getAttribute) => [createAgreementFeature('speaker', getAttribute)],
  nesting: (getAttribute) => [
    { name: 'nesting', categories: 2, values: cast(less(getAttribute('start')[0], getAttribute('end')[1]), 'int') },
  ],
  strings: (getAttribute) => stringKeys.map((key) => createAgreementFeature(key, getAttribute)),
};

export function buildPairFeatures(
  { pairFeatures: names, genres }: Architecture,
  getAttribute: GetPairAttribute,
): Feature[] {
  const genre = { name: 'genre', categories: genres.length + 1, values: maximum(...getAttribute('genre')) };
  return [...names.flatMap((name) => featureBuilders[name](getAttribute)), ...(genres.length > 0 ? [genre] : [])];
}
