import { constraintNames } from '../constraints/constraint-names.js';
import type { ConstraintName } from '../constraints/constraint-names.js';
import { MentionAnalyzer } from '../constraints/mention-analyzer.js';
import { checkMentions } from '../document/mentions.js';
import { compareSpans } from '../document/spans.js';
import type { Cluster, Document } from '../document/types.js';
import type { ScoredSpan } from '../scorer/batch-types.js';
import { calibrateConfidence, getMentionPosition, sigmoid } from '../scorer/calibration.js';
import type { Calibration } from '../scorer/calibration.js';
import type { Decoding } from '../scorer/decoding.js';
import type { Scorer, ScorerCache } from '../scorer/types.js';
import { AntecedentLookahead } from './antecedent-lookahead.js';
import { openSegmentScorer } from './block-scorer.js';
import { splitIntoSegments } from './blocks.js';
import type { Block } from './blocks.js';
import { EntityLinker } from './entity-linker.js';
import { areCrossing } from './pruning.js';
import { createRecurringNameLookup } from './recurring-names.js';
import { defaultMemory, selectRetainedSpans } from './span-memory.js';
import type { Memory } from './span-memory.js';
import type { CandidateMention, Entity, GivenMention } from './types.js';
import { validateDecodeArguments } from './validate-options.js';

/** The `Decoding` options override the scorer's settings, except `implicitKinds`, which selects among the scorer's. */
export interface DecodeOptions extends Partial<Decoding> {
  /** Spans that are mentions regardless of their scores. Those of a `kind` outside `implicitKinds` are skipped. */
  mentions?: readonly GivenMention[];
  /** Whether the scorer detects further mentions. Default: true unless `mentions` is given. */
  findMentions?: boolean;
  /** The minimum probability of a link, from 0 to 1. Default: 0. */
  threshold?: number;
  /** The linking constraints to apply. Default: all. With `[]`, only the scores and the given identifiers decide. */
  constraints?: readonly ConstraintName[];
  /** A language tag, for the constraints. By default it is detected. */
  lang?: string;
  /** Limits on the spans that are retained as antecedents. */
  memory?: Memory;
  /** The maximum number of words in a block. Default: 400. */
  blockWords?: number;
  cache?: ScorerCache;
  signal?: AbortSignal;
}

/**
 * Clusters the mentions of `document` by the logits of `scorer`, in time linear in the document's length.
 * @returns The clusters in order of first mention, with word spans.
 * @throws InputError for an invalid argument or given mention, and CorefError for NaN scores or a wrong number of them.
 */
