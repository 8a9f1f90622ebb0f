import type { Decoding } from '../scorer/decoding.js';
import type { Entity } from './types.js';

/** An antecedent's entity and its pair logit. */
export interface LinkOption {
  entity: Entity;
  score: number;
}

export interface LinkDecision {
  /** Undefined for the dummy antecedent. */
  entity?: Entity;
  probability: number;
}

/** Equation 3: a softmax over `options` and the dummy antecedent, whose logit is 0. Returns the most probable entity. */
export function selectEntity(options: readonly LinkOption[], link: Decoding['link']): LinkDecision {
  let maxScore = 0;
  let bestEntity: Entity | undefined;
  for (const { entity, score } of options) {
    if (score <= maxScore) continue;
    maxScore = score;
    bestEntity = entity;
  }
  let total = Math.exp(-maxScore);
  let bestWeight = bestEntity ? 0 : total;
  for (const { entity, score } of options) {
    const weight = Math.exp(score - maxScore);
    if (entity === bestEntity) bestWeight += weight;
    total += weight;
  }
  // The best antecedent's entity usually has most of the probability, and then no other entity needs a sum.
  if (link === 'antecedent' || bestWeight > total / 2) return { entity: bestEntity, probability: bestWeight / total };

  const weights = new Map<Entity | undefined, number>([[undefined, Math.exp(-maxScore)]]);
  for (const { entity, score } of options) weights.set(entity, (weights.get(entity) ?? 0) + Math.exp(score - maxScore));
  const [entity, weight] = [...weights].reduce((a, b) => (b[1] > a[1] ? b : a));
  return { entity, probability: weight / total };
}
