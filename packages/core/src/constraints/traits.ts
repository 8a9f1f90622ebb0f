import type { Speaker } from '../dialogue/types.js';
import { areNamesDistinct } from './personal-names.js';
import type { PersonalName } from './personal-names.js';

/** An entity keeps at most this many different names, which bounds the time of a comparison. */
const MAX_NAME_COUNT = 16;

/** The attributes of a mention, or of a whole entity, that the constraints compare. */
export interface Traits {
  /** The entity identifier that the caller supplied. */
  id?: string;
  /** The speaker that the mention denotes, excluding speakers of quotations. */
  speaker?: Speaker;
  gender?: 'masculine' | 'feminine';
  isPerson?: boolean;
  names?: PersonalName[];
  /** Must-link keys: all mentions with the same key are one entity, unless their other traits conflict. */
  keys?: Set<object>;
  /** Cannot-link keys: an entity with one of these among its `keys` is incompatible. */
  excludedKeys?: Set<object>;
}

/** Returns the traits of a mention that denotes `speaker`. */
export function createSpeakerTraits(speaker: Speaker): Traits {
  return { keys: new Set([speaker]), isPerson: true, ...(!speaker.isQuoted && { speaker }) };
}

/** Whether a mention or entity with traits `a` may be the same entity as one with traits `b`. */
export function areCompatible(a: Traits, b: Traits): boolean {
  if (a.id !== undefined && b.id !== undefined) return a.id === b.id;
  if (a.speaker && b.speaker && !a.keys?.has(b.speaker) && !b.keys?.has(a.speaker)) return false;
  if (a.gender && b.gender && a.gender !== b.gender) return false;
  if (hasIntersection(a.keys, b.excludedKeys) || hasIntersection(b.keys, a.excludedKeys)) return false;
  if (!a.isPerson && !b.isPerson) return true;
  // The names of an entity that is not known to be a person have not been compared with each other.
  const hasOwnConflict = ({ isPerson, names }: Traits) => !isPerson && hasDistinctNames(names, names);
  return !hasDistinctNames(a.names, b.names) && !hasOwnConflict(a) && !hasOwnConflict(b);
}

function hasDistinctNames(a: readonly PersonalName[] = [], b: readonly PersonalName[] = []): boolean {
  return a.some((name) => b.some((other) => areNamesDistinct(name, other)));
}

/** Merges `source` into `target`. Existing values of `target` take precedence. */
export function mergeTraits(target: Traits, source: Traits): void {
  target.id ??= source.id;
  target.speaker ??= source.speaker;
  target.gender ??= source.gender;
  target.isPerson ||= source.isPerson;
  for (const name of source.names ?? []) {
    const names = (target.names ??= []);
    const isKnown = names.some(({ parts }) => parts.join() === name.parts.join());
    if (!isKnown && names.length < MAX_NAME_COUNT) names.push(name);
  }
  for (const key of source.keys ?? []) (target.keys ??= new Set()).add(key);
  for (const key of source.excludedKeys ?? []) (target.excludedKeys ??= new Set()).add(key);
}

function hasIntersection(a?: Set<object>, b?: Set<object>): boolean {
  if (!a || !b) return false;
  const [smaller, larger] = a.size < b.size ? [a, b] : [b, a];
  for (const key of smaller) if (larger.has(key)) return true;
  return false;
}
