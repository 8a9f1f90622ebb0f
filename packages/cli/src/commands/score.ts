import {
  analyzeErrors,
  compareResponses,
  confidenceIntervals,
  MATCHES,
  scoreDocuments,
  type ResamplingOptions,
  type ScoreOptions,
} from '@coref/metrics';
import { renderErrorAnalysis } from '@coref/view';
import { Option, type Command } from 'commander';
import { createOffsetsOption, FailureLog, type CorpusFlags } from '../io/input.js';
import { createIntegerParser } from '../options/parsers.js';
import { inferOutputFormat, getFormatExtension, printText, refuseOverwrite, printWarning } from '../io/output.js';
import { printReport, type Results } from '../io/score-table.js';

interface Options extends CorpusFlags, Pick<ScoreOptions, 'match' | 'singletons' | 'implicit' | 'zeros'> {
  strict?: boolean;
  perDocument?: boolean;
  confidence?: boolean;
  compare?: string;
  blocks?: number;
  seed?: number;
  html?: string;
  json?: boolean;
}

async function runScore(keyFile: string, responseFile: string, options: Options, command: Command): Promise<void> {
  const { compare, confidence, blocks, html } = options;
  if ([keyFile, responseFile, compare].filter((file) => file === '-').length > 1) {
    command.error('error: only one file can be standard input');
  }
  if (blocks && !confidence && !compare) command.error('error: --blocks requires --confidence or --compare');
  const inputs = [keyFile, responseFile, ...(compare ? [compare] : [])];
  refuseOverwrite(html, inputs, command);
  if (html && getFormatExtension(html) && inferOutputFormat(html) !== 'html') {
    command.error('error: --html: expected a path that ends in .html');
  }

  const loggedWarnings = new Set<string>();
  const warnOnce = (message: string): void => {
    if (!loggedWarnings.has(message)) printWarning(message);
    loggedWarnings.add(message);
  };
  const scoreOptions: ResamplingOptions = {
    ...options,
    blockWords: blocks,
    onMismatch: options.strict ? undefined : warnOnce,
    onNote: warnOnce,
  };
  const failures = new FailureLog();
  const key = await failures.readCorpus(keyFile, { ...options, predicted: false });
  const response = await failures.readCorpus(responseFile, { ...options, predicted: true });
  const other = compare && (await failures.readCorpus(compare, { ...options, predicted: true }));
  if (options.strict) failures.throwIfAny();

  const { total, documents } = scoreDocuments(key, response, scoreOptions);
  const results: Results = { ...total };
  if (options.perDocument) results.documents = documents;
  if (confidence) results.intervals = confidenceIntervals(key, response, scoreOptions);
  if (other) results.comparison = compareResponses(key, response, other, scoreOptions);
  if (html) {
    const page = renderErrorAnalysis(analyzeErrors(key, response, scoreOptions));
    await printText([page], html, { getStatus: () => failures.getStatus('partial') });
  }
  await printReport(results, options);
  failures.throwIfAny();
}

export function addScoreCommand(program: Command): void {
  program
    .command('score')
    .description('score a response against a key, as the CoNLL and CorefUD scorers do')
    .argument('<key>', 'the gold corpus: a file, a directory, or - for standard input')
    .argument('<response>', 'the predictions, in any corpus format')
    .addOption(new Option('--match <kind>', 'the criterion for matching mentions').choices(MATCHES).default('exact'))
    .option('--no-singletons', 'drop one-mention clusters from both sides')
    .option('--no-implicit', 'drop zero mentions and attached pronouns from both sides')
    .addOption(
      new Option('--zeros <method>', 'how zero mentions are aligned')
        .choices(['dependent', 'linear'])
        .default('dependent'),
    )
    .addOption(createOffsetsOption())
    .option('--strict', 'fail on an unreadable or missing document, an extra one or a differing word')
    .option('--per-document', 'also score each document')
    .option('--confidence', 'add 95% bootstrap intervals')
    .option('--compare <other>', 'test whether another response differs significantly')
    .option('--blocks <words>', 'resample blocks of about this many words, not documents', createIntegerParser(1))
    .option('--seed <number>', 'seed for resampling', createIntegerParser(0))
    .option('--html <file>', 'write a page with the key beside the response')
    .option('--json', 'print fractions as JSON')
    .action(runScore);
}
