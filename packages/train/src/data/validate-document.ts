import { InputError } from '@coref/core';
import type { Document } from '@coref/core';
import { checkMentions } from '@coref/core/internal';

/** Throws if a mention or a sentence of `document` is not a range of its words. */
export function validateDocument(document: Document, file?: string): void {
  const { id, words, sentences } = document;
  try {
    checkMentions(document);
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(cause.reason, { file, cause }) : cause;
  }
  const isPartition =
    sentences.every(({ start, end }, index) => start === (sentences[index - 1]?.end ?? 0) && start <= end) &&
    (sentences.at(-1)?.end ?? 0) === words.length;
  if (!isPartition) {
    throw new InputError(`the sentences of ${JSON.stringify(id)} must cover its ${words.length} words in order`, {
      file,
    });
  }
}
