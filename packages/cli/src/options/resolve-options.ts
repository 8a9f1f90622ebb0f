import { offsetUnits } from '@coref/core';
import type { RewriteMode } from '@coref/resolver';
import { Option, type Command } from 'commander';
import { parseProbability } from './parsers.js';

/** Adds a flag for each option of `resolve`. A record's own `options` override the flags. */
export function addResolveOptions(command: Command): Command {
  return command
    .option('--lang <tag>', 'a language hint for tokenization and rewriting (default: detected)')
    .option('--singletons', 'also return entities that are mentioned only once')
    .option('--no-implicit', 'detect no dropped subjects or attached pronouns')
    .option('--threshold <probability>', 'the minimum probability of a link', parseProbability)
    .option('--no-find-mentions', 'link only the "mentions" of each record')
    .addOption(new Option('--offsets <unit>', 'the unit of JSON offsets').choices(offsetUnits))
    .option('--rewrite', 'add to the JSON the text with pronouns replaced by names')
    .addOption(
      new Option('--rewrite-mode <mode>', 'how --rewrite writes names (default: auto)')
        .choices(['auto', 'replace', 'brackets'] satisfies RewriteMode[])
        .implies({ rewrite: true }),
    )
    .addOption(
      new Option('--rewrite-threshold <probability>', 'the minimum confidence of a rewrite')
        .argParser(parseProbability)
        .implies({ rewrite: true }),
    );
}
