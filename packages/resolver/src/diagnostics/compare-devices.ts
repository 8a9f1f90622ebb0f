import { compareSpans, decode, documentFromText, getSpanKey } from '@coref/core';
import type { Document, Scorer, SegmentScorer } from '@coref/core';
import { openSegmentScorer, splitIntoBlocks } from '@coref/core/internal';
import { average } from '@coref/ensemble';
import { loadNamedModels } from '../model/load-scorer.js';
import type { ModelOptions } from '../model/model-options.js';

const PASSAGE =
  'The ferry left the harbour before its captain had finished her coffee. She blamed the mate, and he blamed the tide. ' +
  'La isla quedaba lejos, pero sus luces ya se veían. De reizigers sliepen, want zij waren de hele nacht op geweest.\n\n';

export interface DeviceComparison {
  /** The largest difference between a score on CUDA and the CPU's in float32. Scores are logits. */
  differences: { mention: number; pair: number };
  /** How many of the CUDA graphs' nodes ran on the CPU, by operator. */
  fallbacks: Record<string, number>;
  /** The throughput on each device at its default precision, excluding model loading. */
  wordsPerSecond: { cpu: number; cuda: number };
}

/** Resolves a text of about 2,000 words on CUDA and on the CPU. */
export async function compareDevices(options: Omit<ModelOptions, 'device' | 'int8'> = {}): Promise<DeviceComparison> {
  const document = documentFromText('sample', PASSAGE.repeat(40));
  const runWithScorer = async <T>(
    settings: Parameters<typeof loadNamedModels>[0],
    use: (scorer: Scorer) => Promise<T>,
  ) => {
    const members = await loadNamedModels({ ...options, ...settings });
    try {
      return await use(average(members));
    } finally {
      for (const member of members) await member.release();
    }
  };

  const fallbacks: Record<string, number> = {};
  const countFallback = (operator: string) => (fallbacks[operator] = (fallbacks[operator] ?? 0) + 1);
  const differences = await runWithScorer({ device: 'cuda', onCpu: countFallback }, (cuda) =>
    runWithScorer({ device: 'cpu', int8: false }, (cpu) => compareScores(cpu, cuda, document)),
  );

  const measureSpeed = (device: 'cpu' | 'cuda') =>
    runWithScorer({ device }, async (scorer) => {
      await decode(scorer, document);
      const start = performance.now();
      await decode(scorer, document);
      return (1000 * document.words.length) / (performance.now() - start);
    });
  const wordsPerSecond = { cpu: await measureSpeed('cpu'), cuda: await measureSpeed('cuda') };
  return { differences, fallbacks, wordsPerSecond };
}

/** The largest differences between two scorers' logits, over the spans and the pairs within a block that both select. */
async function compareScores(reference: Scorer, other: Scorer, document: Document) {
  const decoding = { implicitKinds: [], ...reference.decoding };
  const request = { decoding, mentions: [], findMentions: true, blockWords: 400 };
  const expected = await openSegmentScorer(reference, document, request);
  const actual = await openSegmentScorer(other, document, request);
  const differences = { mention: 0, pair: 0 };
  const recordDifferences = <Key>(kind: keyof typeof differences, [first, second]: Map<Key, number>[]) => {
    for (const [key, score] of first)
      differences[kind] = Math.max(differences[kind], Math.abs(score - (second.get(key) ?? score)));
  };

  for (const block of splitIntoBlocks(document, request.blockWords)) {
    const [candidates] = await expected.selectMentions([block], []);
    const spans = candidates.map(({ span }) => span).sort(compareSpans);
    const [otherCandidates] = await actual.selectMentions([block], spans);
    recordDifferences(
      'mention',
      [candidates, otherCandidates].map((each) => new Map(each.map(({ span, score }) => [getSpanKey(span), score]))),
    );
    if (spans.length === 0) continue;
    const getPairScores = async (scorer: SegmentScorer) => {
      const { width, indices, scores } = await scorer.rankAntecedents(spans, spans.length, decoding.antecedents);
      const entries = [...indices.keys()].filter((i) => indices[i] >= 0);
      return new Map(entries.map((i) => [`${Math.floor(i / width)}/${indices[i]}`, scores[i]]));
    };
    recordDifferences('pair', [await getPairScores(expected), await getPairScores(actual)]);
  }
  return differences;
}
