import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Encoder } from '@coref/encoder';
import { expect, it } from 'vitest';
import { plainDecoding } from '#testing/rule-scorer';
import { createConflictingEncoder, createTempDirectory, tinyArchitecture, createTinyCorpus } from '#testing/tiny';
import { createModel, loadModel, loadModels, saveModel } from '../index.js';
import { architectureSchema } from '../internal.js';

const isCased = ({ tokenizer }: Encoder): boolean => tokenizer.encode('She')[0] !== tokenizer.encode('she')[0];

it('follows do_lower_case, except in a format 1 model and in its copies', async () => {
  const encoder = await Encoder.load(createConflictingEncoder());
  expect(isCased(encoder)).toBe(true);
  const { pruning, spansPerWord, antecedents, link, singletons } = plainDecoding;
  const model = await createModel(encoder, {
    architecture: architectureSchema.parse(tinyArchitecture),
    decoding: { pruning, spansPerWord, antecedents, link, singletons },
    seed: 0,
    sample: createTinyCorpus(1),
  });
  const [current, format1Directory, copy] = [createTempDirectory(), createTempDirectory(), createTempDirectory()];
  for (const directory of [current, format1Directory]) await saveModel(model, directory);
  const architecture = { ...model.manifest.architecture, implicitKinds: undefined };
  writeFileSync(join(format1Directory, 'model.json'), JSON.stringify({ ...model.manifest, format: 1, architecture }));
  await saveModel(await loadModel(format1Directory), copy);

  const models = await loadModels([current, format1Directory, copy]);
  expect(models.map((each) => isCased(each.encoder))).toEqual([true, false, false]);
});
