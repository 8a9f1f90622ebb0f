/**
 * Precision and recall of rewrites against a corpus's gold clusters, by threshold. The model reads running text, as
 * `turns` if every sentence has a speaker.
 *
 *     npx tsx tools/figures/linking/rewriting.ts [--model MODEL] [--mode brackets] [--cache DIRECTORY] [--errors] CORPUS...
 *
 * A rewrite is correct if its name is the head of a mention in the pronoun's gold cluster, or is its gold speaker.
 * Recall is over the gold mentions that match `TARGET_PATTERNS` or are dropped subjects, in clusters that have a noun
 * phrase or a speaker. `--cache` stores the decoded clusters; clear it when the model or the decoder changes.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import {
  type Cluster,
  detectLanguage,
  type Document,
  getSpanOffsets,
  type Mention,
  type Scorer,
  spanText,
} from '@coref/core';
import { type Input, loadScorer, type RewriteMode } from '@coref/resolver';
import {
  decodeClusters,
  DEFAULT_REWRITE_THRESHOLD,
  listPhrases,
  PhraseAnalyzer,
  PhraseType,
  type PlannedReplacement,
  planReplacements,
  prepareDocument,
} from '@coref/resolver/internal';
import { readRunningTexts } from '../../testing/running-text.js';

const THRESHOLDS = [...new Set([0, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, DEFAULT_REWRITE_THRESHOLD])].sort(
  (a, b) => a - b,
);
const FIRST_PERSON = /^(?:i|me|my|mine)$/i;
const TARGET_PATTERNS: Record<string, RegExp> = {
  en: /^(?:he|him|his|she|her|hers|it|its|they|them|their|theirs|i|me|my|mine)$/i,
  es: /^(?:él|ella|ellos|ellas|su|sus)$/i,
  nl: /^(?:hij|zij|ze|hem|hen|zijn|z'n|haar|hun)$/i,
};

const { values, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: 'string' },
    mode: { type: 'string' },
    cache: { type: 'string' },
    errors: { type: 'boolean' },
  },
});
let scorer: Scorer | undefined;

/** Returns the resolver's input for a gold document, and that document with offsets into the resolver's text. */
function createExample(document: Document): { input: Input; gold: Document } {
  if (!document.sentences.every(({ speaker }) => speaker)) return { input: document.text, gold: document };
  const turns: { speaker: string; text: string }[] = [];
  let text = '';
  const words = document.sentences.flatMap(({ start, end, speaker = '' }) => {
    const sentenceText = spanText(document, { start, end });
    const lastTurn = turns.at(-1);
    if (lastTurn?.speaker === speaker) lastTurn.text += ` ${sentenceText}`;
    else turns.push({ speaker, text: sentenceText });
    if (lastTurn) text += lastTurn.speaker === speaker ? ' ' : '\n\n';
    const shift = text.length - document.words[start].start;
    text += sentenceText;
    return document.words
      .slice(start, end)
      .map((word) => ({ ...word, start: word.start + shift, end: word.end + shift }));
  });
  return { input: { turns }, gold: { ...document, text, words } };
}

async function decodeInputs(file: string, inputs: Input[]): Promise<Document[]> {
  const cacheFile =
    values.cache && join(values.cache, `${encodeURIComponent(`${values.model ?? 'default'}-${file}`)}.json`);
  if (cacheFile && existsSync(cacheFile)) return JSON.parse(readFileSync(cacheFile, 'utf8'));
  scorer ??= await loadScorer({ model: values.model });
  const documents: Document[] = [];
  for (const input of inputs) {
    const prepared = prepareDocument(input);
    const { reported, omitted } = await decodeClusters(scorer, prepared, {});
    documents.push({ ...prepared.document, clusters: [...reported, ...omitted] });
  }
  if (values.cache && cacheFile) {
    mkdirSync(values.cache, { recursive: true });
    writeFileSync(cacheFile, JSON.stringify(documents));
  }
  return documents;
}

/** Looks up a gold document's clusters by character offsets. */
class GoldIndex {
  readonly targets = new Set<string>();
  readonly #clusters = new Map<string, Cluster>();
  readonly #names = new Map<Cluster, Set<string>>();

