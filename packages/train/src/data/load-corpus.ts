import { readCorpus } from '@coref/conll-io';
import type { ReadOptions } from '@coref/conll-io';
import { documentFromText, InputError, Random, toImplicitMentions } from '@coref/core';
import type { DecodeOptions, Document } from '@coref/core';
import { listAnnotatedTargets } from '@coref/span-model/internal';
import type { DocumentSource, Stage } from '../recipe/stage-schema.js';
import { validateDocument } from './validate-document.js';

type DeclaredCorpus = Stage['corpora'][number];

export interface Corpus extends Pick<DeclaredCorpus, 'name' | 'repeat' | 'share' | 'supervises' | 'genderSwap'> {
  scheme: NonNullable<DeclaredCorpus['scheme']>;
  train: Document[];
  dev: Document[];
}

/** Reads and validates documents. */
async function loadDocuments(source: DocumentSource = [], options?: ReadOptions): Promise<Document[]> {
  const parts: Document[][] = [];
  for (const part of [source].flat()) {
    const [documents, file] = typeof part === 'string' ? [await readCorpus(part, options), part] : [[part]];
    for (const document of documents) validateDocument(document, file);
    parts.push(documents);
  }
  return parts.flat();
}

/** Reads documents to score on. Scoring pairs documents by id, so a repeated id gets a suffix; its prefix is its genre. */
export async function loadKeyDocuments(source?: DocumentSource): Promise<Document[]> {
  const usedIds = new Set<string>();
  return (await loadDocuments(source)).map((document, index) => {
    let { id } = document;
    while (usedIds.has(id)) id += `#${index + 1}`;
    usedIds.add(id);
    return id === document.id ? document : { ...document, id };
  });
}

export async function loadCorpus(
  { name, repeat, scheme, documents, share, supervises, genderSwap, ...files }: DeclaredCorpus,
  { seed, teacher }: Pick<Stage, 'seed' | 'teacher'>,
): Promise<Corpus> {
  const all = await loadDocuments(files.train, teacher && { fromText: documentFromText });
  const train = documents ? new Random(seed, 'documents', name).toShuffled(all).slice(0, documents) : all;
  const dev = await loadKeyDocuments(files.dev);
  for (const [part, loaded] of [
    ['train', train],
    ['dev', dev],
  ] as const) {
    if (
      files[part] !== undefined &&
      !(teacher && part === 'train') &&
      !loaded.some(({ clusters }) => clusters.length > 0)
    ) {
      throw new InputError(`corpora: the ${part} documents of "${name}" have no marked mentions`);
    }
  }
  if (train.every(({ words }) => words.length === 0))
    throw new InputError(`corpora: the train documents of "${name}" have no words`);
  return {
    name,
    repeat,
    train,
    dev,
    scheme: scheme ?? inferScheme(teacher ? dev : train),
    share,
    supervises,
    genderSwap,
  };
}

/** The corpus as a model with implicit heads trains on it: CorefUD's zeros and pronoun parts have a `kind`. */
export function toImplicitCorpus(corpus: Corpus): Corpus {
  const train = corpus.train.map(toImplicitMentions);
  return { ...corpus, train, supervises: corpus.supervises ?? listAnnotatedTargets(train) };
}

export function inferScheme(documents: readonly Document[]): Corpus['scheme'] {
  if (documents.some(({ partlyAnnotated }) => partlyAnnotated)) return 'partial';
  const clusters = documents.flatMap((document) => document.clusters);
  // Corpora without singletons still have a few; in those with them, most entities are singletons.
  return clusters.filter(({ mentions }) => mentions.length === 1).length < clusters.length / 10
    ? 'no-singletons'
    : 'full';
}

/**
 * Returns the decoder options for evaluation. If `scheme` is `no-singletons`, predicted singletons are dropped, since
 * they would be false positives. `constraints` is empty, so that scores stay comparable within a resumed run.
 */
export function getEvaluationOptions(scheme: Corpus['scheme']): DecodeOptions {
  return { constraints: [], ...(scheme === 'no-singletons' && { singletons: false }) };
}
