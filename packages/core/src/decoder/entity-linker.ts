import type { AnalyzedMention } from '../constraints/mention-analyzer.js';
import { areCompatible, createSpeakerTraits, mergeTraits } from '../constraints/traits.js';
import type { Traits } from '../constraints/traits.js';
import type { Speaker } from '../dialogue/types.js';
import { compareSpans } from '../document/spans.js';
import type { Decoding } from '../scorer/decoding.js';
import type { ScoredAntecedent } from './antecedent-lookahead.js';
import { selectEntity } from './linking.js';
import type { LinkDecision, LinkOption } from './linking.js';
import type { CandidateMention, Entity } from './types.js';

/** The logit with which a second-person pronoun can link to the only possible addressee. */
const ADDRESSEE_LOGIT = 3;
const MIN_MERGE_PROBABILITY = 0.5;

/** Assigns mentions to entities, greedily and subject to their traits. */
export class EntityLinker {
  readonly #entities = new Set<Entity>();
  /** The entities by caller-supplied identifier and by must-link key. */
  readonly #entitiesByKey = new Map<string | object, Entity>();

  /** @param threshold The minimum probability of a link that no constraint requires. */
  constructor(
    private readonly link: Decoding['link'],
    private readonly threshold: number,
  ) {}

  /** Adds `mention` to the entity that a constraint requires, or to the most probable compatible one, or to a new one. */
  linkMention(
    { candidate, traits, addressee, isFirstPerson }: AnalyzedMention,
    antecedents: readonly ScoredAntecedent[],
  ): void {
    const required = this.#findRequiredEntity(traits);
    const options = antecedents.flatMap(({ antecedent: { entity }, score }) => (entity ? { entity, score } : []));
    if (addressee) options.push({ entity: this.#getSpeakerEntity(addressee), score: ADDRESSEE_LOGIT });
    if (required) {
      this.#addMention(required, candidate, traits, 1);
      // The best antecedent can merge two entities, except for first-person pronouns, which scorers always link.
      if (isFirstPerson) return;
      const { entity, probability } = this.#selectCompatibleEntity(options, required.traits, required);
      const isProbable = probability >= Math.max(this.threshold, MIN_MERGE_PROBABILITY);
      if (entity && entity !== required && isProbable) this.#mergeEntities(required, entity, probability);
      return;
    }
    const { entity, probability } = this.#selectCompatibleEntity(options, traits);
    if (entity && probability >= this.threshold) this.#addMention(entity, candidate, traits, probability);
    else
      this.#addMention(
        { traits: {}, mentions: [], lastStart: 0 },
        candidate,
        traits,
        entity ? 1 - probability : probability,
      );
  }

  /** Returns the entities in order of first mention, each with its mentions in document order. */
  listEntities(): Entity[] {
    const compareMentions = (a: CandidateMention, b: CandidateMention) => compareSpans(a.span, b.span);
    return [...this.#entities]
      .map((entity) => ({ ...entity, mentions: entity.mentions.toSorted(compareMentions) }))
      .sort((a, b) => compareMentions(a.mentions[0], b.mentions[0]));
  }

  #selectCompatibleEntity(options: readonly LinkOption[], traits: Traits, ownEntity?: Entity): LinkDecision {
    const entities = new Set(options.map(({ entity }) => entity));
    for (const entity of entities) {
      if (entity !== ownEntity && !areCompatible(traits, entity.traits)) entities.delete(entity);
    }
    return selectEntity(
      options.filter(({ entity }) => entities.has(entity)),
      this.link,
    );
  }

  #getSpeakerEntity(speaker: Speaker): Entity {
    const entity = this.#entitiesByKey.get(speaker) ?? {
      traits: createSpeakerTraits(speaker),
      mentions: [],
      lastStart: 0,
    };
    this.#entitiesByKey.set(speaker, entity);
    return entity;
  }

  /** Merges the entities that have the identifier or a key of `traits`. The identifier overrides every other constraint. */
  #findRequiredEntity(traits: Traits): Entity | undefined {
    let required = traits.id === undefined ? undefined : this.#entitiesByKey.get(traits.id);
    if (required) mergeTraits(required.traits, traits);
    for (const key of traits.keys ?? []) {
      const entity = this.#entitiesByKey.get(key);
      if (!entity || entity === required || !areCompatible(traits, entity.traits)) continue;
      if (!required) required = entity;
      else if (areCompatible(required.traits, entity.traits)) required = this.#mergeEntities(required, entity, 1);
    }
    return required;
  }

  #addMention(entity: Entity, candidate: CandidateMention, traits: Traits, probability: number): void {
    Object.assign(candidate, { entity, decisionProbability: probability });
    const [first] = entity.mentions;
    if (first && compareSpans(candidate.span, first.span) < 0) {
      // The first mention always stores the probability of starting the entity.
      [candidate.decisionProbability, first.decisionProbability] = [first.decisionProbability, probability];
      entity.mentions[0] = candidate;
      entity.mentions.push(first);
    } else entity.mentions.push(candidate);
    entity.lastStart = Math.max(entity.lastStart, candidate.span.start);
    this.#entities.add(entity);
    this.#addTraits(entity, traits);
  }

  #addTraits(entity: Entity, traits: Traits, replaced?: Entity): void {
    mergeTraits(entity.traits, traits);
    for (const key of [...(traits.id === undefined ? [] : [traits.id]), ...(traits.keys ?? [])]) {
      if (this.#entitiesByKey.get(key) === replaced) this.#entitiesByKey.set(key, entity);
    }
  }

  /** Moves the smaller entity's mentions to the larger entity, and returns the merged entity. */
  #mergeEntities(a: Entity, b: Entity, probability: number): Entity {
    const [target, source] = a.mentions.length >= b.mentions.length ? [a, b] : [b, a];
    if (source.mentions.length > 0) {
      if (compareSpans(source.mentions[0].span, target.mentions[0].span) < 0) {
        [target.mentions[0], source.mentions[0]] = [source.mentions[0], target.mentions[0]];
        target.mentions[0].entity = target;
      }
      // The later of the two first mentions no longer starts an entity.
      source.mentions[0].decisionProbability = probability;
    }
    for (const mention of source.mentions) {
      mention.entity = target;
      target.mentions.push(mention);
    }
    target.lastStart = Math.max(target.lastStart, source.lastStart);
    this.#entities.delete(source);
    this.#addTraits(target, source.traits, source);
    return target;
  }
}
