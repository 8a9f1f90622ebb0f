import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSite } from '../../dump/site.js';
import { HEADER } from '../../../test/create-export.js';
import { readWikipedia } from '../../read-wikipedia.js';
import { extractProse } from '../extract-prose.js';
import type { Prose } from '../types.js';

const site = readSite(Buffer.from(HEADER));
const extractInLanguage = (wikitext: string, lang = 'en'): Prose => extractProse(wikitext, { ...site, lang });

it.each([
  [
    'en',
    [
      'The port ships rock salt and sawn timber to Bergen. A Bramble-class sloop guarded it. It closed on 4 March 1850 owing £20.',
      'Edda Lorne kept a diary.\n\nHer editor Miles Trent writes:\n\nShe never missed a single day.',
      'She listed\n\nAda Finn and two cousins.\n\nMiles Trent writes:\n\nShe never missed a single day.',
    ],
  ],
  ['es', ['Valdeolmo es un pueblo de Soria. Su torre tiene 40 m de alto. Fue consagrada el 4 de mayo de 1190.']],
  [
    'fr',
    [
      "Odile Marchand est née le 9 juin 1931 à Nantes. Elle s'installe à Nantes le 2 avril 1958 et y meurt le 7 mars 2004. " +
        'Son roman se vend à 40000 exemplaires. Il décrit le XIXe siècle et paraît le 1er mai.',
    ],
  ],
])('renders every template of wiki-%s-templates.xml', async (lang, expected) => {
  const path = fileURLToPath(new URL(`../../../test/fixtures/templates/wiki-${lang}-templates.xml`, import.meta.url));
  const texts: string[] = [];
  for await (const { text } of readWikipedia(path, { minLinks: 0, threads: 1 })) texts.push(text);
  expect(texts).toEqual(expected);
});

it.each([
  ['en', '{{birth date and age|1931|06|09|df=y}}', '9 June 1931'],
  ['en', '{{date|2006-08-04|mdy}}', '4 August 2006'],
  ['en', '{{Template:dts|1850|March}}', 'March 1850'],
  ['en', '{{ill|de|Gotha|Gotha (Stadt)}}', 'Gotha'],
  ['en', '{{USS|Hornet|CV-12|2}}', 'Hornet'],
  ['es', '{{siglo|IV|a|s}}', 'siglo IV a. C.'],
  ['es', '{{unidad|12|km|2}}', '12 km²'],
  ['fr', '{{date|1|5|1958}}', '1er mai 1958'],
  ['fr', '{{date||mai|1958|en France}}', 'mai 1958'],
  ['fr', '{{sp-|XII|e|au|XV|e}}', 'XIIe au XVe siècle'],
  ['fr', '{{Lien|langue=en|trad=Tern|fr=Sterne|texte=la sterne}}', 'la sterne'],
  ['fr', 'le 3{{e}} ou {{4e|jour}}', 'le 3e ou 4e jour'],
  ['nl', '{{datum|9|6|1931}}', '9 juni 1931'],
  ['nl', '{{formatnum:1200}} en {{breuk|1|2}}', '1200 en 1/2'],
  ['ar', '{{تاريخ الميلاد|1990|5|15}}', '15 مايو 1990'],
  ['ar', '{{وإو|لغ=en|تر=Tern|خرشنة}}', 'خرشنة'],
])('renders %s %s', (lang, wikitext, expected) => {
  expect(extractInLanguage(wikitext, lang)).toMatchObject({ text: expected, droppedSentences: 0 });
});

describe('an unknown template', () => {
  it.each([
    ['It is old. It lies in {{x}}. It is small.', 'It is old. It is small.', 1],
    ['{{x}} is a ship. It sank. {{y}} Smith saw it.', 'It sank.', 2],
    ['It closed on {{dts|1850|13|4}}. It sank.', 'It sank.', 1],
    ['It sank. Ada (born {{x}}) saw it.', 'It sank.', 1],
    ['It sank. She was born on\n{{x}}\nin Paris. She left.', 'It sank.\n\nShe left.', 2],
    ['It holds. The area is\n\n:<math>a</math>,\n\nwhere a is small. It ends.', 'It holds.\n\nIt ends.', 2],
    ['It sank.{{x}} It was found.{{y}}', 'It sank. It was found.', 0],
    ['{{x\n|a=1\n}} Ada left.\n{{y}}\nShe came back. {{z}}', 'Ada left.\n\nShe came back.', 0],
    ["{{x}}'''Ada''' ({{y}} {{z}}; born 1815) left{{#tag:ref|a}}.", 'Ada (born 1815) left.', 0],
    ['東京は{{x}}にある。首都である。', '首都である。', 1],
  ])('in %j', (wikitext, text, droppedSentences) => {
    expect(extractInLanguage(wikitext)).toMatchObject({ text, droppedSentences });
  });

  it('removes exactly its sentence and keeps the offsets of the other anchors valid', () => {
    const sentences = fc.array(fc.option(fc.nat(4), { freq: 2 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(sentences, (templateIndices) => {
      const wikitext = templateIndices.map((templateIndex, index) => {
        const words = ['They', 'saw', `[[Town${index}]]`, 'today'];
        return `${(templateIndex === null ? words : words.toSpliced(templateIndex, 0, '{{unknown|a}}')).join(' ')}.`;
      });
      const towns = templateIndices.flatMap((templateIndex, index) => (templateIndex === null ? [`Town${index}`] : []));
      const { text, anchors, droppedSentences } = extractInLanguage(wikitext.join(' '));
      expect(text).toBe(towns.map((town) => `They saw ${town} today.`).join(' '));
      expect(anchors.map(({ start, end }) => text.slice(start, end))).toEqual(towns);
      expect(droppedSentences).toBe(templateIndices.length - towns.length);
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });
});
