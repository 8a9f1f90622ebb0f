import { readFile } from 'node:fs/promises';
import type { Document } from '@coref/core';
import { Option } from 'commander';
import type { Command } from 'commander';
import { loadSingleModel } from '../options/model-options.js';
import { createIntegerParser } from '../options/parsers.js';
import { printEscapedText, printWarning } from '../io/output.js';

interface BundleFlags {
  out: string;
  vocabularySize?: number;
  tokens?: string;
}

export function addBundleCommand(program: Command): void {
  const sizeHelp = 'keep this many tokens: single characters, tuned tokens, then those that the files use most';
  program
    .command('bundle')
    .description('write a self-contained copy of a model, with its encoder in int8, that needs no download')
    .argument('<model>', 'a shipped name, a directory or a hub repository')
    .argument('[file...]', 'text files, JSON Lines or corpora, to count tokens in for --vocabulary-size')
    .requiredOption('-o, --out <directory>', 'a new or empty directory')
    .addOption(new Option('--vocabulary-size <count>', sizeHelp).argParser(createIntegerParser(1)))
    .addOption(new Option('--tokens <file>', 'keep the tokens in this file, one per line').conflicts('vocabularySize'))
    .action(runBundle);
}

async function runBundle(name: string, files: string[], flags: BundleFlags, command: Command): Promise<void> {
  const { out, vocabularySize } = flags;
  if (files.length > 0 && vocabularySize === undefined) command.error('error: text files require --vocabulary-size');
  const tokens = flags.tokens === undefined ? undefined : await readTokens(flags.tokens);
  const model = await loadSingleModel([name], command);
  const { bundleModel } = await import('@coref/span-model');
  const documents = files.length > 0 ? readAllDocuments(files) : undefined;
  const summary = await bundleModel(model, out, { vocabularySize, tokens, documents });
  if (summary.droppedTunedTokenCount > 0)
    printWarning(`${summary.droppedTunedTokenCount} tokens with tuned embeddings are not in the trimmed vocabulary`);
  await printEscapedText([`Saved ${summary.layerCount} layers and ${summary.tokenCount} tokens in ${out}\n`]);
}

async function readTokens(path: string): Promise<string[]> {
  return new TextDecoder()
    .decode(await readFile(path))
    .split(/\r?\n/)
    .filter(Boolean);
}

async function* readAllDocuments(files: readonly string[]): AsyncGenerator<Document> {
  const { readBatchItems } = await import('../io/read-batch-items.js');
  for await (const item of readBatchItems(files)) yield item.prepareTask().prepared.document;
}
