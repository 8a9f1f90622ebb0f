import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCorpus } from '../input/read-documents.js';
import { createTemporaryDirectory, getMentionTexts, readContent } from '../../test/helpers.js';

const LINE = {
  id: 'a',
  sentences: [['Ana', 'García', 'llegó'], [], ['Quiso', 'verlo']],
  speakers: [null, 'unused', 'Luis'],
  clusters: [
    [
      [0, 2],
      [3, 'zero'],
    ],
    [[4, 'attached']],
  ],
  ignored: [
    [2, 'attached'],
    [1, 2],
  ],
};

test('reads exclusive ends, implicit mentions, speakers and ignored candidates', async () => {
  const [document] = await readContent(JSON.stringify(LINE));
  expect(document.clusters).toEqual([
    {
      mentions: [
        { start: 0, end: 2 },
        { start: 3, end: 4, kind: 'zero' },
      ],
    },
    { mentions: [{ start: 4, end: 5, kind: 'attached' }] },
  ]);
  expect(document.ignored).toEqual([
    { start: 2, end: 3, kind: 'attached' },
    { start: 1, end: 2 },
  ]);
  expect(document.sentences.map(({ speaker }) => speaker)).toEqual([undefined, 'Luis']);
});

test('reads a line without clusters', async () => {
  const [document] = await readContent('{"id": "u", "sentences": [["a", "b"]]}');
  expect([document.id, document.text, document.clusters]).toEqual(['u', 'a b', []]);
});

test('doc_key means inclusive ends, and a line with no identifier gives a warning', async () => {
  const fields = { sentences: [['a', 'b', 'c']], clusters: [[[0, 1]]] };
  const warnings: string[] = [];
  const lines = [{ id: 'x' }, { doc_key: 'y' }, { id: 'z', doc_key: 'z' }, {}].map((id) =>
    JSON.stringify({ ...id, ...fields }),
  );
  const documents = await readContent(lines.join('\n'), { onWarning: (message) => warnings.push(message) });
  expect(documents.flatMap(getMentionTexts)).toEqual([['a'], ['a b'], ['a b'], ['a b']]);
  expect(warnings).toEqual([expect.stringContaining('read as e2e')]);
});

test('rejects exclusive ends in a file with the e2e extension', async () => {
  const directory = createTemporaryDirectory({ 'a.jsonlines': JSON.stringify(LINE) });
  await expect(readCorpus(join(directory, 'a.jsonlines'))).rejects.toThrow('"id" means exclusive ends');
});

test.each([
  [{ clusters: [[[1, 1]]] }, 'the mention [1,1] is empty; e2e'],
  [{ clusters: [[[0, 6]]] }, 'the mention [0,6] is out of range (wordCount=5)'],
  [{ ignored: [[5, 'zero']] }, 'the mention [5,"zero"] is out of range'],
  [{ clusters: [[[0, 'null']]] }, 'clusters.0.0.1: expected an end index, "zero" or "attached"'],
  [{ speakers: [['A', 'A', 'A']] }, 'speakers.0: expected one string or null per sentence'],
  [{ speakers: ['A'] }, 'speakers: expected 3, one per sentence, found 1'],
  [{ predicted_clusters: [] }, 'predicted_clusters: e2e'],
])('rejects %j', async (fields, message) => {
  await expect(readContent(JSON.stringify({ ...LINE, ...fields }))).rejects.toThrow(`in:1: ${message}`);
});
