import type { Document } from '@coref/core';
import { checkDocuments } from '../check-documents.js';
import { formatCount, groupByEntity } from '../entities.js';
import { splitIntoTextBlocks } from './text-blocks.js';
import { renderEntityButton, type SideStyle, renderTextBlocks } from './markup.js';
import { renderArticle, renderList, renderPage } from './page.js';
import { createMentionRanges } from '../mention-ranges.js';

const BLOCK_SIZE = 1000;
const SIDE_STYLE: SideStyle = { prefix: '' };

/**
 * Renders each document's text, with mentions coloured by entity, and its entity list.
 * @returns a self-contained HTML page
 * @throws InputError if `documents` is not an array of documents with valid mentions
 */
export function renderHtml(documents: readonly Document[]): string {
  checkDocuments(documents, 'documents');
  const title = documents.length === 1 ? documents[0].id : formatCount(documents.length, 'document');
  return renderPage(`Coreference: ${title}`, ['<h1>Coreference</h1>', ...documents.map(renderDocument)].join('\n'));
}

function renderDocument(document: Document): string {
  const ranges = createMentionRanges(document);
  const entities = groupByEntity(document.text, ranges, (index) => document.clusters[index].name);
  const blocks = splitIntoTextBlocks(document, BLOCK_SIZE);
  return renderArticle(document.id, blocks, {
    note: `${formatCount(entities.length, 'entity', 'entities')}, ${formatCount(ranges.length, 'mention')}`,
    text: renderTextBlocks(document.text, ranges, blocks, SIDE_STYLE).join(''),
    aside: renderList(entities.map((entity) => renderEntityButton(entity, SIDE_STYLE))),
  });
}
