import { createScorer, spanText } from '@coref/core';
import { expect, test } from 'vitest';
import { originalSpan, resolveWith } from '../index.js';

/** Creates a scorer that links all of `forms` with near certainty, as a model does at its worst. */
function createLinkingScorer(...forms: string[]) {
  return createScorer({
    scoreMention: (span, document) => (!span.kind && forms.includes(spanText(document, span)) ? 12 : -12),
    scorePair: () => 12,
  });
}

const scorer = createLinkingScorer('Ann', 'She', 'she', 'I');

test.each([
  ['text', { text: '😀 Ann left. She ran and she fell.', protectedRanges: [{ start: 12, end: 15 }] }],
  ['words', { words: '😀 Ann left . She ran and she fell .'.split(' '), protectedRanges: [{ start: 4, end: 5 }] }],
  [
    'turns',
    {
      turns: [
        { speaker: 'Bob', text: '😀 Ann left.' },
        { speaker: 'Cy', text: 'She ran and she fell.', protectedRanges: [{ start: 0, end: 3 }] },
      ],
    },
  ],
])('protectedRanges of %s are unchanged and reported', async (_, input) => {
  const { text, rewritten } = await resolveWith(scorer, input, { rewrite: true, offsets: 'codepoint' });
  const slice = (source, { start, end }) => [...source].slice(start, end).join('');
  expect(rewritten.text).toBe(text.replace('she', 'Ann'));
  expect(rewritten.skipped.map(({ original, reason }) => [slice(text, original), reason])).toEqual([
    ['She', 'protected'],
  ]);
  expect(slice(text, originalSpan(rewritten, rewritten.edits[0].rewritten))).toBe('she');
});

test('rejects a protected range outside the text', async () => {
  const input = { text: 'Ann left.', protectedRanges: [{ start: 4, end: 99 }] };
  await expect(resolveWith(scorer, input)).rejects.toThrow(
    'protectedRanges.0: [4, 99) is out of range for 9 utf16 units',
  );
});

test("writes each speaker's name for their own first person", async () => {
  const turns = [
    { speaker: 'Bob', text: 'I cook.' },
    { speaker: 'Cy', text: "I'll wash up." },
  ];
  const { rewritten } = await resolveWith(scorer, { turns }, { rewrite: true });
  expect(rewritten.text).toBe('Bob cooks.\n\nCy will wash up.');
});

test("writes the caller's name for an entity, also if its mentions are all pronouns", async () => {
  const mentions = [{ start: 0, end: 3, name: 'Ann Smith' }];
  for (const [text, expected] of [
    ['Ann left. She ran.', 'Ann left. Ann Smith ran.'],
    ['She left. She ran.', 'Ann Smith left. Ann Smith ran.'],
  ])
    expect((await resolveWith(scorer, { text, mentions }, { rewrite: true })).rewritten.text).toBe(expected);
});

test('rewriteMode and rewriteThreshold imply rewrite, unless it is false', async () => {
  const getText = async (options) => (await resolveWith(scorer, 'Ann left. She ran.', options)).rewritten?.text;
  expect(await getText({ rewriteMode: 'brackets' })).toBe('Ann left. She [Ann] ran.');
  expect(await getText({ rewriteThreshold: 1 })).toBe('Ann left. She ran.');
  expect(await getText({ rewriteMode: 'brackets', rewrite: false })).toBeUndefined();
});
