/** Runs a model over a corpus once and replays its scores, so that decoder settings can be compared quickly. */
import { createReadStream, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { readCorpus } from '@coref/conll-io';
import { createLruCache, getSpanKey, toImplicitMentions } from '@coref/core';
import type { Decoding, Document, MentionSpan, Scorer, SegmentScorer, WordSpan } from '@coref/core';
import { getSpanBudget, listCandidates, scoreAntecedents, splitIntoBlocks, toSentenceCase } from '@coref/core/internal';
import { loadScorer } from '@coref/resolver';

/** Antecedents recorded beyond the model's K, which replace those that the decoder prunes or evicts. */
const SPARE_ANTECEDENT_COUNT = 10;
const BLOCK_WORDS = 400;

interface RecordedSpan {
  span: MentionSpan;
  score: number;
  /** In descending order of coarse score: an index into the document's recorded spans, and the pair logit. */
  antecedents: { index: number; score: number }[];
}

interface Recording {
  decoding: Decoding;
  documents: RecordedSpan[][];
}

export interface CachedDocument {
  /** In the form that models read. */
  document: Document;
  /** The maximal runs of words that are tagged `PROPN`, for a CoNLL-U corpus. Their scores are recorded too. */
  properNounRuns: WordSpan[];
  /** Replays the recorded scores. It has no calibration. */
  scorer: Scorer;
}

const modelsByName = new Map<string, Promise<Scorer>>();

/**
 * @param corpus A path, with `#N` appended to read only the first N documents.
 * @param cacheDirectory Stores the scores between runs. Clear it when the model's weights change.
 */
export async function loadCachedCorpus(
  model: string,
  corpus: string,
  cacheDirectory?: string,
): Promise<CachedDocument[]> {
  const [path, limit] = corpus.split('#');
  const originals = (await readCorpus(path)).slice(0, limit ? Number(limit) : undefined);
  const tags = await readTags(path);
  const items = originals.map((original) => {
    const document = toSentenceCase(toImplicitMentions(original));
    const documentTags = tags.splice(0, original.words.length);
    const offsets = new Set(
      original.words.filter((_, index) => documentTags[index] === 'PROPN').map(({ start }) => start),
    );
    return { document, properNounRuns: findRuns(document, offsets) };
  });

  const fileName = `${model}-${corpus.split('/').slice(-2).join('-')}.json`.replace(/[^\w.-]/g, '-');
  const file = cacheDirectory && join(cacheDirectory, fileName);
  let recording = file && existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Recording) : undefined;
  if (!recording) {
    if (!modelsByName.has(model)) modelsByName.set(model, loadScorer({ model }));
    const scorer = await (modelsByName.get(model) as Promise<Scorer>);
    recording = { decoding: scorer.decoding, documents: [] };
    for (const { document, properNounRuns } of items) {
      recording.documents.push(await recordScores(scorer, document, properNounRuns));
    }
    if (cacheDirectory) mkdirSync(cacheDirectory, { recursive: true });
    if (file) writeFileSync(file, JSON.stringify(recording));
  }
  const { decoding, documents } = recording;
  return items.map((item, index) => ({ ...item, scorer: createReplayScorer(decoding, documents[index]) }));
}

/** Reads the UPOS column, which a `Document` does not have. */
async function readTags(path: string): Promise<string[]> {
  if (!path.includes('.conllu')) return [];
  const stream = createReadStream(path);
  const content = await text(path.endsWith('.gz') ? stream.pipe(createGunzip()) : stream);
  return content.split('\n').flatMap((line) => (/^\d+\t/.test(line) ? line.split('\t')[3] : []));
}

function findRuns({ words, sentences }: Document, wordOffsets: ReadonlySet<number>): WordSpan[] {
  const runs: WordSpan[] = [];
  for (const { start, end } of sentences) {
    for (let index = start; index < end; index++) {
      if (!wordOffsets.has(words[index].start)) continue;
      if (index > start && runs.at(-1)?.end === index) runs[runs.length - 1].end++;
      else runs.push({ start: index, end: index + 1 });
    }
  }
  return runs;
}

/** Records every span with a positive mention logit, and `extraSpans`, against all earlier ones. */
async function recordScores(scorer: Scorer, document: Document, extraSpans: WordSpan[]): Promise<RecordedSpan[]> {
  const { maxSpanWidth, implicitKinds, antecedents } = scorer.decoding;
  const extraKeys = new Set(extraSpans.map(getSpanKey));
  const recorded: RecordedSpan[] = [];
  const handle = await scorer.open(document, createLruCache());
  for (const block of splitIntoBlocks(document, BLOCK_WORDS)) {
    const candidates = listCandidates(block, maxSpanWidth, implicitKinds);
    const scores = await handle.mentionScores(candidates);
    const anaphors = candidates.flatMap((span, index): RecordedSpan | [] =>
      scores[index] > 0 || extraKeys.has(getSpanKey(span)) ? { span, score: scores[index], antecedents: [] } : [],
    );
    if (anaphors.length === 0) continue;
    recorded.push(...anaphors);
    await handle.hold(
      recorded.map(({ span }) => span),
      anaphors.length,
    );
    const count = antecedents && antecedents + SPARE_ANTECEDENT_COUNT;
    const rows = await scoreAntecedents(handle, recorded.length, anaphors.length, count);
    anaphors.forEach((anaphor, index) => (anaphor.antecedents = rows[index]));
  }
  await handle.close?.();
  return recorded;
}

function createReplayScorer(decoding: Decoding, recorded: RecordedSpan[]): Scorer {
  const indicesByKey = new Map(recorded.map(({ span }, index) => [getSpanKey(span), index]));
  const openSegments = (kinds: Decoding['implicitKinds'] = []): SegmentScorer => ({
    blockCount: 1,
    selectMentions: async ([{ start, end }]) => [
      recorded
        .filter(({ span, score }) => score > 0 && span.start >= start && span.start < end)
        .filter(({ span }) => !span.kind || kinds.includes(span.kind))
        .sort((a, b) => b.score - a.score)
        .slice(0, getSpanBudget(end - start, decoding.spansPerWord)),
    ],
    async rankAntecedents(spans, anaphorCount, antecedentCount) {
      const recordedIndices = spans.map((span) => indicesByKey.get(getSpanKey(span)) as number);
      const activeIndices = new Map(recordedIndices.map((recordedIndex, index) => [recordedIndex, index]));
      // One column of padding marks each row as complete.
      const width = (antecedentCount ?? spans.length) + 1;
      const indices = new Int32Array(anaphorCount * width).fill(-1);
      const scores = new Float32Array(indices.length);
      recordedIndices.slice(-anaphorCount).forEach((anaphor, row) => {
        const active = recorded[anaphor].antecedents
          .filter(({ index }) => activeIndices.has(index))
          .slice(0, width - 1);
        active.forEach(({ index, score }, column) => {
          indices[row * width + column] = activeIndices.get(index) as number;
          scores[row * width + column] = score;
        });
      });
      return { width, indices, scores };
    },
  });
  return {
    decoding,
    batch: { open: (_document, request) => openSegments(request.decoding.implicitKinds) },
    open() {
      throw new Error('A replay scorer supports only the batch interface');
    },
  };
}
