import { analyzeErrors } from '@coref/metrics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDocument } from '../../test/create-document.js';
import { renderComparison, renderErrorAnalysis, renderHtml } from '../index.js';

/** Extracts the page's text and each mention's text, joining fragments. Fails on unbalanced tags. */
function parsePage(html) {
  const mentions = {};
  let text = '';
  for (const [, block] of html.matchAll(/<div class="text" dir="...">(.*?)<\/div>/gs)) {
    const open = [];
    for (const [part] of block.matchAll(/<[^>]*>|[^<]+/g)) {
      if (part === '</span>') expect(open.pop()).toBeDefined();
      else if (part[0] === '<') open.push(/entity="(\w+)" data-mention="(.*?)"/.exec(part).slice(1).join(':'));
      else {
        const plain = part.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
        text += plain;
        for (const name of open) mentions[name] = (mentions[name] ?? '') + plain;
      }
    }
    expect(open).toEqual([]);
  }
  return { text, mentions };
}

const parseTotals = (html) => [...html.matchAll(/<td>(\d+)/g)].map(([, count]) => Number(count));

test('keeps the text and every mention, however they cross each other and the blocks', () => {
  const words = fc.array(fc.constantFrom('ab ', 'ab\n', 'שלום\n', '<b>', '&amp; ', '"', '\n\n'), {
    minLength: 1,
    maxLength: 20,
  });
  const property = fc.property(words, fc.array(fc.tuple(fc.nat(), fc.nat())), (words, indexPairs) => {
    const document = createDocument(`x ${words.join('')}`);
    const expected = {};
    for (const pair of indexPairs) {
      const [start, last] = pair.map((index) => index % document.words.length).sort((a, b) => a - b);
      const number = document.clusters.push({ mentions: [{ start, end: last + 1 }] });
      expected[`${number}:${start}-${last + 1}`] = document.text.slice(
        document.words[start].start,
        document.words[last].end,
      );
    }
    expect(parsePage(renderHtml([document]))).toEqual({ text: document.text, mentions: expected });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('splits a text without line breaks between sentences', () => {
  const document = createDocument('The boat sank. '.repeat(1000));
  const html = renderHtml([document]);
  expect(html.match(/<div class="text" dir="ltr">The boat/g)).toHaveLength(4);
  expect(parsePage(html).text).toBe(document.text);
});

test('a comparison counts each kind of error', () => {
  const text = 'aa bb cc dd ee ff gg hh ii jj';
  const key = createDocument(text, '0-1 1-2', '2-3', '3-4', '4-5 5-6', '6-7');
  const response = createDocument(text, '0-1', '1-2 9-10', '2-3 3-4', '7-8', '8-9', '6-7');
  // Entities missed, spurious, split and merged, then mentions missed and spurious.
  expect(parseTotals(renderComparison([key], [response]))).toEqual([1, 2, 1, 1, 2, 3]);
  expect(parseTotals(renderComparison([response], [key]))).toEqual([2, 1, 1, 1, 3, 2]);
});

test('a key has no errors against itself, even if two entities share a mention', () => {
  const key = createDocument('aa bb cc', '0-1 1-2', '1-2 2-3', '1-2');
  expect(parseTotals(renderComparison([key], [key]))).toEqual([0, 0, 0, 0, 0, 0]);
});

test('a discontinuous mention does not match its enclosing range', () => {
  const [key, response] = [createDocument('aa bb cc', '0-3'), createDocument('aa bb cc', '0-3')];
  key.clusters[0].mentions[0].nodes = [0, 2];
  expect(parseTotals(renderComparison([key], [response]))).toEqual([1, 1, 0, 0, 1, 1]);
});

test('documents pair by id or text, and an unpaired one is still shown', () => {
  const createWithId = (id, text) => ({ ...createDocument(text, '0-1'), id });
  const key = [createWithId('a', 'aa'), createWithId('b', 'bb'), createWithId('c', 'cc')];
  const html = renderComparison(key, [createWithId('d', 'dd'), createWithId('b_000', 'bb'), createWithId('a', '_')]);
  expect(parseTotals(html)).toEqual([1, 1, 0, 0, 1, 1]);
  expect(parsePage(html).text).toBe('aaaabbbbccccdddd');
  expect(html).toMatch(/The response lacks this document.*The key lacks this document/s);
});

test('words that are split differently are matched by their characters', () => {
  const key = createDocument('New York won it', '0-2 3-4');
  const html = renderComparison([key], [createDocument('NewYork\n won  it', '0-1 2-3', '1-2')]);
  expect(parseTotals(html)).toEqual([0, 1, 0, 0, 0, 1]);
  expect(parsePage(html).mentions).toMatchObject({ 'K1:0': 'New York', 'R1:0': 'New York', 'R2:2': 'won' });
  expect(() => renderComparison([key], [createDocument('Rome won')])).toThrow('they have 4 and 2 words');
});

test('documents pair by the ids that the metrics pair', () => {
  const [key, response] = [createDocument('Ann left', '0-1'), createDocument('_ _', '0-1')];
  const html = renderComparison([{ ...key, id: 'x/y' }], [{ ...response, id: 'x/y_0' }]);
  expect(parseTotals(html)).toEqual([0, 0, 0, 0, 0, 0]);
});

test('an error analysis is rendered with its own matching rules', () => {
  const [key, response] = [
    createDocument('the old boat sank', '0-3', '3-4'),
    createDocument('the old boat sank', '1-3'),
  ];
  for (const document of [key, response]) document.clusters[0].mentions[0].head = 2;
  const html = renderErrorAnalysis(analyzeErrors([key], [response], { match: 'head' }));
  expect(parseTotals(html)).toEqual([1, 0, 0, 0, 1, 0]);
  expect(parsePage(html).mentions).toEqual({ 'K1:0': 'the old boat', 'K2:1': 'sank', 'R1:0': 'old boat' });
});

test('rejects an argument that is not an array of documents', () => {
  expect(() => renderHtml(createDocument('a'))).toThrow('documents: expected an array of documents');
  expect(() => renderComparison([], ['a'])).toThrow(/^response\[0\]: expected a Document .* received "a"$/);
});
