/** Builds the data directory. See docs/corpora.md. */
import { readFileSync } from 'node:fs';
import { Argument, Command } from 'commander';
import { buildCorpora, getCorpusName } from './build-corpora.js';
import { dataFiles } from './data-files.js';
import { GitClient } from './git-client.js';

async function runCommand(outputDirectory: string, corpora: string[], { baseUrl }: { baseUrl: string }): Promise<void> {
  const checksums = JSON.parse(readFileSync(new URL('checksums.json', import.meta.url), 'utf8'));
  const files = dataFiles.filter((file) => corpora.length === 0 || corpora.includes(getCorpusName(file)));
  const git = new GitClient(baseUrl);
  try {
    for await (const { path, status, reason } of buildCorpora(files, { outputDirectory, checksums, git })) {
      console.log(`${status.padEnd(12)}${path}${reason ? `: ${reason}` : ''}`);
      if (status === 'failed') process.exitCode = 1;
    }
  } finally {
    git.dispose();
  }
}

await new Command('npm run corpora --')
  .description('Fetch the public corpora at their pinned commits, convert them and verify their checksums')
  .argument('<directory>', 'the data directory')
  .addArgument(
    new Argument('[corpora...]', 'build only these').choices([...new Set(dataFiles.map(getCorpusName))].sort()),
  )
  .option('--base-url <url>', 'the Git server or directory that has OWNER/NAME.git', 'https://github.com')
  .action(runCommand)
  .parseAsync();
