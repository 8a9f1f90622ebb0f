import { implicitKinds } from '@coref/core';
import type { Document } from '@coref/core';
import type { Window } from '@coref/encoder/internal';

/** The training targets: the detection of overt mentions and of each implicit kind, and antecedents. */
export const supervisionTargets = ['overt', ...implicitKinds, 'links'] as const;

export type SupervisionTarget = (typeof supervisionTargets)[number];

/** Lists `overt`, `links` and each implicit kind that has a mention in `documents`. */
export function listAnnotatedTargets(documents: readonly Document[]): SupervisionTarget[] {
  const hasKind = (kind: string) =>
    documents.some(({ clusters }) => clusters.some(({ mentions }) => mentions.some((each) => each.kind === kind)));
  return ['overt', ...implicitKinds.filter(hasKind), 'links'];
}

/** A training example: consecutive windows of a document. Antecedents are limited to the same example. */
export interface Example {
  document: Document;
  windows: readonly Window[];
  /** If true, unmarked overt spans may be mentions, so they are excluded from the candidates. */
  marksOnly?: boolean;
  /**
   * By default, `listAnnotatedTargets` of `document`. A marked mention of a kind that is not listed gets no detection
   * loss, but is still paired.
   */
  supervises?: readonly SupervisionTarget[];
  /** If true, unmarked spans may corefer, so they get no antecedent loss. */
  linksMarkedOnly?: boolean;
  /** If true, the document's clusters and ignored cells are not used. */
  ignoresLabels?: boolean;
  /** The row of the selection weights that models which overt mentions this example's corpus marks. */
  selectorIndex?: number;
  /** The divisor of the per-word losses in a step of this example alone. By default, its word count. */
  lossDivisor?: number;
  /** If `document` is augmented: the original, with the same word indices. A teacher reads the original. */
  original?: Document;
}

export function countExampleWords({ windows }: Pick<Example, 'windows'>): number {
  return windows[windows.length - 1].end - windows[0].start;
}

/** Counts tokens, including special tokens and excluding padding. */
export function countExampleTokens({ windows }: Pick<Example, 'windows'>): number {
  return windows.reduce((count, { ids }) => count + ids.length, 0);
}
