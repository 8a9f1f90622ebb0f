import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSite } from '../dump/site.js';
import { HEADER } from '../../test/create-export.js';
import { extractProse } from './extract-prose.js';

const site = readSite(Buffer.from(HEADER));
const describeAnchors = (wikitext, changes = {}) => {
  const prose = extractProse(wikitext, { ...site, ...changes });
  return prose.anchors.map(({ start, end, title }) => `${prose.text.slice(start, end)}>${title}`);
};

describe('text', () => {
  it.each([
    ['{{Infobox|a={{b|[[c]]}}\n|d=1}}\nA {{cn}} b. So {{{1}}} is.', 'A b.'],
    ['A<ref name="x" /> b<REF group=n>{{cite|}} [[c]]</ref >, c<!-- {{ --> d.', 'A b, c d.'],
    ['A.\n:{| class="x"\n|a\n{|\n|b\n|}\nc\n|}\nB.\n<table><tr><td>c</td></tr></table>', 'A.\n\nB.'],
    ['{|\n|a\n{{end}}\n== Next ==\nKept.', 'Kept.'],
    ['[[Bestand:a.jpg|thumb|A [[b]]\nby [http://c d]]]Text.[[Categorie:X]]\n[[de:Y]] [[zh-min-nan:Y]]', 'Text.'],
    ['[[Fitxer:a.JPG|thumb|A]][[تصنيف:مدن]]Text.', 'Text.'],
    ['So <math>{{a}</math> holds.<gallery>\na.jpg|b\n</gallery>__NOTOC__ It is true.', 'It is true.'],
    ['A&nbsp;&amp;&#32;B&ndash;&#x1F600;&#2; R&D &copy', 'A & B–😀 R&D &copy'],
    ["'''Ada''' ({{IPAc-en|a}}; {{respell|a}}) was", 'Ada was'],
    ['Ada ({{IPAc-en|a}}; born 1815, {{x}}) and f() ([{{x}}]).', 'Ada (born 1815) and f().'],
    ['Paris, {{cn}}, is big {{sfn|y}}.', 'Paris, is big.'],
    ['東京（{{x}}、<ref>a</ref>）は\n首都。', '東京は首都。'],
    [
      'It is {{convert|5|to|10|km|mi}}, {{cvt|6|ft|2|in|m}} or {{convert|3|-|4|C}}.',
      'It is 5 to 10 km, 6 ft 2 in or 3–4 °C.',
    ],
    ["{{As of|2014|5}}, {{nowrap|1={{lang|fr|l'eau}} = x}}{{'s}} {{formatnum:12}}", "As of May 2014, l'eau = x's 12"],
    ['{{nihongo|Tokyo|東京|Tōkyō}} {{lang-ru|Москва}} {{frac|1|2}}', 'Tokyo (東京, Tōkyō) Москва 1/2'],
    ["The ''Iliad'''s end.\n\nDe l'''Iliade''.", "The Iliad's end.\n\nDe l'Iliade."],
    ['See [https://a.org the site] [http://b.org], H<sub>2</sub>O<br/>x < y.', 'See the site, H2O x < y.'],
    ['<nowiki>[[a]] {{b}}</nowiki> c', '[[a]] {{b}} c'],
    ['One\n<!-- c -->\ntwo.\n\n=== H ===\n----\nThree.', 'One two.\n\nThree.'],
    [
      'Lead.\n* [[Item]]\n# This item is a whole sentence and so is kept.',
      'Lead.\n\nThis item is a whole sentence and so is kept.',
    ],
    ['== List ==\n* [[One]]\n* Two', 'One\n\nTwo'],
    ['-{zh-hans:计算机; zh-hant:電腦}-和-{人}-', '计算机和人'],
    ['Good.\n\nBad {{open [[link\n\nBad ]] too.\n\nUnclosed <ref>note.', 'Good.\n\nUnclosed note.'],
  ])('of %j', (wikitext, text) => {
    expect(extractProse(wikitext, site).text).toBe(text);
  });
});

