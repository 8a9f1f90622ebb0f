import { spanText, type Scorer } from '@coref/core';
import { createRuleScorer } from './rule-scorer.js';

export interface StubScorer extends Scorer {
  /** The text of each document that has been opened, in order. */
  openedTexts: string[];
  /** The text of each document for which the decoder has finished or stopped. */
  closedTexts: string[];
  /** Unblocks the documents that contain `WAIT`, including later ones. */
  unblock(): void;
}

/**
 * Creates a scorer whose mentions are capitalized words, and which links equal ones. A document that contains `WAIT`
 * blocks until `unblock` is called, and one that contains `CRASH` throws.
 */
export function createStubScorer(concurrency = 1): StubScorer {
  const rules = createRuleScorer({
    mention: (span, document) => (/^\p{Lu}\p{Ll}+$/u.test(spanText(document, span)) ? 9 : -9),
    pair: (anaphor, antecedent, document) => (spanText(document, anaphor) === spanText(document, antecedent) ? 3 : -9),
  });
  let unblock!: () => void;
  const unblocked = new Promise<void>((resolve) => (unblock = resolve));
  const [openedTexts, closedTexts]: string[][] = [[], []];
  return {
    decoding: rules.decoding,
    concurrency,
    openedTexts,
    closedTexts,
    unblock,
    async open(document, cache) {
      openedTexts.push(document.text);
      if (document.text.includes('WAIT')) await unblocked;
      if (document.text.includes('CRASH')) throw new Error('stub failure in /private/path');
      return { ...(await rules.open(document, cache)), close: () => void closedTexts.push(document.text) };
    },
  };
}
