import type { RecurringNameLookup } from './recurring-names.js';
import type { CandidateMention, Entity } from './types.js';

/** Limits on the spans that are retained as antecedents, which bound the time and memory of a block. */
export interface Memory {
  /** The number of most recent spans, of any entity. */
  recent: number;
  /** The maximum number of older spans of each entity: its first, then its most recent. */
  perEntity: number;
  /** The maximum total of older spans. Entities with frequent and recent mentions are evicted last. */
  older: number;
  /**
   * The maximum number of older spans that are proper names which recur later. These spans are evicted last. Default:
   * 0.
   */
  names?: number;
}

export const defaultMemory: Memory = { recent: 256, perEntity: 3, older: 1792, names: 896 };

/** Selects the linked spans that remain available as antecedents, and preserves their order. */
export function selectRetainedSpans(
  spans: readonly CandidateMention[],
  { recent, perEntity, older, names = 0 }: Memory,
  findRecurringName: RecurringNameLookup,
): CandidateMention[] {
  const olderCount = spans.length - recent;
  if (olderCount <= 0) return [...spans];

  const spansByEntity = new Map<Entity, CandidateMention[]>();
  for (const candidate of spans.slice(0, olderCount)) {
    const entity = candidate.entity as Entity;
    const group = spansByEntity.get(entity) ?? [];
    spansByEntity.set(entity, group);
    group.push(candidate);
  }
  const position = spans[spans.length - 1].span.end;
  const getSalience = ({ mentions, lastStart }: Entity) => mentions.length ** 2 / (position - lastStart);
  const groups = [...spansByEntity].sort(([a], [b]) => getSalience(b) - getSalience(a)).map(([, group]) => group);
  const spansByName = new Map<string, CandidateMention>();
  for (const candidate of groups.flatMap((group) => group.toReversed())) {
    const name = findRecurringName(candidate.span, position);
    // Each name retains its shortest span: "Lima", not "a letter from Lima".
    if (name && getWidth(candidate) < getWidth(spansByName.get(name))) spansByName.set(name, candidate);
  }
  const entitySpans = groups.flatMap(([first, ...later]) => [first, ...later.reverse()].slice(0, perEntity));
  const byPriority = new Set([...[...spansByName.values()].slice(0, names), ...entitySpans]);
  const retained = new Set([...byPriority].slice(0, older));
  return spans.filter((candidate, index) => index >= olderCount || retained.has(candidate));
}

function getWidth(candidate?: CandidateMention): number {
  return candidate ? candidate.span.end - candidate.span.start : Infinity;
}
