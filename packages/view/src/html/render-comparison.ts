import { documentFromText, type Document } from '@coref/core';
import type { AnalyzedEntity, DocumentAnalysis, ErrorAnalysis } from '@coref/metrics';
import { analyzePairs } from '@coref/metrics/internal';
import { checkDocuments } from '../check-documents.js';
import { formatCount, groupByEntity } from '../entities.js';
import { locateMention, sortRanges, type MentionRange } from '../mention-ranges.js';
import { renderEntityButton, renderTextBlocks, type SideStyle } from './markup.js';
import { renderArticle, renderList, renderPage, renderTable } from './page.js';
import { pairByIdOrText } from './pair-documents.js';
import { splitIntoTextBlocks } from './text-blocks.js';

/** Each block is one row, so small blocks keep the two sides vertically aligned. */
const BLOCK_SIZE = 300;

interface Side {
  entities: AnalyzedEntity[];
  ranges: MentionRange[];
  style: SideStyle;
  /** The HTML of each entity's button, by entity index. */
  buttons: Map<number, string>;
}

/**
 * Renders the key next to the response, with the missed, spurious, split and merged entities.
 * @param analysis the result of `analyzeErrors` from `@coref/metrics`
 * @returns a self-contained HTML page
 */
export function renderErrorAnalysis(analysis: ErrorAnalysis): string {
  return renderAnalysisPage(analysis, []);
}

/**
 * Like `renderErrorAnalysis` with exact matching, but also pairs documents by their text, and shows unpaired ones.
 * @returns a self-contained HTML page
 * @throws InputError if a document is invalid, or paired documents have different texts
 */
export function renderComparison(key: readonly Document[], response: readonly Document[]): string {
  checkDocuments(key, 'key');
  checkDocuments(response, 'response');
  const removeClusters = (document: Document): Document => ({ ...document, clusters: [] });
  const pairs = pairByIdOrText(key, response).map((pair) => {
    if (!pair.key) return { ...pair, key: removeClusters(pair.response), note: 'The key lacks this document. ' };
    if (!pair.response)
      return { ...pair, response: removeClusters(pair.key), note: 'The response lacks this document. ' };
    return { key: pair.key, response: pair.response, note: '' };
  });
  const [keys, responses] = [pairs.map((pair) => pair.key), pairs.map((pair) => pair.response)];
  const notes = pairs.map(({ note }) => note);
  return renderAnalysisPage(analyzePairs(keys, responses, { onMismatch: () => undefined }), notes);
}

function renderAnalysisPage({ totals: { entities, mentions }, documents }: ErrorAnalysis, notes: string[]): string {
  const counts = {
    'Missed entities': entities.missed,
    'Spurious entities': entities.spurious,
    'Split entities': entities.split,
    'Merged entities': entities.merged,
    'Missed mentions': mentions.missed,
    'Spurious mentions': mentions.spurious,
  };
  const body = [
    '<h1>Key against response</h1>',
    renderTable([Object.keys(counts), Object.values(counts).map((count) => count.toLocaleString('en'))]),
    ...documents.map((document, index) => renderDocumentAnalysis(document, notes[index])),
  ];
  return renderPage('Key against response', body.join('\n'), ['Enter other side']);
}

function renderDocumentAnalysis(analysis: DocumentAnalysis, note = ''): string {
  const { id, text } = analysis;
  const key = createSide(text, analysis.key, 'missed', { prefix: 'K' });
  const response = createSide(text, analysis.response, 'spurious', {
    prefix: 'R',
    getColourIndex: assignResponseColours(analysis),
  });
  const blocks = splitIntoTextBlocks(documentFromText(id, text), BLOCK_SIZE);
  const [keyBlocks, responseBlocks] = [key, response].map(({ ranges, style }) =>
    renderTextBlocks(text, ranges, blocks, style),
  );
  const rows = ['<h3>Key</h3><h3>Response</h3>', ...keyBlocks.map((block, index) => block + responseBlocks[index])];
  return renderArticle(id, blocks, {
    note: `${note}${formatCount(key.entities.length, 'entity', 'entities')} in the key, ${response.entities.length} in the response.`,
    text: rows.map((row) => `<div class="pair">${row}</div>`).join(''),
    aside: renderErrorSections(key, response),
  });
}

function createSide(text: string, entities: AnalyzedEntity[], error: MentionRange['error'], style: SideStyle): Side {
  const ranges = sortRanges(
    entities.flatMap(({ index, mentions }) =>
      mentions.map((mention) => ({
        ...locateMention(text, mention),
        entity: index,
        confidence: mention.confidence,
        id: String(mention.id),
        error: mention.matched ? undefined : error,
      })),
    ),
  );
  const names = new Map(entities.map(({ index, name }) => [index, name]));
  const groups = groupByEntity(text, ranges, (index) => names.get(index));
  const buttons = new Map(groups.map((entity) => [entity.index, renderEntityButton(entity, style)]));
  return { entities, ranges, style, buttons };
}

/** A response entity takes a key entity's colour if each is the other's largest overlap, so a split has two colours. */
function assignResponseColours({ key, response }: DocumentAnalysis): (entity: number) => number {
  const largestOverlaps = new Map(key.map(({ index, overlaps }) => [index, overlaps.at(0)?.index]));
  let nextColour = (key.at(-1)?.index ?? -1) + 1;
  const colours = new Map<number, number>();
  for (const { index, overlaps } of response) {
    const partner = overlaps.at(0);
    colours.set(index, partner && largestOverlaps.get(partner.index) === index ? partner.index : nextColour++);
  }
  return (entity) => colours.get(entity) ?? entity;
}

/** Lists the four error types, then the entities that match one to one. Every entity appears at least once. */
function renderErrorSections(key: Side, response: Side): string {
  const merged = new Set(response.entities.filter(({ error }) => error === 'merged').map(({ index }) => index));
  const renderSection = (title: string, side: Side, predicate: (entity: AnalyzedEntity) => boolean): string => {
    const other = side === key ? response : key;
    const items = side.entities.filter(predicate).map(({ index, overlaps }) => {
      const partners = overlaps.map(({ index, count }) => `${other.buttons.get(index)} <small>shares ${count}</small>`);
      return side.buttons.get(index) + (partners.length > 0 ? renderList(partners) : '');
    });
    if (items.length === 0) return '';
    return `<section data-kind="${title.toLowerCase()}"><h3>${title} <small>${items.length}</small></h3>${renderList(items)}</section>`;
  };
  return [
    renderSection('Missed', key, ({ error }) => error === 'missed'),
    renderSection('Spurious', response, ({ error }) => error === 'spurious'),
    renderSection('Split', key, ({ error }) => error === 'split'),
    renderSection('Merged', response, ({ error }) => error === 'merged'),
    renderSection('Paired', key, ({ error, overlaps }) => !error && !merged.has(overlaps[0].index)),
  ].join('');
}
