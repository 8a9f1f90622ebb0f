import { groupBy } from '@coref/metrics/internal';
import { formatMention, type MentionRange, ZERO } from './mention-ranges.js';

const MAX_LABEL_LENGTH = 60;
/** Matches the longest prefix that a label can show, so that formatting a long mention takes constant time. */
const LABEL_PREFIX = new RegExp(String.raw`^(?:\s*\S){0,${MAX_LABEL_LENGTH + 1}}`, 'u');

export interface Entity {
  /** The index of the entity's cluster in the document. Views number entities from 1. */
  index: number;
  name: string;
  ranges: MentionRange[];
}

/** Groups sorted `ranges` into entities, by ascending index. The default name is the first overt mention. */
export function groupByEntity(
  text: string,
  ranges: readonly MentionRange[],
  getName: (index: number) => string | undefined,
): Entity[] {
  const groups = [...groupBy(ranges, ({ entity }) => entity)].sort(([a], [b]) => a - b);
  return groups.map(([index, ranges]) => {
    const first = ranges.find(({ start, end }) => start < end) ?? ranges[0];
    const name = getName(index);
    // An implicit mention's host word does not name its entity.
    return {
      index,
      ranges,
      name: formatLabel(name && name !== first.implicit?.host ? name : formatMention(text, first)),
    };
  });
}

/** Collapses whitespace and truncates to `MAX_LABEL_LENGTH` code points. */
export function formatLabel(text: string): string {
  const prefix = LABEL_PREFIX.exec(text)?.[0] ?? '';
  const characters = [...(prefix.replace(/\s+/g, ' ').trim() || ZERO)];
  return characters.length > MAX_LABEL_LENGTH
    ? `${characters.slice(0, MAX_LABEL_LENGTH - 1).join('')}…`
    : characters.join('');
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}
