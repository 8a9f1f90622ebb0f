import { spanText } from '@coref/core';
import { expect, it } from 'vitest';
import { createTemporaryDirectory, getMentionTexts } from '../../test/helpers.js';
import { parseDocuments, readCorpus } from '../input/read-documents.js';

const createArticle = (...sentences) =>
  `<?xml version="1.0" encoding="UTF-8"?><article lng="es">\n${sentences.map((xml) => `<sentence>${xml}</sentence>\n`).join('')}</article>`;
const createTokens = (text) =>
  text.replace(/\S+/g, (word) => `<${/^\p{P}$/u.test(word) ? 'f' : 'n'} wd="${word.replace('"', '&quot;')}"/>`);

const ARTICLE = createArticle(
  `<sn entity="entity1" func="suj"><n wd="Ana_Pe&#241;a"/></sn><grup.verb><v wd="compró"/></grup.verb>
   <sn entity="singleton1"><d wd="un"/><n elliptic="yes" wd="piso"/></sn><f wd="."/>`,
  `<sn elliptic="yes" entity="entity1" func="suj"/><r wd="Ya"/><grup.verb><v wd="ha"/><v wd="pintado"/></grup.verb>
   <sn><d entity="entity1" wd="su"/><n wd="007"/></sn>`,
);

it('reads words, noun phrases, other nodes with an entity, and elliptic subjects', async () => {
  const [document] = await parseDocuments(ARTICLE);
  expect(document.text).toBe('Ana Peña compró un .\nYa ha pintado su 007');
  expect(getMentionTexts(document)).toEqual([['Ana Peña', 'ha', 'su'], ['un'], ['su 007']]);
  expect(document.clusters[0].mentions[1]).toEqual({ start: 6, end: 7, kind: 'zero' });
});

it.each([
  [', el rey ,', 'el rey'],
  ['( el rey )', 'el rey'],
  ['el rey ( Luis ) ,', 'el rey ( Luis )'],
  ['" Luis " el rey .', '" Luis " el rey'],
  ['la duda ¿ qué ?', 'la duda ¿ qué ?'],
])('trims the mention %s to %s', async (tokens, expected) => {
  const [document] = await parseDocuments(createArticle(`<sn>${createTokens(tokens)}</sn>`));
  expect(document.clusters.map(({ mentions }) => spanText(document, mentions[0]))).toEqual([expected]);
});

it('keeps the chain when two nodes have the same span, and drops a mention without words', async () => {
  const [{ clusters }] = await parseDocuments(
    createArticle(
      '<sn entity="entity2"><sn entity="singleton3"><n wd="Sol"/></sn></sn><sn><f wd=","/></sn><sn entity="entity2"><p wd="él"/></sn>',
    ),
  );
  expect(clusters).toEqual([
    {
      mentions: [
        { start: 0, end: 1 },
        { start: 2, end: 3 },
      ],
    },
  ]);
});

it('reads the .tbf.xml files of a directory, with their paths as ids', async () => {
  const documents = await readCorpus(
    createTemporaryDirectory({ 'b.tbf.xml': ARTICLE, 'a.tbf.xml': `\ufeff${ARTICLE}` }),
  );
  expect(documents.map(({ id }) => id)).toEqual(['a.tbf.xml', 'b.tbf.xml']);
});

it('rejects a truncated file, and other XML with the same root element', async () => {
  await expect(parseDocuments(ARTICLE.slice(0, -30), { fileName: 'a.xml' })).rejects.toThrow(
    /^a\.xml:\d+: invalid XML/,
  );
  await expect(parseDocuments('<?xml version="1.0"?><article><front/></article>')).rejects.toThrow(
    /XML.*not supported/,
  );
});
