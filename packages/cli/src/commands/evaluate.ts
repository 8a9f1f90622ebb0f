import { InputError } from '@coref/core';
import type { Document } from '@coref/core';
import { checkDistinctIds, findScoredKinds, keepImplicitKinds, MATCHES, predict, score } from '@coref/metrics';
import type { ScoreOptions } from '@coref/metrics';
import { Option } from 'commander';
import type { Command } from 'commander';
import { createOffsetsOption, FailureLog, type CorpusFlags } from '../io/input.js';
import { addModelOptions, getModelOptions } from '../options/model-options.js';
import type { ModelFlags } from '../options/model-options.js';
import { checkOutputOptions, printWarning, writeOutput } from '../io/output.js';
import { createProgressBar } from '../io/progress.js';
import { printReport } from '../io/score-table.js';

interface Flags extends ModelFlags, CorpusFlags, Pick<ScoreOptions, 'match' | 'singletons' | 'implicit'> {
  goldMentions?: boolean;
  out?: string;
  json?: boolean;
}

export function addEvaluateCommand(program: Command): void {
  addModelOptions(program.command('evaluate'))
    .description("resolve a corpus and score the result against the corpus's own clusters")
    .argument('<gold>', 'a corpus file or directory, or - for standard input')
    .option('--gold-mentions', 'give the model the gold mentions, so that it only links them')
    .addOption(new Option('--match <kind>', 'the criterion for matching mentions').choices(MATCHES).default('exact'))
    .option('--no-singletons', 'drop one-mention clusters from both sides')
    .option('--no-implicit', 'drop zero mentions and attached pronouns from both sides')
    .addOption(createOffsetsOption())
    .option('-o, --out <file>', 'also write the predictions, in the format of its extension')
    .option('--json', 'print fractions as JSON')
    .action(runEvaluate);
}

async function runEvaluate(file: string, flags: Flags, command: Command): Promise<void> {
  if (flags.out === '-') command.error('error: the scores go to standard output, so --out must be a file');
  checkOutputOptions(flags, [file], command);
  const failures = new FailureLog();
  const gold = await failures.readCorpus(file, flags);
  if (gold.every(({ clusters }) => clusters.length === 0))
    throw new InputError('the corpus has no annotated mentions to score against', { file });
  checkDistinctIds(gold, 'key');
  const { loadScorer } = await import('@coref/resolver');
  const scorer = await loadScorer(getModelOptions(flags));

  const bar = createProgressBar('Resolving');
  const total = gold.reduce((sum, { words }) => sum + words.length, 0);
  let done = 0;
  let predictions: Document[] = [];
  const onPrediction = ({ words }: Document) => bar.updateProgress((done += words.length), total);
  const predictAll = async () =>
    (predictions = await predict(scorer, gold, { ...flags, onPrediction }).finally(bar.stopProgress));
  // The output file is opened before the work starts, so an invalid path fails before any prediction.
  const generateDocuments = async function* () {
    // Other scorers would count the kinds that the key does not annotate as errors.
    const kinds = findScoredKinds(gold, flags);
    for (const document of await predictAll()) yield keepImplicitKinds(document, kinds);
  };
  await (flags.out
    ? writeOutput(generateDocuments(), { ...flags, getStatus: () => failures.getStatus('partial') })
    : predictAll());
  await printReport(score(gold, predictions, { ...flags, onNote: printWarning }), flags);
  failures.throwIfAny();
}
