import { getSpanKey, InputError } from '@coref/core';
import type { Cluster, Fields, Scorer } from '@coref/core';
import { predictClusters } from '@coref/core/internal';
import type { Prepared } from '../input/prepare-document.js';
import type { ResolveOptions } from '../types.js';

export interface DecodedClusters {
  /** The result's clusters. A cluster has a `name` only if the caller gave one or it is a named speaker. */
  reported: Cluster[];
  /** The singletons that the result omits. */
  omitted: Cluster[];
}

/**
 * Decodes a prepared input, and copies the caller's fields from the given mentions to their clusters.
 * @throws InputError for a given implicit mention of a kind that is disabled or that `scorer` does not support.
 */
export async function decodeClusters(
  scorer: Scorer,
  { document, mentions = [], lang }: Prepared,
  options: ResolveOptions,
): Promise<DecodedClusters> {
  const { singletons = false, findMentions = true, threshold, signal } = options;
  const implicitKinds = options.implicit === false ? [] : (scorer.decoding.implicitKinds ?? []);
  const unsupported = mentions.find(({ kind }) => kind && !implicitKinds.includes(kind));
  if (unsupported) {
    const reason = options.implicit === false ? 'the option implicit is false' : 'this model does not score that kind';
    throw new InputError(`mentions: a mention has kind "${unsupported.kind}", but ${reason}`);
  }
  const decoded = await predictClusters(scorer, document, {
    mentions: mentions.map(({ start, end, kind, entity }) => ({ start, end, ...(kind && { kind }), entity })),
    findMentions,
    threshold,
    signal,
    implicitKinds,
    singletons: true,
    lang: lang ?? options.lang,
  });

  const fieldsBySpan = new Map<string, Fields>();
  for (const mention of mentions) {
    const key = getSpanKey(mention);
    fieldsBySpan.set(key, mergeFields([fieldsBySpan.get(key), mention.fields]));
  }
  // A model trained without singletons keeps a fixed fraction of spans, and the unlinked spans are not mentions.
  const reportsSingletons = singletons && scorer.decoding.singletons;
  const result: DecodedClusters = { reported: [], omitted: [] };
  for (const cluster of decoded) {
    const givenFields = cluster.mentions.flatMap<Fields>((mention) => fieldsBySpan.get(getSpanKey(mention)) ?? []);
    const isReported =
      cluster.mentions.length > 1 || reportsSingletons || givenFields.length > 0 || cluster.speaker !== undefined;
    result[isReported ? 'reported' : 'omitted'].push(addFields(cluster, givenFields));
  }
  return result;
}

/** Merges records. The first value of each key takes precedence. */
function mergeFields(records: readonly (Fields | undefined)[]): Fields {
  const merged = new Map<string, unknown>();
  for (const [key, value] of records.flatMap((record) => Object.entries(record ?? {}))) {
    if (!merged.has(key)) merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

function addFields(cluster: Cluster, givenFields: readonly Fields[]): Cluster {
  const givenName = givenFields.map(({ name }) => name).find((name) => typeof name === 'string' && name.trim());
  const name = (givenName as string | undefined) ?? cluster.speaker;
  const fields = mergeFields(givenFields);
  // The result defines these keys of a cluster.
  delete fields.id;
  delete fields.name;
  delete fields.mentions;
  return { ...cluster, ...(name !== undefined && { name }), ...(Object.keys(fields).length > 0 && { fields }) };
}
