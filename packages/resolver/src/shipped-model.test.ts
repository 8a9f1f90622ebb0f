import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { modelSource, modelSources } from '@coref/models';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { download, Resolver } from './index.js';

it.each([
  ['accurate', 30],
  ['fast', 24],
  ['balanced', 24],
  ['base', 16],
])('%s is at most %i MiB of weights, on one pinned encoder', (name, limit) => {
  const directories = modelSources(name);
  const bytes = directories.reduce((sum, directory) => sum + statSync(join(directory, 'weights.safetensors')).size, 0);
  expect(bytes).toBeLessThan(limit * 2 ** 20);
  const encoders = directories.map(
    (directory) => JSON.parse(readFileSync(join(directory, 'model.json'), 'utf8')).encoder,
  );
  expect(encoders[0].revision).toMatch(/^[\da-f]{40}$/);
  expect(encoders).toEqual(directories.map(() => encoders[0]));
});

it('small is at most 45 MB with its encoder, whose files have the hashes in its manifest', async () => {
  const directory = modelSource('small');
  const bytes = readdirSync(directory).reduce((sum, name) => sum + statSync(join(directory, name)).size, 0);
  expect(bytes).toBeLessThan(45e6);
  const fetch = vi.fn();
  await download({ model: 'small', verify: true, fetch });
  expect(fetch).not.toHaveBeenCalled();
});

it.each([
  ['base', '0d77abb66e0cf9cc98fb1079bed7758bc3bacf78656441ab0e9e2bb46f90af35'],
  ['accurate/continued', 'bcaf97e6b4eac7589336f722286da678e344e53708bdff07fec4dfdd1280b07e'],
  ['accurate/wikipedia', '324e995c6d7197ac38ea9069414d7ae28dea839a711a953f994493e7d7be5b4a'],
  ['fast', '34856176d66139e546325bce1d101dc6c7a05e50f3a0abebcdcd5947a3390bef'],
  ['balanced', '4dff593b38b34c725d6f0aa44c91fc64c3744a488884f41abe5de33700952ab9'],
  ['small', 'c3913be93b4186a01a2190c8eb234b53fe4bc01ae41c93abba36caa14013365b'],
])('%s has the weights that its model card describes', (name, hash) => {
  const weights = readFileSync(join(modelSource(name), 'weights.safetensors'));
  expect(createHash('sha256').update(weights).digest('hex')).toBe(hash);
});

it('small has the encoder that its model card describes', () => {
  const { encoder } = JSON.parse(readFileSync(join(modelSource('small'), 'model.json'), 'utf8'));
  expect(encoder.hashes).toMatchObject({
    'model.safetensors': 'e1c2314157a4fa387989cdeddcb1f41f2c6f34201a44577856260a2923106ecb',
    'tokenizer.json': 'f56e29e4a44ff5ac9e68562dabe29046039bbfceccda00da01db2f0bc732cf9c',
  });
});

// `undefined` is the default model, which needs a download.
describe.each(process.env.COREF_DATA ? ['small', undefined] : ['small'])('model: %s', { timeout: 600_000 }, (model) => {
  const resolver = new Resolver({ model });
  afterAll(() => resolver.close());
  const readExample = (name) => readFileSync(new URL(`../../../docs/examples/${name}.txt`, import.meta.url), 'utf8');
  const findMentionTexts = ({ clusters }, name) =>
    clusters.find((cluster) => cluster.name === name).mentions.map(({ text }) => text);

  it.each([
    ['english', 'Pierre Curie', ['he', 'his']],
    ['spanish', 'Gabriela Mistral', ['La poeta', 'su', 'ella']],
    // `small` misses "de schilder", as its model card states.
    ['dutch', 'Vincent van Gogh', ['zijn', model === 'small' ? 'Hij' : 'de schilder']],
  ])('resolves raw %s, also hard-wrapped with CRLF after emoji', async (language, name, mentions) => {
    const text = readExample(language);
    const wrapped = `👩‍🔬🇳🇱\r\n\r\n${text.replace(/([a-z]{7}) (?=[a-z]{2})/g, '$1\r\n')}`;
    for (const each of [text, wrapped]) {
      const result = await resolver.resolve(each);
      expect(findMentionTexts(result, name)).toEqual(expect.arrayContaining(mentions));
      for (const { start, end, text } of result.clusters.flatMap((cluster) => cluster.mentions))
        expect(each.slice(start, end)).toBe(text);
    }
  });

  const listMentions = ({ mentions }) => mentions.map(({ text, kind }) => (kind ? `${kind} ${text}` : text));

  it('links Arabic names, attached pronouns and dropped subjects', async () => {
    const clusters = (await resolver.resolve(readExample('arabic'))).clusters.map(listMentions);
    const overt = ['نجيب محفوظ', 'محفوظ', 'الكاتب'];
    const implicit = ['attached رواياته', 'attached حياته', 'zero عاش', 'zero وتوفي'];
    expect(clusters[0]).toEqual(expect.arrayContaining([...overt, ...implicit]));
    expect(clusters.find((cluster) => cluster.includes('المدينة'))).toContain('attached فيها');
  });

  it('links Spanish dropped subjects, unless implicit is false', async () => {
    const text = 'Clara Soto llegó a Lima en 2010. Estudió medicina y abrió una clínica.';
    expect((await resolver.resolve(text)).clusters.map(listMentions)).toEqual([
      ['Clara Soto', 'zero Estudió', 'zero abrió'],
    ]);
    expect((await resolver.resolve(text, { implicit: false })).clusters).toEqual([]);
  });

  it('gives a document the same result, to the bit, whatever is resolved with it', async () => {
    const texts = ['spanish', 'english', 'dutch'].map(readExample);
    const alone = await resolver.resolve(texts[1], { singletons: true });
    expect((await Promise.all(texts.map((text) => resolver.resolve(text, { singletons: true }))))[1]).toEqual(alone);
  });
});
