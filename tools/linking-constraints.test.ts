/** What the decoder's constraints guarantee on tools/fixtures/linking. The model only has to detect the mentions. */
import { loadScorer, resolveWith } from '@coref/resolver';
import type { Input, Resolution } from '@coref/resolver';
import { describe, expect, test } from 'vitest';
import {
  findCluster,
  listCaseFailures,
  readLinkingCases,
  readLinkingFixture,
  readLinkingRecords,
} from '#testing/linking-cases';

const scorer = await loadScorer({ model: 'small' });

describe('linking with a shipped model', () => {
  const resolveInput = (input: Input): Promise<Resolution> =>
    resolveWith(scorer, input, { singletons: true, rewrite: true });
  const resolveRecord = (file: string, id: string) =>
    resolveInput(
      readLinkingRecords<Input & { id: string }>(`${file}.jsonl`).find((record) => record.id === id) as Input,
    );
  const getCluster = (result: Resolution, text: string, occurrence = 0) =>
    findCluster(result, { text, occurrence }) ?? expect.unreachable(`No mention covers "${text}"`);

  test.each([
    ['01-ner-id', 'title-en', 'He', 'Q76'],
    ['01-ner-id', 'the-en', 'It', 'Q8901'],
    ['01-ner-id', 'desc-en', 'It', 'Q246'],
    ['01-ner-id', 'title-es', 'Él', 'Q6070218'],
    ['09-missed', 'rel-en', 'It', 'Q41187'],
  ])('%s %s: "%s" has the entity %s', async (file, id, pronoun, entity) => {
    expect(getCluster(await resolveRecord(file, id), pronoun).entity).toBe(entity);
  });

  test.each([
    ['t3', ['Alice', 'Bob', 'Carol']],
    ['t5', ['Alice', 'Bob', 'Alice']],
    ['t6', ['Agent', 'Customer', 'Customer', 'Agent', 'Agent', 'Customer']],
  ])('02-speakers %s: each "I" is named after its speaker', async (id, speakers) => {
    const result = await resolveRecord('02-speakers', id);
    const clusters = speakers.map((_, occurrence) => getCluster(result, 'I', occurrence));
    expect(clusters.map(({ name }) => name)).toEqual(speakers);
    expect(new Set(clusters).size).toBe(new Set(speakers).size);
  });

  test('05-gender: "He" and "She" are different people', async () => {
    const result = await resolveRecord('05-gender', 'clinton');
    expect(getCluster(result, 'He')).not.toBe(getCluster(result, 'She'));
  });

  test('09-missed: the acronym joins its name', async () => {
    const result = await resolveRecord('09-missed', 'ftc');
    expect(getCluster(result, 'FTC')).toBe(getCluster(result, 'Federal Trade Commission'));
  });

  test("10-name-lost: the caller's name is reported and inserted", async () => {
    const { clusters, rewritten } = await resolveRecord('10-name-lost', 'label');
    expect(clusters[0]).toMatchObject({ entity: 'Q1', name: 'Ann Smith', label: 'PER' });
    expect(rewritten?.text).toBe('Ann left. Ann Smith was tired.');
  });

  test.each([
    ['11-dutch.txt', 'Mark Rutte', 'Sigrid Kaag'],
    ['11-dutch.txt', 'Hij', 'zij'],
  ])('%s: "%s" and "%s" are different people', async (file, first, second) => {
    const result = await resolveInput(readLinkingFixture(file));
    expect(getCluster(result, first)).not.toBe(getCluster(result, second));
  });

  test('14-email: "I" is the sender and "you" is the recipient', async () => {
    const result = await resolveInput(readLinkingFixture('14-email.txt'));
    const listNames = (text: string) => [0, 1].map((occurrence) => getCluster(result, text, occurrence).name);
    expect(listNames('I')).toEqual(['Sarah Chen', 'David Okafor']);
    expect(listNames('you')).toEqual(['David Okafor', 'Sarah Chen']);
  });

  const constrainedKinds = ['speakers-merged', 'quote-first-person', 'different-names-merged'];
  test.each(readLinkingCases().filter(({ kind }) => constrainedKinds.includes(kind)))(
    '$kind: $text',
    async (linkingCase) => {
      // Only the speakers' links follow from the constraints alone.
      const same = linkingCase.kind === 'speakers-merged' ? linkingCase.same : [];
      expect(await listCaseFailures(scorer, { ...linkingCase, same })).toEqual([]);
    },
  );
});
