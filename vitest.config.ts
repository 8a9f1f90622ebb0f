import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'vitest/config';

const packages = fileURLToPath(new URL('packages', import.meta.url));

/** Matches a test file that mocks a module or the runtime's sessions, which lasts until its process ends. */
const MOCKS = /vi\.mock\(|#testing\/models\/(emulate-cuda|wrap-sessions)/;

const testFiles = globSync('{packages,tools}/**/*.test.ts', { cwd: `${packages}/..`, ignore: '**/node_modules' });
const mockingFiles = testFiles.filter((file) => MOCKS.test(readFileSync(`${packages}/../${file}`, 'utf8')));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@coref\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@coref\/([\w-]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: /^#testing\/(.*)/, replacement: `${packages}/../tools/testing/$1.ts` },
    ],
  },
  test: {
    // Loading the modules takes longer than most files' tests, so only a file with such mocks gets its own process.
    projects: [
      { extends: true, test: { name: 'isolated', include: mockingFiles } },
      { extends: true, test: { name: 'shared', include: testFiles, exclude: mockingFiles, isolate: false } },
    ],
    setupFiles: 'tools/testing/restore-mocks.ts',
    globalSetup: 'tools/testing/setup.ts',
    // Tests expect the CPU's precisions and its repeatable bytes, so `auto` must find no GPU.
    env: process.env.COREF_CUDA ? {} : { CUDA_VISIBLE_DEVICES: '' },
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
