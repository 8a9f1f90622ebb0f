import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { createStubScorer } from '#testing/stub-scorer';
import { createTempDirectory } from '#testing/tiny';
import { resolveBatch, resolveWith } from '../index.js';

let scorer;
beforeEach(() => void (scorer = createStubScorer(4)));

// A journal needs a model name, so every name loads the stub and is its own hash.
vi.mock('../model/load-scorer.js', () => ({
  loadScorer: async () => Object.assign(scorer, { release: vi.fn() }),
  download: async ({ model }) => [{ hashes: model }],
}));

const createJournalPath = () => join(createTempDirectory(), 'journal');
const createTexts = (count) => Array.from({ length: count }, (_, index) => `Zoë saw Zoë ${index} times.`);

async function collectResults(inputs, options, limit = Infinity) {
  const collected = [];
  async function writeResults(results) {
    for await (const result of results) if (collected.push(result) === limit) break;
  }
  await resolveBatch(inputs, writeResults, options);
  return collected;
}

test("returns a result or an error for each input, with the input's own options", async () => {
  const text = '😀 Ada met Bram.';
  const ownOptions = { id: 1, text, options: { offsets: 'codepoint' } };
  const ownField = { text, options: ['A', 'B'] };
  const inputs = [text, ownOptions, ownField, { id: 2, text, options: { rewite: true } }, { id: 3, clusters: [] }];
  expect(await collectResults(inputs, { singletons: true })).toEqual([
    await resolveWith(scorer, text, { singletons: true }),
    await resolveWith(scorer, ownOptions, { singletons: true, offsets: 'codepoint' }),
    await resolveWith(scorer, ownField, { singletons: true }),
    { ...inputs[3], error: expect.stringContaining('options: unknown key "rewite"') },
    { id: 3, error: expect.stringContaining('Expected a string') },
  ]);
});

test("fills the model's batch from a stream, and bounds its read-ahead", async () => {
  let readCount = 0;
  async function* generateInputs() {
    while (readCount < 20) yield `WAIT ${readCount++}`;
  }
  const results = collectResults(generateInputs());
  await vi.waitFor(() => expect([scorer.openedTexts.length, readCount]).toEqual([4, 8]));
  scorer.unblock();
  expect(await results).toHaveLength(20);
});

test('selects a shard', async () => {
  const results = await collectResults([...'abcde'], { shard: { index: 2, count: 3 } });
  expect(results.map(({ text }) => text)).toEqual(['b', 'e']);
});

test('resumes to the same results from a journal truncated at any byte', async () => {
  const unsupportedKind = { text: 'Slept', mentions: [{ start: 0, end: 5, kind: 'zero' }] };
  const inputs = [{ text: 7 }, unsupportedKind, ...createTexts(6)];
  const expected = await collectResults(inputs);
  const journalPath = createJournalPath();
  const property = fc.asyncProperty(fc.integer({ min: 2, max: 8 }), fc.nat(), async (limit, seed) => {
    await collectResults(inputs, { journalPath }, limit);
    truncateSync(journalPath, seed % (readFileSync(journalPath).length + 1));
    await collectResults(inputs, { journalPath }, 4);
    expect(await collectResults(inputs, { journalPath })).toEqual(expected);
    expect(existsSync(journalPath)).toBe(false);
  });
  await fc.assert(property, { seed: 16, numRuns: 20 });
});

test.each([
  ['nothing', {}, [], 3],
  ['the model', { model: 'other' }, [], 0],
  ['an option', { singletons: true }, [], 0],
  ["the second input's options", {}, [{ threshold: 0.1 }], 1],
])('replays only what is valid after a change to %s', async (_, options, [secondOptions], replayedCount) => {
  const [texts, journalPath] = [createTexts(5), createJournalPath()];
  await collectResults(texts, { journalPath }, 3);
  scorer = createStubScorer(4);
  const inputs = texts.map((text, index) => ({ text, options: index === 1 ? secondOptions : undefined }));
  await collectResults(inputs, { journalPath, ...options });
  expect(scorer.openedTexts).toEqual(texts.slice(replayedCount));
});

test('keeps the journal if writing fails after the last result', async () => {
  const [texts, journalPath] = [createTexts(3), createJournalPath()];
  const expected = [];
  async function failToWrite(results) {
    for await (const result of results) expected.push(result);
    throw new Error('disk full');
  }
  await expect(resolveBatch(texts, failToWrite, { journalPath })).rejects.toThrow('disk full');
  scorer = createStubScorer();
  expect([await collectResults(texts, { journalPath }), scorer.openedTexts]).toEqual([expected, []]);
});

test('refuses a journalPath that is another file, or that goes with a loaded model', async () => {
  const journalPath = createJournalPath();
  writeFileSync(journalPath, '{"text": "my corpus"}\n');
  await expect(collectResults(['a'], { journalPath })).rejects.toThrow('is not a journal');
  await expect(collectResults(['a'], { journalPath, model: scorer })).rejects.toThrow('a loaded model');
  expect(readFileSync(journalPath, 'utf8')).toBe('{"text": "my corpus"}\n');
});

test('ends on a model failure, and on an abort', async () => {
  await expect(collectResults(['a', 'CRASH', 'b'])).rejects.toThrow('stub failure');
  const controller = new AbortController();
  const results = collectResults(['WAIT'], { signal: controller.signal });
  await vi.waitFor(() => expect(scorer.openedTexts).toContain('WAIT'));
  controller.abort(new Error('stopped'));
  scorer.unblock();
  await expect(results).rejects.toThrow('stopped');
  expect(scorer.closedTexts).toContain('WAIT');
});

test('releases a model that it loaded, and not a model of the caller', async () => {
  await collectResults(['a']);
  expect(scorer.release).toHaveBeenCalledOnce();
  await collectResults(['a'], { model: scorer });
  expect(scorer.release).not.toHaveBeenCalled();
});
