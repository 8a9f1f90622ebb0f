/**
 * Runs the spaCy example of docs/server.md against a real server, and checks that its entities reach the pronouns.
 *
 *     npm run build && npx tsx tools/spacy/check.ts PYTHON [SERVE_FLAG...]
 *
 * PYTHON is an interpreter that has spacy, requests and en_core_web_sm.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { spawnServer } from '../testing/cli/spawn-server.js';

const [python, ...serveFlags] = process.argv.slice(2);
const page = readFileSync(new URL('../../docs/server.md', import.meta.url), 'utf8');
const [, example, expectedOutput] = /^```python\n([^]*?)^```\n\n```text\n([^]*?)^```/m.exec(page) ?? [];

const { url, child } = await spawnServer(serveFlags);
try {
  const env = { ...process.env, COREF_URL: url, PYTHONUTF8: '1' };
  const output = execFileSync(python, ['-'], { input: example, env, encoding: 'utf8' });
  process.stdout.write(output);
  assert.equal(output, expectedOutput);
} finally {
  child.kill();
}
