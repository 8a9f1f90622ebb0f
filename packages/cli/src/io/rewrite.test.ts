import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJsonLines, runCli } from '#testing/cli/run-cli';
import { createTempDirectory } from '#testing/tiny';
import { trainTinyModel } from '#testing/models/tiny-model';

const model = ['--model', await trainTinyModel(), '--threads', '1'];
const TEXT = 'Ada saw the boat. She slept.';
/** Given mentions with one entity, so that the link does not depend on the model. */
const mentions = [0, 18].map((start) => ({ start, end: start + 3, entity: 'Q1' }));

async function rewriteRecord(fields, ...flags: string[]) {
  const file = join(createTempDirectory(), 'input.jsonl');
  writeFileSync(file, JSON.stringify({ text: TEXT, mentions, ...fields }));
  const { status, stdout } = await runCli('resolve', file, ...model, ...flags);
  return { status, ...parseJsonLines(stdout)[0] };
}

test.each([
  [{ lang: 'eng' }, ['--rewrite'], { text: 'Ada saw the boat. Ada slept.', mode: 'replace', lang: 'en' }],
  [{}, ['--rewrite-threshold', '0'], { text: 'Ada saw the boat. Ada slept.' }],
  [{}, ['--rewrite-mode', 'brackets'], { text: 'Ada saw the boat. She [Ada] slept.', mode: 'brackets' }],
  [{ protectedRanges: [{ start: 18, end: 21 }] }, ['--rewrite'], { text: TEXT, skipped: [{ reason: 'protected' }] }],
])('rewrites a record with %j and the flags %j', async (fields, flags, rewritten) => {
  expect(await rewriteRecord(fields, ...flags)).toMatchObject({ status: 0, rewritten });
});

test('--rewrite-mode replace gives an error record for a language without rules', async () => {
  expect(await rewriteRecord({ lang: 'de' }, '--rewrite-mode', 'replace')).toMatchObject({
    status: 1,
    error: expect.stringContaining('does not support the language "de"'),
  });
});
