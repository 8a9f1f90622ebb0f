import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const belowTrain = [
  'core',
  'conll-io',
  'metrics',
  'wiki-distant',
  'graph',
  'encoder',
  'span-model',
  'ensemble',
  'models',
];

/** The packages that each package may import. A package's Nx tag is its name. */
const mayImport = {
  core: [],
  'conll-io': ['core'],
  metrics: ['core'],
  'wiki-distant': ['core'],
  graph: ['core'],
  encoder: ['core', 'graph'],
  'span-model': ['core', 'graph', 'encoder', 'models'],
  ensemble: ['core'],
  models: [],
  train: belowTrain,
  resolver: ['core', 'span-model', 'ensemble', 'models'],
  view: ['core', 'metrics'],
  cli: [...belowTrain, 'train', 'resolver', 'view'],
};

const depConstraints = Object.entries(mayImport).map(([name, allowed]) => ({
  sourceTag: name,
  onlyDependOnLibsWithTags: allowed,
  bannedExternalImports: name === 'graph' ? [] : ['onnxruntime-*'],
}));

export default defineConfig(
  { ignores: ['**/dist', '**/.declarations', '.nx', 'runs', '.venv'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['packages/**/*.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints, checkDynamicDependenciesExceptions: ['@coref/**'] }],
    },
  },
  { files: ['packages/**/*.ts'], ignores: ['packages/cli/**'], rules: { 'no-console': 'error' } },
);
