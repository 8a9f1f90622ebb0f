import { documentFromText, type Document, type Mention } from '@coref/core';
import { expect, test } from 'vitest';
import { renderComparison, renderHtml, renderText } from './index.js';

const createMention = (start: number, kind?: Mention['kind']): Mention => ({ start, end: start + 1, kind });
const createDocument = (...clusters: Mention[][]): Document => ({
  ...documentFromText('d', 'Ana llegó. Quiso verlo'),
  clusters: clusters.map((mentions) => ({ mentions })),
});

test('draws a dropped subject before its host and an attached pronoun after it', () => {
  const document = createDocument(
    [createMention(0), createMention(3, 'zero')],
    [createMention(4, 'attached')],
    [createMention(4)],
  );
  document.clusters[1].name = 'verlo';
  expect(renderText(document)).toBe(
    '[Ana]₁ llegó. [∅]₁Quiso [verlo]₃[+]₂\n\n' +
      '1  Ana (2 mentions): Ana | ∅ Quiso\n2  verlo+ (1 mention): verlo+\n3  verlo (1 mention): verlo\n',
  );
});

test('a page marks each kind with an empty element beside the host', () => {
  const html = renderHtml([createDocument([createMention(3, 'zero'), createMention(4, 'attached')])]);
  expect(html).toMatch(
    /class="mention c0 zero"[^>]*title="dropped subject"><\/span>Quiso verlo<span class="mention c0 attached"[^>]*><\/span>/,
  );
});

test('a comparison distinguishes mention kinds on the same word', () => {
  const html = renderComparison(
    [createDocument([createMention(3, 'zero'), createMention(4, 'attached')])],
    [createDocument([createMention(3, 'zero'), createMention(4), createMention(4, 'zero')])],
  );
  const errors = [...html.matchAll(/class="mention c\d+ ?(\w*)"[^>]*data-error="(\w+)"/g)].map(([, kind, error]) => [
    kind,
    error,
  ]);
  expect(errors).toEqual([
    ['attached', 'missed'],
    ['zero', 'spurious'],
    ['', 'spurious'],
  ]);
});
