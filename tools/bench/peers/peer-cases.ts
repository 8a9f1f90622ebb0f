/** The inputs that peers.ts times, from the directory in COREF_DATA. */
import { readCorpus } from '@coref/conll-io';
import { documentFromText, spanText } from '@coref/core';
import type { Document } from '@coref/core';

export type PeerName = 'fcoref' | 'paper';

/** `resolveAll` on an array; `resolve` on one text after another; `coref resolve` on a file, including start-up. */
export type Mode = 'library' | 'sequential' | 'command';

export interface BenchmarkCase {
  readDocuments(peer: PeerName): Promise<Document[]>;
  modes: Mode[];
  /** The language of the peer's word splitter. English by default. */
  lang?: string;
  /** Whether the peer gets all texts in one call, which only F-coref can. Such a case is long, so it has one round. */
  batched?: boolean;
  /** Whether it is also timed on one thread. */
  singleThreaded?: boolean;
}

const readData = (path: string) => readCorpus(`${process.env.COREF_DATA}/${path}`);
const readEnglish = () => readData('corpora/en-gum/dev.conllu.gz');

/** The slower peer gets half of the documents. The texts are tokenized again, as raw text. */
async function readLabelled(language: string, peer: PeerName): Promise<Document[]> {
  const documents = await readData(`training/${language}-labelled.dev.jsonl.gz`);
  const selected = peer === 'paper' ? documents.slice(0, documents.length / 2) : documents;
  // Chinese is written without spaces.
  return selected.map(({ id, text }) =>
    documentFromText(id, language === 'zh' ? text.replace(/(?<![A-Za-z]) | (?![A-Za-z])/g, '') : text),
  );
}

/** 10,000 different English, Dutch and Spanish sentences of 5 to 20 words. */
async function readShortTexts(): Promise<Document[]> {
  const corpora = await Promise.all(
    [
      'en-gum/train.conllu.gz',
      'en-litbank/train.conll.gz',
      'nl-openboek/train.conll.gz',
      'es-ancora/train.conll.gz',
    ].map((path) => readData(`corpora/${path}`)),
  );
  const texts = corpora
    .flat()
    .flatMap((document) =>
      document.sentences
        .filter(({ start, end }) => end - start >= 5 && end - start <= 20)
        .map((sentence) => spanText(document, sentence)),
    );
  return [...new Set(texts)].slice(0, 10_000).map((text, index) => documentFromText(String(index), text));
}

export const benchmarkCases: Record<string, BenchmarkCase> = {
  documents: {
    readDocuments: async (peer) =>
      peer === 'fcoref'
        ? (await readEnglish()).slice(0, 15)
        : [...(await readData('corpora/es-ancora/dev.conll.gz')).slice(0, 10), ...(await readEnglish()).slice(0, 4)],
    modes: ['library', 'sequential', 'command'],
  },
  sentences: {
    readDocuments: async () =>
      (await readEnglish()).map((document) =>
        documentFromText(document.id, spanText(document, document.sentences[10])),
      ),
    modes: ['sequential'],
  },
  short: { readDocuments: readShortTexts, modes: ['library', 'command'], batched: true },
  arabic: { readDocuments: (peer) => readLabelled('ar', peer), modes: ['library', 'command'], lang: 'ar' },
  chinese: { readDocuments: (peer) => readLabelled('zh', peer), modes: ['library', 'command'], lang: 'zh' },
  cores: {
    readDocuments: async (peer) => (await readEnglish()).slice(0, peer === 'fcoref' ? 5 : 2),
    modes: ['library'],
    singleThreaded: true,
  },
};
