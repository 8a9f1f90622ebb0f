/** Builds every package and then the root. It prints nothing unless it fails, which no output style of Nx offers. */
import { spawnSync } from 'node:child_process';
import { assembleRootPackage } from './assemble.js';

const { status, stdout, stderr } = spawnSync('nx run-many -t build --output-style=static-failures-only', {
  shell: true,
  encoding: 'utf8',
});
if (status === 0) assembleRootPackage();
else {
  process.stderr.write(stdout + stderr);
  process.exitCode = 1;
}
