import { InputError } from '@coref/core';
import type { Corpus } from './load-corpus.js';
import type { Stage } from '../recipe/stage-schema.js';

/** Corpora that mark every mention have 0.23 to 0.32 overt mentions per word; those of a few entity types, under 0.15. */
const MIN_MENTIONS_PER_WORD = 0.17;
/**
 * In corpora that mark every mention, 59% to 89% of the entities are singletons. Fewer entities give no reliable ratio.
 */
const MIN_SINGLETON_SHARE = 0.45;
const MIN_ENTITY_COUNT = 500;

/** Throws if `corpus` would be treated as fully annotated by default, although its statistics suggest otherwise. */
export function validateScheme(
  declared: Pick<Stage['corpora'][number], 'scheme'>,
  { name, scheme, train, supervises }: Corpus,
  { teacher }: Pick<Stage, 'teacher'>,
): void {
  if (declared.scheme || teacher || scheme !== 'full' || supervises?.includes('overt') === false) return;
  const clusters = train.flatMap((document) => document.clusters);
  const wordCount = train.reduce((sum, { words }) => sum + words.length, 0);
  const mentionsPerWord = clusters.flatMap(({ mentions }) => mentions).filter(({ kind }) => !kind).length / wordCount;
  const singletonShare = clusters.filter(({ mentions }) => mentions.length === 1).length / clusters.length;
  const hasFewSingletons = clusters.length >= MIN_ENTITY_COUNT && singletonShare < MIN_SINGLETON_SHARE;
  if (mentionsPerWord >= MIN_MENTIONS_PER_WORD && !hasFewSingletons) return;
  throw new InputError(
    `The corpus "${name}" seems to mark only some mentions: it has ${mentionsPerWord.toFixed(2)} per word, and ` +
      `${Math.round(100 * singletonShare)}% of its entities are singletons. Set its "scheme" to "partial" if it marks ` +
      'only some kinds, "no-singletons" if it marks only mentions that corefer, or "full" if it marks every mention.',
  );
}