  constructor(private readonly gold: Document) {
    const analyzer = new PhraseAnalyzer(gold);
    const pattern = TARGET_PATTERNS[detectLanguage(gold.text)];
    const speakers = this.#findSpeakerClusters();
    for (const cluster of gold.clusters) {
      const phrases = listPhrases(analyzer, cluster).filter(({ type }) => type !== PhraseType.Pronoun);
      const speakerNames = [...speakers].filter(([, candidate]) => candidate === cluster).map(([speaker]) => speaker);
      const names = new Set([...phrases.map(({ text }) => text), ...speakerNames].map((name) => name.toLowerCase()));
      this.#names.set(cluster, names);
      for (const mention of cluster.mentions) {
        const key = getMentionKey(gold, mention);
        this.#clusters.set(key, cluster);
        const isTarget = mention.kind ? mention.kind === 'zero' : pattern?.test(spanText(gold, mention));
        if (isTarget && names.size > 0) this.targets.add(key);
      }
    }
  }

  isCorrect(predicted: Document, { mention, source, name }: PlannedReplacement): boolean {
    const cluster = this.#clusters.get(getMentionKey(predicted, mention));
    if (!cluster) return false;
    if (this.#names.get(cluster)?.has((source?.text ?? name).toLowerCase())) return true;
    if (!source) return false;
    if (this.#clusters.get(getMentionKey(predicted, source.mention)) === cluster) return true;
    // Otherwise the boundaries differ, and the name refers to the shortest gold mention that contains it.
    const { start, end } = getSpanOffsets(predicted, { start: source.start, end: source.end });
    const [shortest] = this.gold.clusters
      .flatMap((owner) =>
        owner.mentions.filter(({ kind }) => !kind).map((span) => ({ owner, ...getSpanOffsets(this.gold, span) })),
      )
      .filter((range) => range.start <= start && end <= range.end)
      .sort((a, b) => a.end - a.start - (b.end - b.start));
    return shortest?.owner === cluster;
  }

  /** Returns, for each speaker, the cluster with most of the first-person pronouns in their turns. */
  #findSpeakerClusters(): Map<string, Cluster> {
    const { sentences, clusters } = this.gold;
    const speakers = new Set(sentences.flatMap(({ speaker }) => speaker ?? []));
    const countPronouns = (speaker: string, { mentions }: Cluster) =>
      mentions.filter(
        (mention) =>
          FIRST_PERSON.test(spanText(this.gold, mention)) &&
          sentences.find(({ end }) => end > mention.start)?.speaker === speaker,
      ).length;
    return new Map(
      [...speakers].flatMap((speaker): [string, Cluster][] => {
        const counts = clusters.map((cluster) => countPronouns(speaker, cluster));
        const maxCount = Math.max(...counts);
        return maxCount > 0 ? [[speaker, clusters[counts.indexOf(maxCount)]]] : [];
      }),
    );
  }
}

function getMentionKey(document: Document, mention: Mention): string {
  const { start, end } = getSpanOffsets(document, mention);
  return `${start}-${end}-${mention.kind ?? ''}`;
}

const formatPercent = (count: number, total: number) => ((100 * count) / total).toFixed(1);

for (const file of files) {
  const examples = (await readRunningTexts(file)).map(createExample);
  const documents = await decodeInputs(
    file,
    examples.map(({ input }) => input),
  );
  const indices = examples.map(({ gold }) => new GoldIndex(gold));
  const targetCount = indices.reduce((sum, { targets }) => sum + targets.size, 0);
  console.log(`\n${file}: ${targetCount} gold targets\n`);
  console.log(
    "| threshold | rewrites | precision | recall | rewrites without speakers' names | precision |\n|---|---|---|---|---|---|",
  );
  for (const threshold of THRESHOLDS) {
    const outcomes = documents.flatMap((document, index) =>
      planReplacements(document, { threshold, mode: values.mode as RewriteMode | undefined }).map((replacement) => {
        const isCorrect = indices[index].isCorrect(document, replacement);
        if (values.errors && !isCorrect && threshold === DEFAULT_REWRITE_THRESHOLD) {
          const { start, end, text } = replacement;
          const context = `${document.text.slice(Math.max(0, start - 90), start)}{${document.text.slice(start, end)} -> ${text}}`;
          console.error(JSON.stringify(context + document.text.slice(end, end + 30)));
        }
        const isTarget = indices[index].targets.has(getMentionKey(document, replacement.mention));
        return { isCorrect, isTarget, hasSource: replacement.source !== undefined };
      }),
    );
    const correct = outcomes.filter(({ isCorrect }) => isCorrect);
    const [fromTextCount, correctFromTextCount] = [outcomes, correct].map(
      (list) => list.filter(({ hasSource }) => hasSource).length,
    );
    const cells = [
      threshold === DEFAULT_REWRITE_THRESHOLD ? `${threshold} (default)` : threshold,
      outcomes.length,
      formatPercent(correct.length, outcomes.length),
      formatPercent(correct.filter(({ isTarget }) => isTarget).length, targetCount),
      fromTextCount,
      formatPercent(correctFromTextCount, fromTextCount),
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}
