import type { GitClient } from '../git-client.js';
import { parseJsonLines, type MentionTuple, type TokenizedRecord } from '../records.js';
import { repositories } from '../repositories.js';

/** A line of a file in `labels/`: a model's annotation of a public text, without that text. */
export interface StandoffRecord {
  /** `ntrex-` and an id in NTREX's `DOCUMENT_IDS.tsv`, or `arwiki-` and a page id. */
  id: string;
  /** The file with the text, in the repository that the prefix of `id` selects. */
  path: string;
  /** A sentence's offset in the document's NFC text, then the length of each word. The unit is UTF-16 code units. */
  sentences: number[][];
  clusters: MentionTuple[][];
}

function sliceSentence(text: string, [start, ...wordLengths]: number[]): string[] {
  let offset = start;
  return wordLengths.map((length) => {
    while (/\s/.test(text.charAt(offset))) offset++;
    return text.slice(offset, (offset += length));
  });
}

function listPaths(records: StandoffRecord[], prefix: string): string[] {
  return [...new Set(records.filter(({ id }) => id.startsWith(prefix)).map(({ path }) => path))];
}

/** Fetches the source files of `records`, and returns the text of each document in them by id. */
function fetchTexts(git: Pick<GitClient, 'readTexts'>, records: StandoffRecord[]): Map<string, string> {
  const texts = new Map<string, string>();
  // NTREX has one sentence per line, and the document id of each line in another file.
  const [idTable, ...translations] = git.readTexts(repositories.ntrex, [
    'DOCUMENT_IDS.tsv',
    ...listPaths(records, 'ntrex-'),
  ]);
  const lineIds = idTable.trim().split(/\r?\n/);
  for (const translation of translations) {
    const lines = translation.split(/\r?\n/);
    for (const [index, id] of lineIds.entries())
      texts.set(`ntrex-${id}`, `${texts.get(`ntrex-${id}`) ?? ''}${lines[index]}\n`);
  }
  for (const extract of git.readTexts(repositories.arabicWikipedia, listPaths(records, 'arwiki-'))) {
    for (const { id, text } of parseJsonLines<{ id: string; text: string }>(extract)) texts.set(`arwiki-${id}`, text);
  }
  return texts;
}

/** Joins the standoff labels of one language with their public texts. */
export function applyModelLabels(git: Pick<GitClient, 'readTexts'>, records: StandoffRecord[]): TokenizedRecord[] {
  const texts = fetchTexts(git, records);
  return records.map(({ id, path, sentences, clusters }) => {
    const text = texts.get(id)?.normalize('NFC');
    if (text === undefined) throw new Error(`"${path}" has no document "${id}"`);
    return { id, sentences: sentences.map((sentence) => sliceSentence(text, sentence)), clusters };
  });
}
