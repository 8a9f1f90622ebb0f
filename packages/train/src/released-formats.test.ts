/** Files that a released version saved. They are never regenerated: every later version must open them unchanged. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCorpus } from '@coref/conll-io';
import { decode } from '@coref/core';
import { loadModel } from '@coref/span-model';
import { describe, expect, it, vi } from 'vitest';
import { createTempDirectory } from '#testing/tiny';
import { readRecipe, train } from './index.js';

describe('format 1', () => {
  const directory = createTempDirectory();
  cpSync(new URL('../fixtures/format-1', import.meta.url), directory, { recursive: true });
  const getPath = (name) => join(directory, name);

  it('a model gives the clusters and confidences that it gave when it was saved', async () => {
    const model = await loadModel(getPath('run'), { encoder: getPath('encoder') });
    const saved = JSON.parse(readFileSync(getPath('clusters.json'), 'utf8'), (key, value) =>
      /confidence/i.test(key) ? expect.closeTo(value, 3) : value,
    );
    expect(await decode(model, (await readCorpus(getPath('stories.conll')))[0])).toEqual(saved);
  });

  it('a checkpoint resumes at its last epoch, with its trained weights', async () => {
    const onEpoch = vi.fn();
    const { epochs } = await train(await readRecipe(getPath('recipe.json')), { out: getPath('run'), onEpoch });
    expect(onEpoch.mock.calls.map(([{ epoch }]) => epoch)).toEqual([16]);
    expect(epochs[15].loss.detection).toBeLessThan(epochs[0].loss.detection / 3);
  });
});
