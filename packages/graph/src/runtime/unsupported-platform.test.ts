import { DeviceError } from '@coref/core';
import { expect, it, vi } from 'vitest';
import { compile } from './compile.js';
import { add } from '../ops/elementwise.js';
import { input } from '../tensor.js';

vi.mock('onnxruntime-node', () => {
  throw new Error("Cannot find module 'onnxruntime_binding.node'\nRequire stack:");
});

it.each(['auto', 'cpu', 'cuda'] as const)('names the supported platforms in one line for device %s', async (device) => {
  const result = compile({ y: add(input('x', 'float', [1]), 1) }, { device });
  await expect(result).rejects.toThrow(DeviceError);
  await expect(result).rejects.toThrow(/^ONNX Runtime does not load on this \w+ \w+ system: .*not Alpine.*$/);
});
