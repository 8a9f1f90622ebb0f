/** Runs publint on the built packages where they are. `check.ts` does so on their tarballs, which takes longer. */
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { packages } from './workspace.js';

for (const { name, directory } of packages) {
  const { messages, pkg } = await publint({ pkgDir: directory, pack: false, level: 'warning' });
  for (const message of messages) console.error(`${name}: ${formatMessage(message, pkg)}`);
  if (messages.length > 0) process.exitCode = 1;
}
