import { createScorer, spanText } from '@coref/core';
import { describe, expect, test } from 'vitest';
import { listCaseFailures, readLinkingCases, readLinkingFixture, readLinkingRecords } from '#testing/linking-cases';
import { resolveWith } from '../index.js';

/** Creates a scorer that detects the given phrases, and links those of one list with near certainty. */
function createPhraseScorer(...entities: string[][]) {
  const findEntity = (span, document) => entities.findIndex((phrases) => phrases.includes(spanText(document, span)));
  return createScorer({
    scoreMention: (span, document) => (findEntity(span, document) >= 0 ? 12 : -12),
    scorePair: (a, b, document) => (findEntity(a, document) === findEntity(b, document) ? 12 : -12),
  });
}

/** Returns each edit as `original>rewritten`. */
async function listEdits(input, ...entities: string[][]) {
  const { text, rewritten } = await resolveWith(createPhraseScorer(...entities), input, { rewrite: true });
  return rewritten.edits.map(
    (edit) =>
      `${text.slice(edit.original.start, edit.original.end)}>${rewritten.text.slice(edit.rewritten.start, edit.rewritten.end)}`,
  );
}

test.each([
  ['03-code.jsonl', 0, [['Memcached', 'It', 'it']], ['It>Memcached']],
  ['03-code.jsonl', 1, [['the client', 'it']], ['it>the client']],
  ['03-code.jsonl', 2, [['Redis', 'it']], ['it>Redis']],
  ['04-table.jsonl', 0, [['Memcached', 'It']], ['It>Memcached']],
  ['06-quantifier.jsonl', 0, [['No student', 'she']], []],
  ['06-quantifier.jsonl', 1, [['No employee', 'Nobody', 'he', 'Every customer', 'his']], []],
  ['07-lang.jsonl', 0, [['Ann', 'She']], ['She>Ann']],
  ['07-lang.jsonl', 1, [['Ana', 'Ella']], ['Ella>Ana']],
  ['07-lang.jsonl', 2, [['Angela Merkel', 'Sie']], ['Sie>Sie [Angela Merkel]']],
  ['08-skipped.jsonl', 0, [['Lina Khan', 'She', 'she']], ["She's>Lina Khan is", "she'll>Lina Khan will"]],
  ['08-skipped.jsonl', 1, [['Mary', 'her'], ['her time'], ['her duck']], ['her>Mary', 'her>Mary']],
  ['08-skipped.jsonl', 2, [['Mary', 'She', 'her']], ['She>Mary', "her>Mary's"]],
])('%s, record %i', async (file, index, entities, expected) => {
  expect(await listEdits(readLinkingRecords(file)[index], ...entities)).toEqual(expected);
});

test('in Markdown, a scorer that links every "it" to one name changes no code, row or labelled item', async () => {
  const edits = await listEdits(readLinkingFixture('13-markdown.txt').split('## Install')[0], ['Redis', 'It', 'it']);
  expect(edits).toEqual(['It>Redis']);
  const install = `## Install${readLinkingFixture('13-markdown.txt').split('## Install')[1]}`;
  expect(await listEdits(install, ['the installer', 'it'], ['the IT department'])).toEqual(
    Array(2).fill('it>the installer'),
  );
});

test('in an email thread, each "I" becomes its own sender', async () => {
  expect(await listEdits(readLinkingFixture('14-email.txt'), ['I'])).toEqual([
    'I>Sarah Chen',
    'I have>David Okafor has',
  ]);
});

describe('model-labelled cases, with a scorer that makes every listed link', () => {
  const cases = readLinkingCases().filter((each) => each.rewritten ?? each.nameOneOf ?? each.nameMustInclude);
  test.each(cases)('$kind: $text', async (linkingCase) => {
    // The pairs under `different` are linked too, so that a dummy "it" tests the rewriting rules.
    const entities = [...linkingCase.same, ...linkingCase.different].map((pair) => pair.map(({ text }) => text));
    expect(await listCaseFailures(createPhraseScorer(...entities), { ...linkingCase, different: [] })).toEqual([]);
  });
});
