import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { spanText } from '../document/spans.js';
import { documentFromText } from './document-from-text.js';

const splitWords = (text, options?) => documentFromText('d', text, options).words.map((word) => word.text);
const splitSentences = (text, options?) => {
  const document = documentFromText('d', text, options);
  return document.sentences.map((sentence) => spanText(document, sentence));
};

describe('words', () => {
  it.each([
    ["John's dog doesn't bark, and I can’t.", "John 's dog does n't bark , and I ca n’t ."],
    ["John's", "John 's"],
    ["The boys' well-known co-star, O'Neal", "The boys ' well - known co-star , O'Neal"],
    [
      'Mr. J. Smith paid $1,000.50 (5%) to the U.S. at 10:30.',
      'Mr. J. Smith paid $ 1,000.50 ( 5 % ) to the U.S. at 10:30 .',
    ],
    ['See https://a.org/b?c=1, or ask a.b@c.nl.', 'See https://a.org/b?c=1 , or ask a.b@c.nl .'],
    ['¿Y el 4,9% del PSC-PSOE? Por los 10.000...', '¿ Y el 4,9% del PSC-PSOE ? Por los 10.000 ...'],
    ["Hij zag z'n auto's op 't zes-en-twintig, zei-ie.", "Hij zag z'n auto's op 't zes-en-twintig , zei -ie ."],
    ["L'homme qu'elle aime, dit-il aujourd'hui.", "L' homme qu' elle aime , dit -il aujourd'hui ."],
    ['ذَهَبَ مُحَمَّدٌ، ثم عاد؟', 'ذَهَبَ مُحَمَّدٌ ، ثم عاد ؟'],
    ['太郎は東京の学生です。', '太郎 は 東京 の 学生 です 。'],
    ['我喜欢iPhone手机', '我 喜欢 iPhone 手机'],
    ['他是她的朋友，他们在其中。', '他 是 她 的 朋友 ， 他们 在 其 中 。'],
    ['其他，吉他，尤其，他人，土耳其，及其，我爱你', '其他 ， 吉他 ， 尤其 ， 他人 ， 土耳其 ， 及 其 ， 我 爱 你'],
    ['他社の我々', '他社 の 我々'],
    [
      'Est-ce celui-ci qui part, a-t-il dit à Aix-en-Provence?',
      'Est -ce celui -ci qui part , a -t -il dit à Aix-en-Provence ?',
    ],
    ["El jutge se'n va amb l'1 per veure'l i fer-ho.", "El jutge se 'n va amb l' 1 per veure'l i fer-ho ."],
    ['Det skjedde 22. juli og ikke i mai.', 'Det skjedde 22. juli og ikke i mai .'],
    ['ฉันรักแมว', 'ฉัน รัก แมว'],
    ['cafe\u0301👨‍👩‍👧👍🏽🇳🇱🇪🇸!', 'cafe\u0301 👨‍👩‍👧 👍🏽 🇳🇱 🇪🇸 !'],
    ['\ufeffa\u00a0b\u200bc\r\n', 'a b c'],
  ])('splits %s', (text, expected) => {
    expect(splitWords(text).join(' ')).toBe(expected);
  });

  it('follows the language hint', () => {
    expect(splitWords("auto's e-mail-adres", { lang: 'nl-BE' })).toEqual(["auto's", 'e-mail-adres']);
    expect(splitWords("auto's so-called", { lang: 'EN' })).toEqual(['auto', "'s", 'so', '-', 'called']);
  });

  it('splits a long unspaced run as it does a short one', () => {
    expect(splitWords('我们喜欢北京'.repeat(500))).toEqual(Array(500).fill(['我们', '喜欢', '北京']).flat());
  });
});

describe('sentences', () => {
  it.each([
    [['Mr. Smith met Dr. J. Doe.', '"Really?" she asked.', '"Yes."', 'He left!']],
    [['She moved to the U.S.', 'He joined the U.S. Army.', 'So did I.', 'Then no.', 'It was No. 5.']],
    [['El Sr. García llegó.', '¿Quién es?', 'Nadie lo sabe.']],
    [['Er kam am 3. Oktober und blieb.', 'Sie nicht.']],
    [['« Il est là. »', 'Elle part.']],
    [['He hit .432 that year.[1] [2]', 'It was a record.']],
    [['i saw him.', 'he ran.']],
    [['هل ذهب؟', 'نعم.']],
    [['राम आया।', 'वह गया।']],
  ])('splits %j', (expected) => {
    expect(splitSentences(expected.join(' '))).toEqual(expected);
  });

  it('splits Japanese without spaces', () => {
    expect(splitSentences('「行く。」と言った。彼は来た！')).toEqual(['「行く。」と言った。', '彼は来た！']);
  });

  it.each(['\n', '\r\n', '\r'])('distinguishes line wraps from headings, lists and paragraphs with %j', (newline) => {
    const wrapped = [
      'The committee met on Monday and heard from',
      'Mary Jones, who had come all the way from',
      'Paris.',
    ];
    const expected = ['Minutes', wrapped.join(newline), '- first item', '- second item'];
    expect(splitSentences(`${expected.join(newline)}${newline} ${newline}the end`)).toEqual([...expected, 'the end']);
  });

  it.each([
    [
      'The committee hears a witness who came all the way from Paris to speak on a long list of matters of state',
      `It ${'went on and '.repeat(12)}ended.`,
    ],
    ['联邦检察官要求对纽约恐怖袭击嫌疑人判处死刑'.repeat(3), `${'他是嫌疑人，'.repeat(12)}完。`],
  ])('ends a heading before a line that is too long to be wrapped: %#', (heading, line) => {
    expect(splitSentences(`${heading}\n${line}`)).toEqual([heading, line]);
  });

  it('splits words at phrase boundaries, and no sentence inside a phrase', () => {
    const options = { phrases: [{ start: 0, end: 14 }] };
    expect(splitWords('Panic! At Discos end', options)).toEqual(['Panic', '!', 'At', 'Disc', 'os', 'end']);
    expect(splitSentences('Panic! At Discos end', options)).toHaveLength(1);
  });
});

it.each(['word ', 'a', 'a.', 'a-', '.', '"', '語', 'ก', '\u0301', 'www.', 'a\n', '😀\u200d'])(
  'splits 200,000 characters of %j into short sentences',
  (unit) => {
    const document = documentFromText('d', unit.repeat(200_000 / unit.length));
    expect(document.sentences.at(-1).end).toBe(document.words.length);
    expect(document.sentences.every(({ start, end }) => end - start <= 250)).toBe(true);
  },
);

it('covers any text with ordered words and consecutive sentences', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom(..."aA1 .'-\n語ก", "n't", 'Mr', '\ud800'),
  );
  const removeInvisible = (text) => text.replace(/[\s\p{Cc}\p{Cf}]/gu, '');
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 40 }),
      fc.constantFrom(undefined, 'en', 'es', 'nl', 'de', 'ca', 'fr', 'no', 'zh'),
      (pieces, lang) => {
        const text = pieces.join('');
        const document = documentFromText('d', text, { lang });
        expect(removeInvisible(document.words.map((word) => word.text).join(' '))).toBe(removeInvisible(text));
        document.words.forEach((word, i) => {
          expect(word.text).toMatch(/^\S+$/);
          expect(text.slice(word.start, word.end)).toBe(word.text);
          expect(word.start).toBeGreaterThanOrEqual(document.words[i - 1]?.end ?? 0);
        });
        expect([...document.sentences.map(({ start }) => start), document.words.length]).toEqual([
          0,
          ...document.sentences.map(({ end }) => end),
        ]);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
