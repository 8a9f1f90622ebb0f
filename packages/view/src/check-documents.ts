import type { Document } from '@coref/core';
import { validateArgument } from '@coref/core/internal';

export function checkDocument(document: Document, parameter: string): void {
  const { text, words, sentences, clusters } = document ?? {};
  const isValid = typeof text === 'string' && [words, sentences, clusters].every(Array.isArray);
  validateArgument(parameter, document, isValid, 'a Document with text, words, sentences and clusters');
}

export function checkDocuments(documents: readonly Document[], parameter: string): void {
  validateArgument(parameter, documents, Array.isArray(documents), 'an array of documents');
  documents.forEach((document, index) => checkDocument(document, `${parameter}[${index}]`));
}
