import { compareSpans, implicitKinds, InputError, toWordSpan } from '@coref/core';
import type { CharSpan, Document, Fields, GivenMention, OffsetUnit, WordSpan } from '@coref/core';
import { toUtf16Spans } from '@coref/core/internal';
import type { ValidatedMention } from './mention-schema.js';

/** A caller's mention in word indices. `fields` has the caller's own fields, with `entity` in its original type. */
export interface PreparedMention extends GivenMention {
  fields?: Fields;
}

/** A caller's mention with its UTF-16 offsets in the whole text. */
export interface LocatedMention {
  range: CharSpan;
  mention: ValidatedMention;
}

/** The keys that a result computes for each mention. They are discarded when a result's mentions are given again. */
const COMPUTED_KEYS = new Set(['start', 'end', 'text', 'confidence', 'linkConfidence', 'words', 'turn']);

/**
 * Converts the offsets of one text or turn's mentions.
 * @param shift The UTF-16 offset of `text` in the whole text.
 * @throws InputError for a mention that is out of range or blank.
 */
export function locateMentions(
  text: string,
  mentions: readonly ValidatedMention[],
  shift: number,
  unit: OffsetUnit | undefined,
): LocatedMention[] {
  // A single mention that ends one letter early is as likely "Ada" in "Adas" as an inclusive end.
  const ranges = toUtf16Spans(
    text,
    mentions.map(({ start, end }) => ({ start, end })),
    unit,
    2,
  );
  return mentions.map((mention, index) => {
    const { start, end } = ranges[index];
    if (!text.slice(start, end).trim()) throw createMentionError(mention, 'has no words');
    return { mention, range: { start: start + shift, end: end + shift } };
  });
}

/** @throws InputError for a mention without words, an implicit mention of several words, or conflicting entities. */
export function prepareTextMentions(document: Document, located: readonly LocatedMention[]): PreparedMention[] {
  return validateEntities(located.map(({ mention, range }) => prepareMention(mention, toWordSpan(document, range))));
}

/** @throws InputError as `prepareTextMentions` does, and for a mention that is out of range. */
export function prepareWordMentions({ words }: Document, mentions: readonly ValidatedMention[]): PreparedMention[] {
  const invalid = mentions.find(({ start, end }) => start >= end || end > words.length);
  if (invalid) throw createMentionError(invalid, `is not a range of the ${words.length} words`);
  return validateEntities(mentions.map((mention) => prepareMention(mention, mention)));
}

function prepareMention(mention: ValidatedMention, { start, end }: WordSpan): PreparedMention {
  // Any other value of `kind` is the caller's own field, such as a name tagger's entity type.
  const kind = implicitKinds.find((implicitKind) => implicitKind === mention.kind);
  if (start === end) throw createMentionError(mention, 'has no words');
  if (kind && end - start > 1) {
    throw createMentionError(mention, `of kind "${kind}" covers ${end - start} words; expected only its host word`);
  }
  const entries = Object.entries(mention).filter(
    ([key, value]) => value !== undefined && value !== null && !COMPUTED_KEYS.has(key) && !(kind && key === 'kind'),
  );
  return {
    start,
    end,
    ...(kind && { kind }),
    entity: mention.entity?.toString(),
    ...(entries.length > 0 && { fields: Object.fromEntries(entries) }),
  };
}

function validateEntities(mentions: PreparedMention[]): PreparedMention[] {
  const identified = mentions.filter(({ entity }) => entity !== undefined).sort(compareSpans);
  identified.slice(1).forEach((mention, index) => {
    const previous = identified[index];
    if (compareSpans(mention, previous) !== 0 || mention.entity === previous.entity) return;
    const entities = `${JSON.stringify(previous.entity)} and ${JSON.stringify(mention.entity)}`;
    throw new InputError(`mentions: words [${mention.start}, ${mention.end}) are given as two entities, ${entities}`);
  });
  return mentions;
}

function createMentionError({ start, end }: ValidatedMention, problem: string): InputError {
  return new InputError(`mentions: mention [${start}, ${end}) ${problem}`);
}
