import { anchorImplicitMentions, getSpanOffsets } from '@coref/core';
import type { CharSpan, Document, ImplicitKind } from '@coref/core';
import { alignPairs, resolveRules, type DocumentPair } from './alignment/align-corpus.js';
import { identifyMentions } from './alignment/align-mentions.js';
import type { ProjectedMention } from './alignment/align-words.js';
import { pairDocuments } from './alignment/pair-documents.js';
import { toDocuments, type Clustering } from './clusterings.js';
import { groupBy, sumBy } from './collections.js';
import { mapMentionsToClusters } from './metrics/contingency-table.js';
import type { Rules, ScoreOptions } from './options.js';

/** A mention at UTF-16 offsets into the key's text. An implicit mention has its host's offsets; other zeros are empty. */
export interface AnalyzedMention extends CharSpan {
  text: string;
  kind?: ImplicitKind;
  confidence?: number;
  /** Equal for a key mention and the response mention that matches it, within one document. */
  id: number;
  /** False for a missed key mention or a spurious response mention. */
  matched: boolean;
}

export interface AnalyzedEntity {
  /** The cluster's index in the input document. */
  index: number;
  name?: string;
  /** The entity's mentions, in text order. */
  mentions: AnalyzedMention[];
  /** The other side's entities that share mentions with this one, by `index`, in descending order of `count`. */
  overlaps: { index: number; count: number }[];
  /** A key entity is `missed` with no overlap and `split` with several; a response entity is `spurious` or `merged`. */
  error?: 'missed' | 'split' | 'spurious' | 'merged';
}

export interface DocumentAnalysis {
  id: string;
  /** The key's text. */
  text: string;
  key: AnalyzedEntity[];
  response: AnalyzedEntity[];
}

export interface ErrorAnalysis {
  /** Error counts over all documents. */
  totals: {
    entities: Record<NonNullable<AnalyzedEntity['error']>, number>;
    mentions: Record<'missed' | 'spurious', number>;
  };
  /** The analysis of each document, in key order. */
  documents: DocumentAnalysis[];
}

type Entity = Omit<AnalyzedEntity, 'overlaps' | 'error'>;

/**
 * Lists missed and spurious mentions, and missed, spurious, split and merged entities. Documents and mentions are
 * aligned exactly as `score` aligns them with the same options.
 * @returns JSON-serializable data
 * @throws InputError as `score` does
 */
export function analyzeErrors(
  key: readonly Clustering[],
  response: readonly Clustering[],
  options: ScoreOptions = {},
): ErrorAnalysis {
  const [keyDocuments, responseDocuments] = toDocuments(key, response);
  return analyzePairs(keyDocuments, pairDocuments(keyDocuments, responseDocuments, options), options);
}

/** Like `analyzeErrors`, for documents that are already paired by index. */
export function analyzePairs(
  key: readonly Document[],
  response: readonly Document[],
  options: ScoreOptions,
): ErrorAnalysis {
  const rules = resolveRules(key, options);
  const pairs = alignPairs(key.map(numberClusters), response.map(numberClusters), options);
  const documents = pairs.map((pair) => analyzePair(pair, rules));
  const [keyEntities, responseEntities] = [
    documents.flatMap(({ key }) => key),
    documents.flatMap(({ response }) => response),
  ];
  const entities = { missed: 0, spurious: 0, split: 0, merged: 0 };
  for (const { error } of [...keyEntities, ...responseEntities]) if (error) entities[error]++;
  const countUnmatched = (side: Entity[]) =>
    sumBy(side, ({ mentions }) => sumBy(mentions, ({ matched }) => Number(!matched)));
  const mentions = { missed: countUnmatched(keyEntities), spurious: countUnmatched(responseEntities) };
  return { totals: { entities, mentions }, documents };
}

/** Removes empty clusters, and stores each cluster's original index as its `id`, which survives alignment. */
function numberClusters(document: Document): Document {
  const clusters = document.clusters.map((cluster, index) => ({ ...cluster, id: String(index) }));
  return { ...document, clusters: clusters.filter(({ mentions }) => mentions.length > 0) };
}

function analyzePair(pair: DocumentPair, rules: Rules): DocumentAnalysis {
  const { partners, ...items } = identifyMentions(pair.key, pair.response, rules);
  const createEntities = (side: 'key' | 'response'): Entity[] => {
    const otherIds = new Set(items[side === 'key' ? 'response' : 'key'].flat().map(({ id }) => id));
    const { emptyNodes, clusters } = pair[side];
    const document = anchorImplicitMentions({ ...pair.key, emptyNodes, clusters });
    return document.clusters.flatMap((cluster, clusterIndex) => {
      const mentions = items[side][clusterIndex].map(({ id, index }): AnalyzedMention => {
        const partnerId = partners.get(id) ?? id;
        const mention = describeMention(document, cluster.mentions[index]);
        return { ...mention, id: side === 'key' ? id : partnerId, matched: otherIds.has(partnerId) };
      });
      mentions.sort((a, b) => a.start - b.start || b.end - a.end);
      return mentions.length > 0
        ? { index: Number(cluster.id), ...(cluster.name && { name: cluster.name }), mentions }
        : [];
    });
  };
  const [key, response] = [createEntities('key'), createEntities('response')];
  return {
    id: pair.key.id,
    text: pair.key.text,
    key: classifyEntities(key, response, ['missed', 'split']),
    response: classifyEntities(response, key, ['spurious', 'merged']),
  };
}

function describeMention(document: Document, mention: ProjectedMention): Omit<AnalyzedMention, 'id' | 'matched'> {
  const { kind, confidence, keyOffsets } = mention;
  const offsets = keyOffsets ?? getSpanOffsets(document, mention);
  const [start, end] = [offsets.start, Math.max(offsets.start, offsets.end)];
  return {
    start,
    end,
    text: document.text.slice(start, end),
    ...(kind && { kind }),
    ...(confidence !== undefined && { confidence }),
  };
}

function classifyEntities(
  entities: Entity[],
  others: Entity[],
  [noOverlapError, manyOverlapsError]: AnalyzedEntity['error'][],
): AnalyzedEntity[] {
  const getMatchedIds = ({ mentions }: Entity) => [
    ...new Set(mentions.filter(({ matched }) => matched).map(({ id }) => id)),
  ];
  const othersByMention = mapMentionsToClusters(others.map(getMatchedIds));
  const countOccurrences = (indices: number[]) =>
    new Map([...groupBy(indices, (index) => index)].map(([index, group]) => [index, group.length]));
  return entities.map((entity) => {
    const candidates = getMatchedIds(entity).map((id) => othersByMention.get(id) ?? []);
    const totals = countOccurrences(candidates.flat());
    // A mention that is in several entities counts for the most similar one, so that a key has no errors against itself.
    const compareSimilarity = (a: number, b: number) =>
      (totals.get(b) ?? 0) - (totals.get(a) ?? 0) || others[a].mentions.length - others[b].mentions.length;
    const counts = countOccurrences(candidates.flatMap((indices) => indices.toSorted(compareSimilarity).slice(0, 1)));
    const overlaps = [...counts]
      .map(([index, count]) => ({ index: others[index].index, count }))
      .sort((a, b) => b.count - a.count);
    return {
      ...entity,
      overlaps,
      ...(overlaps.length !== 1 && { error: overlaps.length === 0 ? noOverlapError : manyOverlapsError }),
    };
  });
}