describe('anchors', () => {
  it.each([
    [
      '[[new_york#History|NY]] [[ new  york ]] [[New%20york]] [[:éa&amp;b|c]]',
      ['NY>New york', 'new york>New york', 'New%20york>New york', 'c>Éa&b'],
    ],
    ['[[100% Pure]] [[ß]] [[თბილისი]]', ['100% Pure>100% Pure', 'ß>ß', 'თბილისი>თბილისი']],
    [
      "[[bombardement]]en [[cami]]ón [[dog]]<nowiki/>s [[Ann]]'s [[город]]а",
      ['bombardementen>Bombardement', 'camión>Cami', 'dog>Dog', 'Ann>Ann', 'города>Город'],
    ],
    ['زار وب[[ألمانيا]] و[[مصر]]يين', ['وبألمانيا>ألمانيا', 'ومصريين>مصر']],
    ['[[東京]]都は[[서울]]은', ['東京>東京', '서울>서울']],
    [
      '[[CSI: Miami]] [[Star Wars: A|B]] [[It: Two]] [[Re:Zero]]',
      ['CSI: Miami>CSI: Miami', 'B>Star Wars: A', 'It: Two>It: Two', 'Re:Zero>Re:Zero'],
    ],
    ['x [[#Below|a]] [[wikt:b|b]] [[:de:C|c]] [[Anexo:D|d]] [[:Categorie:E|e]] [[F|{{cn}}]] [[G|\u200d]]', []],
    ["a[[B| ''c'' {{lang|x|d}} ]]e {{nowrap|[[F|g]]}} {{仮リンク|H|en|I}}", ['c d e>B', 'g>F', 'H>H']],
  ])('of %j', (wikitext, expected) => {
    expect(describeAnchors(wikitext)).toEqual(expected);
  });

  it("respect the wiki's language and title case", () => {
    expect(describeAnchors('[[dog]]s', { capitalizesTitles: false })).toEqual(['dogs>dog']);
    expect(describeAnchors('[[dog]]s', { lang: 'zh' })).toEqual(['dog>Dog']);
  });
});

it.each([
  '{{',
  '}}',
  '[[',
  '[[a|',
  '[[File:a|',
  '<ref>',
  '<ref ',
  '<nowiki>',
  '[http://a ',
  "'''",
  '({{a}}',
  '-{',
  '&',
  ' ',
])('keeps the paragraphs around 100,000 repetitions of %j', (unit) => {
  expect(describeAnchors(`[[A]].\n\nx${unit.repeat(100_000)}\n\n[[B]].`)).toEqual(['A>A', 'B>B']);
});

it.each(['nowrap', 'USS', 'ill', 'box'])('does not multiply text in deeply nested {{%s}}', (name) => {
  const nested = `{{${name}|`.repeat(50_000) + 'word' + '}}'.repeat(50_000);
  const shallow = `{{${name}|`.repeat(15) + 'word' + '}}'.repeat(15);
  expect(extractProse(`${nested}\n\n${shallow}\n\nEnd.`, site).text).toMatch(/^[^]{0,200}End\.$/);
});

it('returns ordered, trimmed anchors with their own titles for any markup', () => {
  const tokens = `{{ }} {{x}} . {{lang|a| [[ ]] | '' ''' <ref> </ref> <b > ( ) , a &#3; \x02 -{ zh: ; }- [//a ] {| |} * [[X|x]] [[Y|y]]`;
  const markup = fc.array(fc.constantFrom(...tokens.split(' '), ' ', '\n'), { maxLength: 30 });
  fc.assert(
    fc.property(markup, (parts) => {
      const { text, anchors } = extractProse(parts.join(''), site);
      expect(text).not.toMatch(/[^\P{Cc}\n]| {2}|^\s|\s$/u);
      anchors.forEach(({ start, end, title }, i) => {
        expect(start).toBeGreaterThanOrEqual(anchors[i - 1]?.end ?? 0);
        expect(text.slice(start, end)).toMatch(/^\S(.*\S)?$/);
        if (/^[XY]$/.test(title)) expect(text.slice(start, end)).toContain(title.toLowerCase());
      });
    }),
    { seed: 4, numRuns: 5000 },
  );
});
