import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Document } from '@coref/core';
import type { Split, SplitOptions, WikiProgress, WikiSummary } from '@coref/wiki-distant';
import { Option, type Command } from 'commander';
import { createShardOption, createIntegerParser } from '../options/parsers.js';
import {
  addOutputOptions,
  isFileOutput,
  refuseOverwrite,
  resolveFormat,
  printWarning,
  writeOutput,
  type OutputOptions,
} from '../io/output.js';
import { createProgressBar, type ProgressBar } from '../io/progress.js';

interface WikiOptions extends OutputOptions, SplitOptions {
  minLinks: number;
  enrich?: boolean;
  split?: boolean;
  threads?: number;
  tempDir?: string;
}

const SPLITS = ['train', 'dev', 'test'] as const;

function getSplitPath(out: string, split: Split): string {
  return out.replace(/(\.[^./\\]+)?(\.gz)?$/i, (extension) => `.${split}${extension}`);
}

const createSplitOption = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(createIntegerParser(0)).implies({ split: true });

export function addWikiCommand(program: Command): void {
  addOutputOptions(program.command('wiki'))
    .description('turn a Wikipedia dump into a corpus in which links to one article corefer')
    .argument('<dump...>', 'a MediaWiki XML export or its parts: plain, gzip or bzip2, or - for standard input')
    .option('--min-links <n>', 'drop articles with fewer coreference links; 0 keeps all', createIntegerParser(0), 1)
    .option('--enrich', "also mark the bold lead names and later repeats of a link's text")
    .option('--split', 'for --out NAME.EXT, write NAME.train.EXT, NAME.dev.EXT and NAME.test.EXT')
    .addOption(createSplitOption('--dev <n>', 'articles in the dev split (default: 250, at most a tenth)'))
    .addOption(createSplitOption('--test <n>', 'articles in the test split (default: 250, at most a tenth)'))
    .addOption(createSplitOption('--seed <n>', 'the seed of the splits (default: 0)'))
    .addOption(createShardOption())
    .option('--threads <n>', 'default: one for each core', createIntegerParser(1, 1024))
    .option('--temp-dir <dir>', "the directory for spooled articles (default: beside --out, or the system's)")
    .action(runWiki);
}

async function runWiki(dumps: string[], options: WikiOptions, command: Command): Promise<void> {
  const { out = '-' } = options;
  const toFile = isFileOutput(out);
  if (options.split && !toFile)
    command.error('error: --split requires --out FILE, from which the output paths are derived');
  const outputPaths = options.split ? SPLITS.map((split) => getSplitPath(out, split)) : [out];
  for (const path of outputPaths) refuseOverwrite(path, dumps, command);

  const { IncompleteDumpError, readWikipedia, splitCorpus } = await import('@coref/wiki-distant');
  const progress = createPhaseBars(!toFile && process.stdout.isTTY);
  const corpus = readWikipedia(
    dumps.map((dump) => (dump === '-' ? process.stdin : dump)),
    {
      ...options,
      onlyMentionWords: resolveFormat(options) === 'json',
      tempDir: options.tempDir ?? (toFile ? dirname(out) : undefined),
      onProgress: progress.updateProgress,
    },
  );
  // Throwing would discard the output, so an `IncompleteDumpError` is deferred until the articles are written.
  let incompleteError: Error | undefined;
  async function* generateDocuments(): AsyncGenerator<Document> {
    try {
      yield* corpus;
    } catch (error) {
      if (!(error instanceof IncompleteDumpError)) throw error;
      incompleteError = error;
    } finally {
      progress.stopProgress();
    }
  }

  // The splits of two runs may overlap, so every split is written as partial if any output file already exists.
  const incompleteStatus = outputPaths.some(existsSync) ? 'partial' : 'has-errors';
  const outputOptions: WikiOptions = {
    ...options,
    inputs: dumps,
    getStatus: () => (incompleteError ? incompleteStatus : 'complete'),
  };
  if (options.split) await writeSplits(splitCorpus(generateDocuments(), options), out, outputOptions);
  else await writeOutput(generateDocuments(), outputOptions);
  process.stderr.write(formatSummary(corpus.summary, options));
  if (incompleteError) throw incompleteError;
}

/**
 * Creates a progress bar for each phase. Articles are written while they are linked, so a bar would corrupt terminal
 * output.
 */
function createPhaseBars(onlyReading: boolean): { updateProgress(progress: WikiProgress): void; stopProgress(): void } {
  let current: { phase: string; bar: ProgressBar } | undefined;
  return {
    updateProgress({ phase, done, total }) {
      if (current?.phase !== phase) {
        current?.bar.stopProgress();
        current = { phase, bar: createProgressBar(phase) };
      }
      if (total && (phase === 'reading' || !onlyReading)) current.bar.updateProgress(done, total);
    },
    stopProgress: () => current?.bar.stopProgress(),
  };
}

/** Writes each split to its own file. `items` is grouped by split, in the order of `SPLITS`. */
async function writeSplits(
  items: AsyncIterator<{ split: Split; document: Document }>,
  out: string,
  options: WikiOptions,
): Promise<void> {
  let next: Awaited<ReturnType<typeof items.next>> | undefined;
  for (const split of SPLITS) {
    let count = 0;
    const generateDocuments = async function* (): AsyncGenerator<Document> {
      for (next ??= await items.next(); !next.done && next.value.split === split; next = await items.next()) {
        count++;
        yield next.value.document;
      }
    };
    await writeOutput(generateDocuments(), { ...options, out: getSplitPath(out, split) });
    process.stderr.write(`${split}: ${count} articles\n`);
    const expectedCount = split === 'train' ? 1 : (options[split] ?? 0);
    if (count < expectedCount)
      printWarning(`the ${split} split has ${count} articles; expected at least ${expectedCount}`);
  }
}

function formatSummary(
  { pages, kept, dropped, droppedSentences, mentions, links, anchorLinks }: WikiSummary,
  options: WikiOptions,
): string {
  const rows: [number, string][] = [
    [pages, 'pages read'],
    [kept, 'articles kept'],
    [dropped.redirect, 'dropped: redirects'],
    [dropped.otherNamespace, 'dropped: other namespaces'],
    [dropped.noProse, 'dropped: no prose'],
    [dropped.fewLinks, `dropped: fewer links than ${options.minLinks}`],
    [dropped.unreadable, 'dropped: unreadable'],
    ...(dropped.otherShard > 0 ? [[dropped.otherShard, 'in other shards'] as [number, string]] : []),
    [droppedSentences, 'sentences dropped: unknown template or formula'],
    [mentions, 'mentions'],
    [links, `coreference links${options.enrich ? `, ${links - anchorLinks} more than the anchors alone give` : ''}`],
  ];
  return rows.map(([count, label]) => `${String(count).padStart(10)} ${label}\n`).join('');
}
