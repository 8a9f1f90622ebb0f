import { readFileSync } from 'node:fs';
import { URL } from 'node:url';

const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'));

export default {
  workspaces: {
    '.': {
      entry: ['tools/**/*.ts', '!tools/testing/**'],
      paths: { '#testing/*': ['./tools/testing/*'] },
      // The root repeats the packages' dependencies, as manifests.test.ts checks. The others are run as programs.
      ignoreDependencies: [...Object.keys(dependencies), '@arethetypeswrong/cli', '@nx/js', 'typescript-native'],
    },
    'packages/*': {
      entry: ['src/{index,internal,main,worker,resolver-worker}.ts'],
      paths: { '#testing/*': ['../../tools/testing/*'] },
    },
  },
  // Tests may import any sibling package. manifests.test.ts checks the imports of the built files.
  ignoreIssues: { 'packages/**/*.test.ts': ['unlisted'] },
};
