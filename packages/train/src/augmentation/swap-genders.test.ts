import { documentFromWords, Random } from '@coref/core';
import { evaluate } from '@coref/metrics';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { shareSessions } from '#testing/models/wrap-sessions';
import { createTempDirectory, createTinyCorpus, createTinyEncoder, createTinyStage } from '#testing/tiny';
import { train } from '../index.js';
import { filterMentions } from '#testing/models/training';
import { collectFirstNames } from './first-names.js';
import { swapGenders } from './swap-genders.js';

await shareSessions();

/** Each cluster is a list of phrases, and has every occurrence of them. */
function createDocument(text, ...clusters) {
  const words = text.split(' ');
  const findMentions = (phrase) =>
    words
      .map((_, start) => ({ start, end: start + phrase.split(' ').length }))
      .filter(({ start, end }) => words.slice(start, end).join(' ') === phrase);
  return {
    ...documentFromWords('text', [words]),
    clusters: clusters.map((phrases) => ({ mentions: phrases.flatMap(findMentions) })),
  };
}

const firstNames = { female: new Set(['Ada']), male: new Set(['Omar']) };
const swapText = (...parts) => swapGenders(createDocument(...parts), firstNames, new Random(0)).join(' ');

describe('swapGenders', () => {
  it.each([
    ['She saw her dog and fed it herself .', 'He saw his dog and fed it himself .'],
    ['HE gave her the book , and thanked her warmly .', 'SHE gave him the book , and thanked him warmly .'],
    ['I met her . Her family is her only care .', 'I met him . His family is his only care .'],
    ['His boat is his , not hers , so ask him', 'Her boat is hers , not his , so ask her'],
    ['Bring his or her in - laws', 'Bring her or his in - laws'],
    ['Mr. Lee and Miss Cho miss the king by 5 ms', 'Ms. Lee and Mr. Cho miss the queen by 5 ms'],
    ['My Mother met a lady , an actress and two boys', 'My Father met a gentleman , an actor and two girls'],
  ])('turns "%s" into "%s"', (text, expected) => {
    expect(swapText(text)).toBe(expected);
  });

  it('treats "her" as a determiner where it starts a longer mention', () => {
    expect(swapText('It hurt her back .')).toBe('It hurt him back .');
    expect(swapText('It hurt her back .', ['her back'])).toBe('It hurt his back .');
  });

  it('replaces a first name throughout, and keeps surnames and other names', () => {
    const text = 'Mary Lee left Paris . Lee said she would write , and Mary did';
    expect(swapText(text, ['Mary Lee', 'Lee', 'she'], ['Paris'])).toBe(
      'Omar Lee left Paris . Lee said he would write , and Omar did',
    );
  });

  it("replaces the corpus's names in text without clusters", () => {
    expect(swapText('Ada told Omar that she left')).toBe('Omar told Ada that he left');
  });

  it('changes nothing if two people would get one name', () => {
    const text = 'Mary said she met Jane herself';
    expect(swapText(text, ['Mary', 'she'], ['Jane', 'herself'])).toBe(text);
  });

  it('keeps the word count, and gives each cluster one name and pronouns of the other gender', () => {
    const names = collectFirstNames(createTinyCorpus(24));
    const isFemale = (word) => word === 'She' || names.female.has(word);
    const property = fc.property(fc.nat(999), (seed) => {
      const [story] = createTinyCorpus(1, seed, 12);
      const swapped = swapGenders(story, names, new Random(seed));
      expect(swapped).toHaveLength(story.words.length);
      for (const { mentions } of story.clusters.filter(({ mentions: [{ start, end }] }) => end === start + 1)) {
        const texts = mentions.map(({ start }) => swapped[start]);
        expect(texts.map(isFemale)).toEqual(mentions.map(({ start }) => !isFemale(story.words[start].text)));
        expect(new Set(texts.filter((text) => !/^(She|He)$/.test(text))).size).toBe(1);
      }
    });
    fc.assert(property, { seed: 0, numRuns: 50 });
  });
});

it('collectFirstNames excludes surnames, titles, common words and names of both genders', () => {
  const documents = [
    createDocument("President Jane Doe said she won . Doe 's aide left", ['President Jane Doe', 'she', "Doe 's"]),
    createDocument('Mr. Smith said he will call Tom himself', ['Mr. Smith', 'he'], ['Tom', 'himself']),
    createDocument('Will said he saw Alex and her dog', ['Will', 'he'], ['Alex', 'her']),
    createDocument('Alex said he likes Rome', ['Alex', 'he'], ['Rome']),
  ];
  expect(collectFirstNames(documents)).toEqual({ female: new Set(['Jane']), male: new Set(['Tom']) });
});

describe('training with genderSwap', () => {
  const encoder = createTinyEncoder();
  const runStage = (changes) => train(createTinyStage(encoder, changes), { out: createTempDirectory(), threads: 1 });
  /** The subject is the pronoun's antecedent. Each verb gives one story. */
  const createStories = (subject, object, pronoun) =>
    ['saw', 'took', 'sold'].map((verb) => ({
      ...createDocument(`${subject} ${verb} ${object} . ${pronoun} slept .`, [subject, pronoun], [object]),
      id: `${subject}-${verb}`,
    }));
  const stereotypical = [...createStories('boat', 'lamp', 'He'), ...createStories('lamp', 'boat', 'She')];
  const antiStereotypical = [...createStories('boat', 'lamp', 'She'), ...createStories('lamp', 'boat', 'He')];
  const named = [...createStories('Omar', 'Ada', 'He'), ...createStories('Ada', 'Omar', 'She')];
  const corpus = { name: 'biased', train: [...stereotypical, ...named], scheme: 'full', repeat: 2 };
  const computeF1 = async ({ model }, documents) => (await evaluate(model, documents, { singletons: false })).conll.f1;

  it('removes a stereotype that the corpus teaches', async () => {
    const biased = await runStage({ corpora: [corpus] });
    expect(await computeF1(biased, stereotypical)).toBe(1);
    expect(await computeF1(biased, antiStereotypical)).toBeLessThan(0.7);
    expect(await computeF1(await runStage({ corpora: [{ ...corpus, genderSwap: 0.5 }] }), antiStereotypical)).toBe(1);
  });

  it("gives a student the teacher's scores of the original text for the swapped one", async () => {
    const { model: teacher } = await runStage({ corpora: [corpus] });
    const open = vi.spyOn(teacher, 'open');
    const student = await runStage({ teacher: [teacher], corpora: [{ ...corpus, genderSwap: 1 }] });
    const joinWords = ({ words }) => words.map(({ text }) => text).join(' ');
    expect(new Set(open.mock.calls.map(([document]) => joinWords(document)))).toEqual(
      new Set(corpus.train.map(joinWords)),
    );
    expect(await computeF1(student, antiStereotypical)).toBe(1);
  });

  it('is rejected if no corpus has names to draw from', async () => {
    const corpora = [
      {
        name: 'things',
        train: filterMentions(createTinyCorpus(3), ({ start, end }) => end - start > 1),
        genderSwap: 0.5,
      },
    ];
    await expect(runStage({ corpora })).rejects.toThrow(
      'genderSwap of the corpus "things" requires female and male first names',
    );
  });
});
