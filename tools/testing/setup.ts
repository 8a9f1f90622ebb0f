import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Creates one directory for a test run's temporary files, and removes it afterwards. */
export function setup(): () => void {
  const directory = (process.env.COREF_TEST_DIRECTORY = mkdtempSync(join(tmpdir(), 'coref-tests-')));
  return () => rmSync(directory, { recursive: true, force: true });
}
