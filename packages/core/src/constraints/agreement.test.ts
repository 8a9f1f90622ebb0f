import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeMarkedText } from '#testing/marked-text';
import { Random } from '../utils/random.js';

const linkNothing = { scorePair: () => -5 };

describe('gender', () => {
  test.each([
    ['en', 'He', 'her'],
    ['en', 'Mrs. Bennet', 'he'],
    ['en', 'Mr. Bennet', 'Mrs. Bennet'],
    ['es', 'Él', 'ella'],
    ['nl', 'Hij', 'zij'],
    ['ru', 'Он', 'она'],
    ['ar', 'هو', 'هي'],
    ['zh', '他', '她'],
  ])('separates %s "%s" from "%s"', async (lang, first, second) => {
    expect(await decodeMarkedText(`[${first}] x [${second}] y`, { lang })).toEqual([first, second]);
  });

  test('links a pronoun to the best antecedent that agrees', async () => {
    const scores: Record<string, number> = { 'The pilot': 5, 'a nurse': 2, He: 5 };
    const scorePair = (anaphor: string, antecedent: string) => (anaphor === 'a nurse' ? -5 : scores[antecedent]);
    expect(await decodeMarkedText('[The pilot] met [a nurse]. [He] left. [She] stayed.', { scorePair })).toEqual([
      'The pilot/He',
      'a nurse/She',
    ]);
  });

  test('allows "he or she", and both genders under one identifier', async () => {
    expect(await decodeMarkedText('[A pilot] says [he] or [she] left.')).toEqual(['A pilot/he/she']);
    expect(await decodeMarkedText('{He=Q} left. {She=Q} returned.')).toEqual(['Q=He/She']);
  });
});

describe('names', () => {
  test.each([
    ['Hillary Clinton', 'Bill Clinton'],
    ['John Smith', 'John Brown'],
    ['Alice', 'Robert'],
    ['Mark Rutte', 'Kaag'],
    ['President Obama', 'the German chancellor Angela Merkel'],
  ])('separates "%s" from "%s", unless their identifiers are equal', async (first, second) => {
    expect(await decodeMarkedText(`We saw [${first}] with [${second}].`)).toEqual([first, second]);
    expect(await decodeMarkedText(`We saw {${first}=Q} with {${second}=Q}.`)).toEqual([`Q=${first}/${second}`]);
  });

  test.each([
    ['William Clinton', 'Bill Clinton'],
    ['Angela Merkel', 'Chancellor Merkel'],
    ['Elizabeth', 'Miss Bennet'],
    ['John F. Kennedy', 'J. Kennedy'],
    ['José María Aznar', 'Jose Aznar'],
    ['Noam Chomsky', 'a lifelong Roman Catholic'],
    ['Tony Blair', 'Prime Minister'],
    ['Great Britain', 'United Kingdom'],
  ])('allows "%s" and "%s"', async (first, second) => {
    expect(await decodeMarkedText(`We saw [${first}] with [${second}].`)).toHaveLength(1);
  });

  test('takes a pronoun as evidence that an unknown name is personal', async () => {
    expect(await decodeMarkedText('Meet [Taro Endo]. [He] left. Then [Hokuto] opened.')).toEqual([
      'Taro Endo/He',
      'Hokuto',
    ]);
  });

  test('allows a Russian diminutive, but not another full name', async () => {
    const decodeWithName = (name) =>
      decodeMarkedText(`Это [Александр Волков], то есть [я]. Зовите [${name}].`, { lang: 'ru' });
    expect(await decodeWithName('Саша')).toEqual(['Александр Волков/я/Саша']);
    expect(await decodeWithName('Иван Петров')).toEqual(['Александр Волков/я', 'Иван Петров']);
  });
});

describe('acronyms', () => {
  test.each([
    ['the Federal Trade Commission', 'the FTC'],
    ['the FTC', 'the Federal Trade Commission'],
    ['the Department of Justice', "the D.O.J.'s"],
    ['the United Nations', 'the UN'],
  ])('joins "%s" and "%s"', async (first, second) => {
    expect(await decodeMarkedText(`We told [${first}] and [${second}] staff.`, linkNothing)).toEqual([
      `${first}/${second}`,
    ]);
  });

  test.each([
    'We told [Paul Marsh] and [the PM].',
    'We told [the Federal Trade Commission], [the Fair Tax Council] and [the FTC].',
    'We told {the Federal Trade Commission=Q} and {the FTC=R}.',
  ])('joins nothing in "%s"', async (text) => {
    expect((await decodeMarkedText(text, linkNothing)).join()).not.toContain('/');
  });
});

test('constraints: [] leaves the links to the scorer, and an unknown name is an error', async () => {
  expect(await decodeMarkedText('[He] saw [her].', { constraints: [] })).toEqual(['He/her']);
  // @ts-expect-error The name is invalid.
  await expect(decodeMarkedText('[He] left.', { constraints: ['number'] })).rejects.toThrow('constraints: expected');
});

test('no scores produce a cluster that violates a constraint, and every mention is in one cluster', async () => {
  const phrases = ['he', 'she', 'Taro Endo', 'Ines Holm', 'the pilot', 'I', 'you', 'the FTC', 'Fair Tax Council'];
  const turns = fc.array(fc.array(fc.constantFrom(...phrases), { minLength: 1, maxLength: 5 }), { minLength: 2 });
  const property = fc.asyncProperty(
    turns,
    fc.nat(),
    fc.integer({ min: 3, max: 40 }),
    async (lines, seed, blockWords) => {
      const text = lines
        .map((line, index) => `${['Ada', 'Bo'][index % 2]}: [I] saw [${line.join('] with [')}].`)
        .join('\n');
      const random = new Random(seed);
      const clusters = await decodeMarkedText(text, {
        blockWords,
        link: 'entity',
        scorePair: () => 4 * random.nextNormal(),
      });
      expect(clusters.join('/').split('/')).toHaveLength(lines.flat().length + lines.length);
      for (const cluster of clusters) {
        const hasPhrase = (phrase: string) => cluster.split(/: |\//).includes(phrase);
        expect(hasPhrase('he') && hasPhrase('she')).toBe(false);
        expect(
          (hasPhrase('he') || hasPhrase('she') || hasPhrase('I')) && hasPhrase('Taro Endo') && hasPhrase('Ines Holm'),
        ).toBe(false);
        expect(hasPhrase('I')).toBe(hasPhrase('Ada') || hasPhrase('Bo'));
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
