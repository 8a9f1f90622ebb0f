import { createHash } from 'node:crypto';
import type { Hash } from 'node:crypto';
import type { Document, MentionSpan } from '@coref/core';
import { fetchEncoder } from '@coref/encoder/internal';
import type { HubOptions } from '@coref/encoder';
import { getGenreIndex } from '@coref/span-model/internal';
import type { Manifest, SpanModel, Weights } from '@coref/span-model';
import { toImplicitCorpus } from '../data/load-corpus.js';
import type { Corpus } from '../data/load-corpus.js';
import type { Stage } from '../recipe/stage-schema.js';

/**
 * Hashes everything that determines a run's result, including the recipe's key names, but no file paths.
 * The hash identifies saved runs, so it must never change for a recipe that an earlier version accepted.
 */
export function computeFingerprint(
  stage: Stage,
  corpora: readonly Corpus[],
  start: SpanModel,
  teachers: readonly SpanModel[],
): string {
  const hash = createHash('sha256');
  const addJson = (value: unknown) => hash.update(JSON.stringify(value));
  const { encoder, architecture, decoding, int8 } = toHashedManifest(start.manifest);
  addJson({
    ...stage,
    corpora: undefined,
    start: undefined,
    teacher: undefined,
    encoder,
    architecture,
    decoding,
    int8,
  });
  addCorpora(hash, start.manifest.architecture.implicitKinds.length > 0 ? corpora.map(toImplicitCorpus) : corpora);
  // A new model's weights follow from the seed, and its statistics may differ in the last bit on another CPU.
  for (const { weights } of stage.start ? [start, ...teachers] : teachers) addWeights(hash, weights);
  for (const { manifest } of teachers) addJson(toHashedManifest(manifest));
  return hash.digest('hex');
}

/**
 * Extends `baseFingerprint` by the documents' genres, if any of `models` reads them. Earlier versions recorded
 * `baseFingerprint` alone.
 */
export function addGenresToFingerprint(
  baseFingerprint: string,
  corpora: readonly Corpus[],
  models: readonly SpanModel[],
): string {
  const genreLists = models.map(({ manifest }) => manifest.architecture.genres);
  if (genreLists.flat().length === 0) return baseFingerprint;
  const hash = createHash('sha256').update(baseFingerprint);
  for (const genres of genreLists) addGenres(hash, corpora, genres);
  return hash.digest('hex');
}

function addGenres(hash: Hash, corpora: readonly Corpus[], genres: readonly string[] = []): void {
  if (genres.length === 0) return;
  const documents = corpora.flatMap(({ train, dev }) => [...train, ...dev]);
  hash.update(JSON.stringify(documents.map(({ id }) => getGenreIndex(id, genres))));
}

/** Hashes a stage's settings and data, without loading its `start` model or teachers. */
export async function hashRecipe(stage: Stage, corpora: readonly Corpus[], options: HubOptions): Promise<string> {
  const reference = typeof stage.encoder === 'string' ? { source: stage.encoder } : stage.encoder;
  const encoder = reference && (await fetchEncoder(reference, options)).hashes;
  const settings = {
    ...stage,
    corpora: undefined,
    start: Boolean(stage.start),
    teacher: stage.teacher?.length,
    encoder,
  };
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  const hash = createHash('sha256').update(JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
  addCorpora(hash, corpora.map(toImplicitCorpus));
  addGenres(hash, corpora, stage.architecture.genres);
  return hash.digest('hex');
}

/** Hashes the manifests and weights of `models`. */
export function hashModels(models: readonly SpanModel[]): string {
  const hash = createHash('sha256');
  for (const { manifest, weights } of models) {
    hash.update(JSON.stringify(toHashedManifest(manifest)));
    addWeights(hash, weights);
  }
  return hash.digest('hex');
}

/** The manifest without the encoder's location, and with only format 1's keys if they describe the model. */
function toHashedManifest(manifest: Manifest) {
  const { implicitKinds } = manifest.architecture;
  const architecture = {
    ...manifest.architecture,
    implicitKinds: implicitKinds.length > 0 ? implicitKinds : undefined,
  };
  return { ...manifest, format: 1, encoder: manifest.encoder.hashes, architecture };
}

function addCorpora(hash: Hash, corpora: readonly Corpus[]): void {
  for (const { train, dev, ...settings } of corpora) {
    hash.update(JSON.stringify([settings, train.length]));
    for (const document of [...train, ...dev]) hash.update(JSON.stringify(getHashedContent(document)));
  }
}

function addWeights(hash: Hash, weights: Weights): void {
  for (const name of [...weights.keys()].sort()) hash.update(weights.get(name)?.data ?? '');
}

function getHashedContent({ words, sentences, clusters, ignored }: Document): unknown {
  const toTuple = ({ start, end, kind }: MentionSpan) => (kind ? [start, end, kind] : [start, end]);
  return [
    words.map(({ text }) => text),
    sentences.map(({ end, speaker }) => [end, speaker]),
    clusters.map(({ mentions }) => mentions.map(toTuple)),
    ...(ignored?.length ? [ignored.map(toTuple)] : []),
  ];
}
