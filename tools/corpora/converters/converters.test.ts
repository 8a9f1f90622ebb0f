import { parseDocuments } from '@coref/conll-io';
import { documentFromWords } from '@coref/core';
import { strToU8, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { convertCorpus } from '../records.js';
import { convertCatalanTrainingSplit, selectCatalanDocuments, serializeAncoraConll } from './ancora.js';
import { convertArabicPud } from './arabic-pud.js';
import { convertDemocrat } from './democrat.js';
import { removeUnclosedBrackets } from './entity-brackets.js';
import { applyModelLabels } from './model-labels.js';
import { convertNarc } from './narc.js';
import { convertPcc } from './pcc.js';
import { convertRucor } from './rucor.js';
import { createTranscripts } from './transcripts.js';

const HEADER = '# global.Entity = eid-etype-head-other\n';

/** Creates a CoNLL-U sentence from rows of `form misc [upos xpos features]`. */
function createSentence(...rows) {
  const lines = rows.map((row, index) => {
    const [form, misc, upos = '_', xpos = '_', features = '_'] = row.split(' ');
    return [index + 1, form, '_', upos, xpos, features, 0, '_', '_', misc].join('\t');
  });
  return `${lines.join('\n')}\n\n`;
}

/** The text of each mention, by cluster. */
function getMentionTexts({ sentences, clusters }) {
  return clusters.map((mentions) => mentions.map(([start, end]) => sentences.flat().slice(start, end).join(' ')));
}

it('uses the title of a CoNLL-2012 document as its id', async () => {
  expect(await convertCorpus('#begin document (a); part 001\na 1 0 Hi (0)\n\n#end document\n')).toEqual([
    { id: '(a); part 001', sentences: [['Hi']], clusters: [[[0, 1]]] },
  ]);
});

it('serializes AnCora without zero mentions, and nests crossing mentions of a cluster', async () => {
  const clusters = [
    { mentions: [{ start: 0, end: 1, kind: 'zero' }] },
    {
      mentions: [
        { start: 0, end: 3 },
        { start: 1, end: 4 },
      ],
    },
  ];
  const text = await serializeAncoraConll([{ ...documentFromWords('d', [['a', 'b', 'c', 'd']]), clusters }]);
  expect((await parseDocuments(text))[0].clusters).toEqual([
    {
      id: '0',
      mentions: [
        { start: 0, end: 4 },
        { start: 1, end: 3 },
      ],
    },
  ]);
});

it('selects Catalan documents, removes NOCOREF mentions and trims the training mentions', async () => {
  const sentence = createSentence(
    'Vic Entity=(NOCOREF:Gen--1(c1--1',
    ', Entity=c1)',
    'creix SpaceAfter=No|Entity=NOCOREF:Gen)',
  );
  const selected = selectCatalanDocuments(
    `${HEADER}# newdoc id = a\n${sentence}${HEADER}# newdoc id = b\n${sentence}`,
    ['b'],
  );
  expect(selected).toBe(
    `# newdoc id = b\n${HEADER}${createSentence('Vic Entity=(c1--1', ', Entity=c1)', 'creix SpaceAfter=No')}`,
  );
  expect(getMentionTexts((await convertCatalanTrainingSplit(selected))[0])).toEqual([['Vic']]);
});

it('removes only the opening brackets that are never closed', () => {
  const text = createSentence('a Entity=(e1--1', 'b Entity=(e1--1(e2--1)', 'c Entity=e1)');
  expect(removeUnclosedBrackets(text)).toBe(text.replace('Entity=(e1--1\n', '_\n'));
});

it('joins Arabic clitics, and marks suffix pronouns but not independent ones', () => {
  const pronoun = 'PRON PRP PronType=Prs';
  const sentence = createSentence(
    'و SpaceAfter=No CCONJ',
    `هي _ ${pronoun}`,
    'كتابُ SpaceAfter=No NOUN',
    `ه SpaceAfter=No ${pronoun}`,
    '. _ PUNCT',
  );
  expect(convertArabicPud(`# sent_id = s1\n${sentence}`)).toEqual([
    { id: 's1', sentences: [['وهي', 'كتابه', '.']], clusters: [[[1, 'attached']]] },
  ]);
});

it("converts Democrat's tables", () => {
  const archive = zipSync({
    'tokens.csv': strToU8('string,text_id,sent_id\nLa,(t); part 000,0\nloi,(t); part 000,0\nElle,(t); part 000,1\n'),
    'mentions.csv': strToU8('text_start,text_end,text_id,chain_id\n0,1,(t); part 000,7\n2,2,(t); part 000,7\n'),
  });
  expect(convertDemocrat(archive)).toEqual([
    {
      id: 't',
      sentences: [['La', 'loi'], ['Elle']],
      clusters: [
        [
          [0, 2],
          [2, 3],
        ],
      ],
    },
  ]);
});

it("clusters NARC's markables by their Coref relations only", () => {
  const annotations = [
    'T1\tMarkable 0 4\tKari',
    'T2\tMarkable 7 10\tHun',
    'T3\tMarkable 20 23;15 18\tsin bok',
    'T4\tMarkable 20 23\tsin',
    'R1\tCoref Arg1:T2 Arg2:T1\t',
    'R2\tCoref Arg1:T4 Arg2:T2\t',
    'R3\tBridging Arg1:T3 Arg2:T1\t',
  ];
  const record = convertNarc('n', 'Kari |\nHun ser boka sin\n', annotations.join('\n'));
  expect(record.sentences).toEqual([['Kari'], ['Hun', 'ser', 'boka', 'sin']]);
  expect(getMentionTexts(record)).toEqual([['Kari', 'Hun', 'sin'], ['boka sin']]);
});

it("drops PCC's empty nodes and zero mentions", () => {
  // [[(['∅', 'Ola'], [(0, 0, 'e1'), (1, 1, 'e1')])]] as pickle opcodes.
  const pickle = '(l(l((lX\x03\0\0\0∅aVOla\na(l(I0\nI0\nVe1\nta(I1\nI1\nVe1\ntataa.';
  expect(convertPcc(Buffer.from(pickle))).toEqual([{ id: 'pcc_dev_0', sentences: [['Ola']], clusters: [[[0, 1]]] }]);
});

it('keeps a RuCor span that is in two chains in the first', () => {
  const tokens = ['1\t0\t3\tкот\t_\tN', '1\t3\t1\t.\t_\tSENT', '1\t5\t2\tОн\t_\tP', '2\t0\t2\tда\t_\tQ'].join('\r\n');
  const groups = {
    1: [
      [4, 0],
      [4, 5],
      [9, 5],
    ].map(([chain_id, sh]) => ({ chain_id, items: [{ sh }] })),
  };
  expect(convertRucor(tokens, JSON.stringify(groups), ['1'])).toEqual([
    {
      id: 'rucor_1',
      sentences: [['кот', '.'], ['Он']],
      clusters: [
        [
          [0, 1],
          [2, 3],
        ],
      ],
    },
  ]);
});

it("adds a name to each turn, in the cluster of the speaker's first-person pronouns", () => {
  const dialogue = {
    id: 'd',
    sentences: [['I', 'left'], ['Bye'], ['Oh']],
    speakers: ['A', 'A', 'B'],
    clusters: [[[0, 1]]],
  };
  const [transcript] = createTranscripts([dialogue], [['d-0', 'Ann', 'Bo']]);
  expect(transcript.sentences).toEqual([['Ann', ':', 'I', 'left'], ['Bye'], ['Bo', ':', 'Oh']]);
  expect(getMentionTexts(transcript)).toEqual([['I', 'Ann'], ['Bo']]);
});

it('locates the words of standoff labels in the NFC form of their texts', () => {
  const files = {
    'DOCUMENT_IDS.tsv': 'a\r\nb\r\nb\r\n',
    'news.txt': 'Other.\r\nZoe\u0308 left.\r\n😀  ok\r\n',
    wiki_00: '{"id": "7", "text": "Title\\n\\nIt rains."}\n',
  };
  const git = { readTexts: (_, paths) => paths.map((path) => files[path]) };
  const records = [
    {
      id: 'ntrex-b',
      path: 'news.txt',
      sentences: [
        [0, 3, 4, 1],
        [10, 2, 2],
      ],
      clusters: [[[0, 1]]],
    },
    { id: 'arwiki-7', path: 'wiki_00', sentences: [[7, 2, 5, 1]], clusters: [] },
  ];
  expect(applyModelLabels(git, records)).toEqual([
    {
      id: 'ntrex-b',
      sentences: [
        ['Zoë', 'left', '.'],
        ['😀', 'ok'],
      ],
      clusters: [[[0, 1]]],
    },
    { id: 'arwiki-7', sentences: [['It', 'rains', '.']], clusters: [] },
  ]);
  expect(() => applyModelLabels(git, [{ ...records[0], id: 'ntrex-c' }])).toThrow(
    '"news.txt" has no document "ntrex-c"',
  );
});
