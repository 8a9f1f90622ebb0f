import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { score } from './score.js';
import { createDocument } from '../test/create-document.js';

test("bundles for a browser and runs with none of Node's modules or globals", async () => {
  const resolvePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    resolve: {
      alias: {
        '@coref/core/internal': resolvePath('../../core/src/internal.ts'),
        '@coref/core': resolvePath('../../core/src/index.ts'),
      },
    },
    build: { write: false, minify: false, lib: { entry: resolvePath('index.ts'), name: 'metrics', formats: ['iife'] } },
  });
  const [key, response] = [[createDocument([[0, 1, 2]])], [createDocument([[0, 1], [2]])]];
  const report = runInNewContext(`${output[0].code}; JSON.stringify(metrics.score(key, response))`, { key, response });
  expect(JSON.parse(report)).toEqual(score(key, response));
});
