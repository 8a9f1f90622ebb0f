import { isWordRange, type Document, type Mention, type Span } from '@coref/core';
import { keepMentions } from '@coref/core/internal';

const DESCRIPTIONS = {
  zero: 'zero mentions dropped',
  attached: 'attached pronoun mentions dropped',
  discontinuous: 'discontinuous mentions dropped',
  crossing: 'mentions dropped because they cross another mention of their cluster',
  acrossSentences: 'mentions dropped because they cross a sentence boundary',
  relations: 'Bridge and SplitAnte attributes dropped',

  ignored: 'ignored candidates dropped',
  speakers: 'speaker labels dropped',
  columns: 'documents whose other columns (lemmas, tags, syntax) were dropped',
};

const MAX_FIELD_NAMES = 100;

export type Loss = keyof typeof DESCRIPTIONS;

/** Counts of the annotations that a conversion dropped, by kind. */
export class Losses {
  readonly counts: Partial<Record<Loss, number>> = {};

  addCount(loss: Loss, count = 1): void {
    if (count > 0) this.counts[loss] = (this.counts[loss] ?? 0) + count;
  }

  readonly #fieldNames = new Set<string>();

  /** Records the names of dropped input fields. */
  addFields(names: readonly string[]): void {
    for (const name of names) if (this.#fieldNames.size < MAX_FIELD_NAMES) this.#fieldNames.add(name);
  }

  /** Returns one message per kind, such as `zero mentions dropped: 780`. */
  formatMessages(): string[] {
    const lines = Object.entries(this.counts).map(([loss, count]) => `${DESCRIPTIONS[loss as Loss]}: ${count}`);
    return this.#fieldNames.size > 0 ? [...lines, `fields dropped: ${[...this.#fieldNames].join(', ')}`] : lines;
  }
}

/**
 * Removes zero mentions of empty nodes and discontinuous mentions, which only CorefUD can represent.
 * @param losses Receives the counts of the removed mentions.
 * @returns A copy of `document`.
 */
export function keepWordRanges(document: Document, losses = new Losses()): Document {
  const isRepresentable = (mention: Mention): boolean => {
    if (isWordRange(mention)) return true;
    losses.addCount(mention.start === mention.end ? 'zero' : 'discontinuous');
    return false;
  };
  return { ...document, clusters: keepMentions(document.clusters, (mentions) => mentions.filter(isRepresentable)) };
}

/** Like `keepWordRanges`, but also removes implicit mentions. */
export function filterOvertMentions(document: Document, losses: Losses): Document {
  const isOvert = ({ kind }: Mention): boolean => {
    if (kind) losses.addCount(kind);
    return !kind;
  };
  const clusters = keepMentions(document.clusters, (mentions) => mentions.filter(isOvert));
  return keepWordRanges({ ...document, clusters }, losses);
}

/** Orders spans by start, with an outer span before its nested spans. */
export function compareOuterFirst(a: Span, b: Span): number {
  return a.start - b.start || b.end - a.end;
}

/** Returns the spans that start inside an earlier span and end after it. Brackets with one id cannot encode them. */
export function findCrossingSpans<T extends Span>(ranges: readonly T[]): Set<T> {
  const crossing = new Set<T>();
  const ends: number[] = [];
  for (const range of ranges.toSorted(compareOuterFirst)) {
    while (ends[ends.length - 1] <= range.start) ends.pop();
    if (ends[ends.length - 1] < range.end) crossing.add(range);
    else ends.push(range.end);
  }
  return crossing;
}