export async function decode(scorer: Scorer, document: Document, options: DecodeOptions = {}): Promise<Cluster[]> {
  validateDecodeArguments(scorer, document, { ...options });
  const { mentions, findMentions = !mentions, threshold = 0, memory = defaultMemory, blockWords = 400 } = options;
  const overrides = Object.entries(options).filter(([key, value]) => key in scorer.decoding && value !== undefined);
  const kinds = (scorer.decoding.implicitKinds ?? []).filter((kind) => options.implicitKinds?.includes(kind) ?? true);
  const decoding: Required<Decoding> = { ...scorer.decoding, ...Object.fromEntries(overrides), implicitKinds: kinds };
  const { constraints = constraintNames } = options;
  if (mentions)
    checkMentions({
      ...document,
      clusters: [{ mentions: mentions.map(({ start, end, kind }) => ({ start, end, kind })) }],
    });
  const pendingMentions = (mentions ?? [])
    .filter(({ kind }) => !kind || kinds.includes(kind))
    .sort(compareSpans)
    .reverse();
  const analyzer = new MentionAnalyzer(document, constraints, options.lang);
  const linker = new EntityLinker(decoding.link, threshold);
  const findRecurringName = createRecurringNameLookup(document);
  let retained: CandidateMention[] = [];

  const request = { decoding, mentions: [...pendingMentions], findMentions, blockWords };
  const handle = await openSegmentScorer(scorer, document, request, options.cache);
  try {
    let previous: CandidateMention[] = [];
    for (const blocks of splitIntoSegments(document, blockWords, handle.blockCount)) {
      options.signal?.throwIfAborted();
      const anaphorsByBlock = blocks.map((block) => takeGivenMentions(pendingMentions, block));
      const givenSpans = anaphorsByBlock.flat().map(({ span }) => span);
      const candidatesByBlock = await handle.selectMentions(blocks, givenSpans);
      for (const [index, anaphors] of anaphorsByBlock.entries()) {
        const overlapping = previous.filter(({ span }) => span.end > blocks[index].start);
        addMentions(anaphors, overlapping, candidatesByBlock[index]);
        previous = [...overlapping, ...anaphors];
      }

      const lookahead = new AntecedentLookahead(handle, decoding.antecedents, memory.recent);
      for (const [index, anaphors] of anaphorsByBlock.entries()) {
        if (anaphors.length === 0) continue;
        retained = [...selectRetainedSpans(retained, memory, findRecurringName), ...anaphors];
        const antecedents = await lookahead.getAntecedents(retained, anaphorsByBlock.slice(index));
        for (const mention of analyzer.analyzeBlock(blocks[index], anaphors)) {
          linker.linkMention(mention, antecedents[mention.index]);
        }
      }
    }
  } finally {
    await handle.close?.();
  }
  return linker
    .listEntities()
    .filter(({ mentions, traits }) => decoding.singletons || mentions.length > 1 || traits.id !== undefined)
    .map((entity) => toCluster(entity, scorer.calibration));
}

function toCluster({ traits: { id, speaker }, mentions }: Entity, calibration?: Calibration): Cluster {
  return {
    ...(id !== undefined && { id }),
    ...(speaker?.name !== undefined && { speaker: speaker.name }),
    mentions: mentions.map(({ span: { start, end, kind }, probability, decisionProbability = 1, isGiven }, index) => {
      const mention = {
        start,
        end,
        ...(kind && { kind }),
        confidence: probability * decisionProbability,
        ...(index > 0 && { linkConfidence: decisionProbability }),
      };
      // A calibration includes the errors of mention detection, which a given mention does not have.
      const scaling = isGiven ? undefined : calibration?.[getMentionPosition(index, mentions.length)];
      if (scaling) mention.confidence = calibrateConfidence(mention, scaling);
      return mention;
    }),
  };
}

/** Removes the mentions that start in `block` from `pending`, which is in reverse order, and merges duplicates. */
function takeGivenMentions(pending: GivenMention[], block: Block): CandidateMention[] {
  const anaphors: CandidateMention[] = [];
  for (const span of pending.splice(pending.findLastIndex(({ start }) => start >= block.end) + 1).reverse()) {
    const last = anaphors.at(-1);
    if (last && compareSpans(last.span, span) === 0) last.span.entity ??= span.entity;
    else anaphors.push({ span: { ...span }, probability: 1, isGiven: true });
  }
  return anaphors;
}

/**
 * Adds `candidates` to `anaphors` and sorts them. Skips a candidate that crosses a higher-scoring candidate or a span
 * of `overlapping`.
 */
function addMentions(
  anaphors: CandidateMention[],
  overlapping: readonly CandidateMention[],
  candidates: readonly ScoredSpan[],
): void {
  for (const { span, score } of candidates) {
    const duplicate = anaphors.find((other) => compareSpans(span, other.span) === 0);
    if (duplicate) duplicate.isProposed = true;
    const isCrossing = (other: CandidateMention) => areCrossing(span, other.span);
    if (duplicate || anaphors.some(isCrossing) || overlapping.some(isCrossing)) continue;
    anaphors.push({ span, probability: sigmoid(score) });
  }
  anaphors.sort((a, b) => compareSpans(a.span, b.span));
}
