import { anchorImplicitMentions, InputError, toCorefudMentions, type Document } from '@coref/core';
import { checkMentions } from '@coref/core/internal';
import { alignWords } from './align-words.js';
import { findScoredKinds, hasMention, keepImplicitKinds, keepOvertMentions } from './implicit-kinds.js';
import { checkScoreOptions, type Rules, type ScoreOptions } from '../options.js';
import { pairDocuments } from './pair-documents.js';

/** Applies the defaults, some of which depend on the key. */
export function resolveRules(key: readonly Document[], options: ScoreOptions): Rules {
  checkScoreOptions(options);
  const { match = 'exact', singletons = true, zeros = 'dependent' } = options;
  if (match !== 'exact') {
    const keyMentions = key.flatMap(({ clusters }) => clusters.flatMap(({ mentions }) => mentions));
    if (
      keyMentions.length > 0 &&
      keyMentions.every(({ head }) => head === undefined) &&
      !key.some(({ parents }) => parents)
    ) {
      throw new InputError(
        `match: "${match}" requires a key with mention heads, such as a CorefUD corpus; the key has none`,
      );
    }
    if (
      keyMentions.some(({ start, end }) => end - start > 1) &&
      keyMentions.every(({ head = Infinity, start }) => head <= start)
    ) {
      options.onNote?.("every head in the key is its mention's first word, which is the default for unannotated heads");
    }
  }
  const corefud = match !== 'exact' || key.some(({ source }) => source?.format === 'conllu');
  return { match, singletons, zeros, reference: options.reference ?? (corefud ? 'corefud' : 'conll') };
}

export interface DocumentPair {
  key: Document;
  response: Document;
}

/**
 * Pairs documents by id and aligns their tokenization.
 * @returns a pair for each key document, in key order. Both sides index the key's words, and represent implicit
 * mentions as CorefUD does if the key is CorefUD, otherwise by `kind` and host word.
 * @throws InputError if a mention is out of range, or the documents or their words do not match
 */
export function alignDocuments(
  key: readonly Document[],
  response: readonly Document[],
  options: ScoreOptions = {},
): DocumentPair[] {
  return alignPairs(key, pairDocuments(key, response, options), options);
}

/** Like `alignDocuments`, for documents that are already paired by index. */
export function alignPairs(
  key: readonly Document[],
  response: readonly Document[],
  options: ScoreOptions,
): DocumentPair[] {
  for (const document of [...key, ...response]) checkMentions(document);
  const kinds = findScoredKinds(key, options);
  const keyHasKinds = key.some((document) => hasMention(document, ({ kind }) => kind));
  return response.map((paired, index) => {
    const [gold, predicted] = [key[index], paired].map((document) =>
      options.implicit === false ? keepOvertMentions(document) : document,
    );
    if (keyHasKinds || !isCorefud(gold)) {
      // Against a key without attached pronouns, the pronoun part of a multiword token is an ordinary word.
      const anchored = keepImplicitKinds(anchorImplicitMentions(predicted, ['zero', ...kinds]), kinds);
      return { key: anchorImplicitMentions(gold), response: alignWords(gold, anchored, options) };
    }
    const aligned = alignWords(gold, keepImplicitKinds(predicted, kinds), options);
    const needsKeyTrees = !isCorefud(aligned) && hasMention(aligned, ({ kind }) => kind);
    return {
      key: gold,
      response: toCorefudMentions(needsKeyTrees ? { ...gold, clusters: aligned.clusters } : aligned),
    };
  });
}

function isCorefud({ source, emptyNodes }: Document): boolean {
  return source?.format === 'conllu' || emptyNodes !== undefined;
}

/** Returns only the `response` of each pair from `alignDocuments`. */
export function alignCorpus(
  key: readonly Document[],
  response: readonly Document[],
  options: ScoreOptions = {},
): Document[] {
  return alignDocuments(key, response, options).map((pair) => pair.response);
}
