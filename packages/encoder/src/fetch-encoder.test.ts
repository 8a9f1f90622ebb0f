import { join } from 'node:path';
import { encodeSafetensors, openSafetensors, readStored } from '@coref/graph';
import { expect, it, vi } from 'vitest';
import { readFiles, createTinyEncoder } from '#testing/tiny';
import { useMockHub } from '#testing/hub/use-mock-hub';
import { Encoder } from './index.js';

const directory = createTinyEncoder();
const context = useMockHub(() => readFiles(directory));

async function shardWeights(shardNames: string[]): Promise<void> {
  const { files } = context.hub;
  const tensors = [...(await openSafetensors(join(directory, 'model.safetensors'))).tensors];
  const weightMap = Object.fromEntries(tensors.map(([name], index) => [name, shardNames[index % shardNames.length]]));
  for (const shardName of shardNames) {
    const shard = tensors.filter(([name]) => weightMap[name] === shardName);
    files[shardName] = encodeSafetensors(new Map(shard.map(([name, tensor]) => [name, readStored(tensor)])));
  }
  files['model.safetensors.index.json'] = Buffer.from(JSON.stringify({ weight_map: weightMap }));
  delete files['model.safetensors'];
}

it('loads sharded safetensors, and loads them again offline', async () => {
  await shardWeights(['model-00001-of-00002.safetensors', 'model-00002-of-00002.safetensors']);
  const ids = Int32Array.of(2, 5, 11, 3);
  const expected = await (await Encoder.load(directory)).computeHiddenStates(ids);
  const encoder = await Encoder.load('acme/tiny');
  expect(await encoder.computeHiddenStates(ids)).toEqual(expected);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  for (const source of ['acme/tiny', encoder.reference, encoder.directory]) {
    expect(await (await Encoder.load(source)).computeHiddenStates(ids)).toEqual(expected);
  }
});

it('rejects a shard outside the repository', async () => {
  await shardWeights(['../model.safetensors']);
  await expect(Encoder.load('acme/tiny')).rejects.toThrow('weight_map');
});

it('explains how to convert a repository without safetensors', async () => {
  delete context.hub.files['model.safetensors'];
  await expect(Encoder.load('acme/tiny')).rejects.toThrow(/has no model.safetensors.*Pickled/);
});

it('checks config.json before it requests any weights', async () => {
  context.hub.files['config.json'] = Buffer.from('{"model_type":"llama"}');
  await expect(Encoder.load('acme/tiny')).rejects.toThrow('model_type');
  expect(context.hub.requests.filter(({ url }) => url?.includes('safetensors'))).toEqual([]);
});

it('requests the revision that the options name', async () => {
  await expect(Encoder.load('acme/tiny', { revision: 'v2' })).rejects.toThrow('has no revision v2');
  const reference = { source: 'acme/tiny', revision: 'main' };
  await expect(Encoder.load(reference, { revision: 'v2' })).rejects.toThrow('contradicts');
});
