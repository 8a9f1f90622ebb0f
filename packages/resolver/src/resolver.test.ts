import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
// eslint-disable-next-line @nx/enforce-module-boundaries -- The tests pass a trained model to a Resolver.
import { train } from '@coref/train';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createTempDirectory, createTinyEncoder, createTinyStage } from '#testing/tiny';
import {
  clusterAt,
  InputError,
  loadScorer,
  MAX_TEXT_LENGTH,
  ModelError,
  originalSpan,
  Resolver,
  resolveWith,
} from './index.js';

const { folder: model, model: trainedModel } = await train(createTinyStage(createTinyEncoder()), {
  out: createTempDirectory(),
  threads: 1,
});
const scorer = await loadScorer({ model, threads: 1 });
const STORY = 'Ada saw the boat. Bram took the boat. She slept. He left.';
const LONG = `${STORY} `.repeat(700);
const listMentionTexts = ({ clusters }) => clusters.map(({ mentions }) => mentions.map(({ text }) => text));
const ENTITIES = [
  ['Ada', 'She'],
  ['the boat', 'the boat'],
  ['Bram', 'He'],
];

describe('text', () => {
  it('gives named clusters, with singletons only on request', async () => {
    const result = await resolveWith(scorer, STORY);
    expect(listMentionTexts(result)).toEqual(ENTITIES);
    expect(result.clusters.map(({ id, name }) => [id, name])).toEqual([
      [0, 'Ada'],
      [1, 'the boat'],
      [2, 'Bram'],
    ]);
    expect(clusterAt(result, STORY.indexOf('She')).name).toBe('Ada');
    expect(clusterAt(result, STORY.indexOf(' saw'))).toBeUndefined();
    expect(listMentionTexts(await resolveWith(scorer, 'Ada slept.'))).toEqual([]);
    expect(listMentionTexts(await resolveWith(scorer, 'Ada slept.', { singletons: true }))).toEqual([['Ada']]);
  });

  it.each([
    ['an empty text', '', 0],
    ['whitespace', ' \r\n\t', 0],
    ['one word', 'Ada', 1],
    ['emoji', `👩‍👩‍👧 🇳🇱. ${STORY}`, 6],
    ['CRLF', STORY.replaceAll('. ', '.\r\n'), 6],
    ['10,000 words', LONG, 4000],
    ['no punctuation', 'Ada saw the boat '.repeat(400), 700],
  ])('has exact offsets for %s', async (_, text, minCount) => {
    const result = await resolveWith(scorer, text, { singletons: true });
    const mentions = result.clusters.flatMap((cluster) => cluster.mentions);
    expect(result.text).toBe(text);
    expect(mentions.length).toBeGreaterThanOrEqual(minCount);
    expect(mentions.filter((mention) => text.slice(mention.start, mention.end) !== mention.text)).toEqual([]);
  });

  it('has exact offsets in every unit, for any characters between the words', async () => {
    const pieces = fc.array(
      fc.oneof(
        fc.constantFrom(' Ada ', ' She ', ' the boat ', '. ', '\r\n'),
        fc.string({ unit: 'grapheme', maxLength: 3 }),
      ),
    );
    const slices = {
      utf16: (text, start, end) => text.slice(start, end),
      codepoint: (text, start, end) => [...text].slice(start, end).join(''),
      utf8: (text, start, end) => Buffer.from(text).toString('utf8', start, end),
    };
    const property = fc.asyncProperty(pieces, fc.constantFrom(...Object.keys(slices)), async (parts, offsets) => {
      const { text, clusters } = await resolveWith(scorer, parts.join(''), { offsets, singletons: true });
      const mentions = clusters.flatMap((cluster) => cluster.mentions);
      expect(mentions.map(({ start, end }) => slices[offsets](text, start, end))).toEqual(
        mentions.map((mention) => mention.text),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('is rewritten with edits in the requested offset unit', async () => {
    const text = `${'é'.repeat(9)}. ${STORY}`;
    const { rewritten, clusters } = await resolveWith(scorer, text, { rewrite: true, offsets: 'utf8', lang: 'en' });
    expect(rewritten.text).toBe(text.replace('She', 'Ada').replace('He', 'Bram'));
    const last = rewritten.edits.at(-1);
    const { start, end } = originalSpan(rewritten, last.rewritten);
    expect([clusters[last.cluster].name, Buffer.from(text).toString('utf8', start, end)]).toEqual(['Bram', 'He']);
  });

  it('makes no links at a threshold of 1', async () => {
    expect(listMentionTexts(await resolveWith(scorer, STORY, { threshold: 1 }))).toEqual([]);
  });
});

describe('other input', () => {
  it('takes words, in sentences or not, and gives word ranges too', async () => {
    const words = STORY.replaceAll('.', ' .').split(' ');
    const flat = await resolveWith(scorer, { words });
    expect(flat.clusters[1].mentions.map((mention) => mention.words)).toEqual([
      { start: 2, end: 4 },
      { start: 7, end: 9 },
    ]);
    const split = await resolveWith(scorer, { words: flat.text.split('\n').map((line) => line.split(' ')) });
    expect(split.clusters).toEqual(flat.clusters);
  });

  it('takes turns, passes their speakers to the scorer, and returns offsets into each turn', async () => {
    const turns = [
      { speaker: 'A', text: 'Ada slept' },
      { speaker: 'B', text: '' },
      { speaker: 'C', text: 'Bram left. She left.' },
    ];
    let speakers;
    const spyScorer = {
      decoding: scorer.decoding,
      open: (document, cache) => (
        (speakers = document.sentences.map(({ speaker }) => speaker)),
        scorer.open(document, cache)
      ),
    };
    const { clusters } = await resolveWith(spyScorer, { turns });
    expect(speakers).toEqual(['A', 'C', 'C']);
    expect(clusters[0].mentions.map(({ turn }) => turn)).toEqual([
      { index: 0, start: 0, end: 3 },
      { index: 2, start: 11, end: 14 },
    ]);
  });

  it("spreads the caller's entity ids, keeps different ones apart, and can link the caller's mentions alone", async () => {
    const mentions = [
      { start: 0, end: 3, entity: 'Q1' },
      { start: 8, end: 16, entity: 'Q2' },
      { start: 28, end: 36, entity: 'Q3' },
    ];
    const result = await resolveWith(scorer, { text: STORY, mentions });
    expect(result.clusters.map(({ entity }) => entity)).toEqual(['Q1', 'Q2', undefined, 'Q3']);
    expect(listMentionTexts(result)[0]).toEqual(['Ada', 'She']);
    expect(listMentionTexts(await resolveWith(scorer, { text: STORY, mentions }, { findMentions: false }))).toEqual([
      ['Ada'],
      ['the boat'],
      ['the boat'],
    ]);
    expect(
      listMentionTexts(
        await resolveWith(scorer, { text: 'Adas boat', mentions: [{ start: 0, end: 3 }] }, { findMentions: false }),
      ),
    ).toEqual([['Ada']]);
  });

  it.each([
    [null, 'Expected a string'],
    [{ text: 7 }, 'text: '],
    [
      {
        text: 'Ada saw Bram',
        mentions: [
          { start: 0, end: 2 },
          { start: 8, end: 11 },
        ],
      },
      'add 1 to each end',
    ],
    [{ words: ['a', ' '] }, 'blank'],
    [{ text: 'Ada', mentions: [{ start: 0, end: 9 }] }, '9'],
    [{ text: 'a b', mentions: [{ start: 1, end: 2 }] }, 'has no words'],
    [{ words: ['a'], mentions: [{ start: 0, end: 2 }] }, 'not a range of the 1 words'],
    [{ text: 'Ada', mentions: ['x', 'y'].map((entity) => ({ start: 0, end: 3, entity })) }, 'two entities'],
  ])('refuses %j', async (input, message) => {
    await expect(resolveWith(scorer, input)).rejects.toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) }),
    );
  });
});

describe('a Resolver', () => {
  const resolver = new Resolver({ model, threads: 1 });
  afterAll(() => resolver.close());

  it('refuses too long a text and an unknown option before it starts a worker', async () => {
    await expect(resolver.resolve('a'.repeat(MAX_TEXT_LENGTH + 1))).rejects.toThrow('the limit is');
    await expect(resolver.resolve('a', { singleton: true })).rejects.toThrow('"singleton"');
    expect(resolver.pid).toBeUndefined();
  });

  it('isolates the results and errors of overlapping calls', async () => {
    const inputs = [STORY, { text: 'a', mentions: [{ start: 0, end: 5 }] }, LONG, 'Iris slept. She left.'];
    const results = await Promise.allSettled(inputs.map((input) => resolver.resolve(input, { singletons: true })));
    expect(results[1].reason).toBeInstanceOf(InputError);
    for (const i of [0, 2, 3])
      expect(results[i].value).toEqual(await resolveWith(scorer, inputs[i], { singletons: true }));
  });

  it('streams in order, with extra fields, and does not read ahead', async () => {
    let read = 0;
    const callback = () => read;
    const endless = (function* () {
      for (;;) yield { id: read++, text: STORY, callback };
    })();
    const seen = [];
    for await (const result of resolver.resolveAll(endless))
      if (seen.push([result.id, result.callback, listMentionTexts(result)]) === 3) break;
    expect([read, seen]).toEqual([3, [0, 1, 2].map((id) => [id, callback, ENTITIES])]);
  });

  it('aborts a running call and a waiting one, and serves the next', async () => {
    const controller = new AbortController();
    const calls = [LONG.repeat(50), STORY].map((text) =>
      resolver.resolve(text, { signal: controller.signal }).catch((error) => error),
    );
    const next = resolver.resolve(STORY);
    expect(resolver.pending).toBe(3);
    setTimeout(() => controller.abort('aborted'), 50);
    expect(await Promise.all(calls)).toEqual(['aborted', 'aborted']);
    expect(listMentionTexts(await next)).toEqual(ENTITIES);
  });

  it('rejects the call that a crash interrupts, and restarts the worker for the next', async () => {
    const [interrupted, next] = [resolver.resolve(LONG.repeat(50)), resolver.resolve(STORY)];
    setTimeout(() => process.kill(resolver.pid, 'SIGKILL'), 50);
    await expect(interrupted).rejects.toThrow('worker stopped (SIGKILL)');
    expect(listMentionTexts(await next)).toEqual(ENTITIES);
  });

  it('reports a model that does not load, and rejects calls once closed', async () => {
    const broken = new Resolver({ model: '/no/such/model' });
    await expect(broken.resolve(STORY)).rejects.toBeInstanceOf(ModelError);
    const pending = broken.resolve(STORY);
    broken.close();
    await expect(pending).rejects.toThrow('closed');
    await expect(broken.resolve(STORY)).rejects.toThrow('closed');
  });

  it.each([
    ['module', "import { Resolver } from '@coref/resolver';"],
    ['commonjs', "const { Resolver } = require('@coref/resolver');"],
  ])('keeps a %s program alive for a call, and no longer', (type, load) => {
    const script = `${load} new Resolver({ model: ${JSON.stringify(model)} }).resolve('${STORY}').then((r) => console.log(String(r.clusters.length)));`;
    const cwd = fileURLToPath(new URL('..', import.meta.url));
    expect(
      execFileSync(process.execPath, [`--input-type=${type}`, '-e', script], {
        cwd,
        encoding: 'utf8',
        timeout: 60_000,
      }),
    ).toBe('3\n');
  });
});

it('a Resolver takes a trained model, alone or in an ensemble', async () => {
  for (const source of [trainedModel, [trainedModel, model]])
    expect(listMentionTexts(await new Resolver({ model: source, threads: 1 }).resolve(STORY))).toEqual(ENTITIES);
});

it.each(['cjs', 'esm'])('says to keep the package external when it is bundled as %s', (format) => {
  const contents = `import { resolve } from '@coref/resolver'; resolve('').catch((error) => console.log(error.code, error.message));`;
  const outfile = join(createTempDirectory(), 'dist', format === 'esm' ? 'app.mjs' : 'app.cjs');
  const stdin = { contents, resolveDir: fileURLToPath(new URL('..', import.meta.url)) };
  buildSync({
    stdin,
    outfile,
    format,
    bundle: true,
    platform: 'node',
    external: ['onnxruntime-node'],
    logLevel: 'error',
  });
  const { stdout, stderr } = spawnSync(process.execPath, [outfile], { encoding: 'utf8' });
  expect(stdout + stderr).toMatch(/^ERR_COREF_BUNDLED .*mark it as external/);
});

it('averages several models', async () => {
  expect(await resolveWith(await loadScorer({ model: [model, model] }), STORY)).toEqual(
    await resolveWith(scorer, STORY),
  );
});
