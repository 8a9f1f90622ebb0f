/**
 * The accuracy cost of bounded memory: the default decoder against one that retains every earlier span, and against one that
 * also scores them all.
 *
 *     npx tsx tools/figures/long-range.ts MODEL CORPUS...
 *
 * A distant mention is a gold mention over MIN_GAP_WORDS words after its nearest antecedent. It counts if the model
 * detects it and an antecedent, and is linked if it shares a cluster with one.
 */
import { readCorpus } from '@coref/conll-io';
import { compareSpans, decode, createLruCache, getSpanKey } from '@coref/core';
import { defaultMemory } from '@coref/core/internal';
import type { DecodeOptions, Document, Scorer } from '@coref/core';
import { score } from '@coref/metrics';
import { loadScorer } from '@coref/resolver';

const MIN_GAP_WORDS = 2000;
const CHUNK_WIDTH = 256;
const memory = { ...defaultMemory, recent: Infinity };
const decoders: Record<string, DecodeOptions> = {
  bounded: {},
  'all spans retained': { memory },
  unpruned: { memory, antecedents: null },
};

/** Scores `CHUNK_WIDTH` antecedents per anaphor at a time. All pairs of a long document would take tens of gigabytes. */
function chunkPairScores(scorer: Scorer): Scorer {
  return {
    decoding: scorer.decoding,
    async open(document, cache) {
      const handle = await scorer.open(document, cache);
      let anaphorCount = 0;
      return {
        mentionScores: (candidates) => handle.mentionScores(candidates),
        hold: (spans, anaphors) => handle.hold(spans, (anaphorCount = anaphors)),
        coarseScores: () => handle.coarseScores(),
        async pairScores(antecedents) {
          const width = antecedents.length / anaphorCount;
          const scores = new Float32Array(antecedents.length);
          for (let from = 0; from < width; from += CHUNK_WIDTH) {
            const count = Math.min(CHUNK_WIDTH, width - from);
            const cells = new Int32Array(anaphorCount * count).map(
              (_, i) => Math.floor(i / count) * width + from + (i % count),
            );
            const part = await handle.pairScores(cells.map((cell) => antecedents[cell]));
            cells.forEach((cell, i) => (scores[cell] = part[i]));
          }
          return scores;
        },
      };
    },
  };
}

/** Returns, for each distant mention, whether it is linked. */
function checkDistantMentions(key: Document, response: Document): boolean[] {
  const clusters = new Map(
    response.clusters.flatMap((cluster) => cluster.mentions.map((span) => [getSpanKey(span), cluster])),
  );
  return key.clusters.flatMap(({ mentions }) =>
    mentions.toSorted(compareSpans).flatMap((span, i, all) => {
      if (i === 0 || span.start - all[i - 1].start <= MIN_GAP_WORDS) return [];
      const [own, ...earlier] = [span, ...all.slice(0, i)].map((each) => clusters.get(getSpanKey(each)));
      return own && earlier.some(Boolean) ? [earlier.includes(own)] : [];
    }),
  );
}

const [model, ...files] = process.argv.slice(2);
const scorer = chunkPairScores(await loadScorer({ model }));
console.log('| corpus | decoder | CoNLL F1 | without singletons | distant mentions linked |\n|---|---|---|---|---|');
for (const file of files) {
  const key = await readCorpus(file);
  const cache = createLruCache(Infinity);
  for (const [name, options] of Object.entries(decoders)) {
    const response: Document[] = [];
    for (const document of key)
      response.push({ ...document, clusters: await decode(scorer, document, { ...options, cache }) });
    const scores = [true, false].map((singletons) => (100 * score(key, response, { singletons }).conll.f1).toFixed(1));
    const outcomes = key.flatMap((document, i) => checkDistantMentions(document, response[i]));
    console.log(
      `| ${file} | ${name} | ${scores.join(' | ')} | ${outcomes.filter(Boolean).length} of ${outcomes.length} |`,
    );
  }
}
