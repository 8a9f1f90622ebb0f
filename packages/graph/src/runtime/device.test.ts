import { afterEach, expect, it, vi } from 'vitest';

const machine = vi.hoisted(() => ({ hasGpu: true, createSession: undefined }));

vi.mock('node:fs', async (original) => ({ ...(await original()), existsSync: () => machine.hasGpu }));
vi.mock('onnxruntime-node', () => ({
  env: {},
  Tensor: Object,
  InferenceSession: { create: async () => machine.createSession() },
}));

const createSessionWith = (run) => () => ({ run, release: async () => undefined });
const returnValue = (value) => createSessionWith(async () => ({ y: { data: [value, value] } }));
const failures = {
  'the provider is missing': () => Promise.reject(new Error('the provider is missing')),
  'libcudnn.so.9 not found': createSessionWith(() => Promise.reject(new Error('libcudnn.so.9 not found'))),
  'computed 0 instead of': returnValue(0),
};

/** Imports the module anew, since it probes once. */
async function loadOnMachine({ hasGpu = true, visibleDevices = undefined, createSession }) {
  Object.assign(machine, { hasGpu, createSession });
  vi.stubEnv('CUDA_VISIBLE_DEVICES', visibleDevices);
  vi.resetModules();
  const emitWarning = vi.spyOn(process, 'emitWarning').mockReturnValue();
  return { ...(await import('./device.js')), emitWarning };
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it('auto selects CUDA if the test graph has the right result', async () => {
  const { chooseDevice, emitWarning } = await loadOnMachine({ createSession: returnValue(Math.log(2 * Math.exp(2))) });
  expect([await chooseDevice('auto'), await chooseDevice('cuda'), await chooseDevice('cpu')]).toEqual([
    'cuda',
    'cuda',
    'cpu',
  ]);
  expect(emitWarning).not.toHaveBeenCalled();
});

it.each(Object.entries(failures))('auto selects the CPU and warns once: %s', async (reason, createSession) => {
  const { chooseDevice, emitWarning } = await loadOnMachine({ createSession });
  expect(await Promise.all([chooseDevice('auto'), chooseDevice()])).toEqual(['cpu', 'cpu']);
  expect(emitWarning.mock.calls).toEqual([[expect.stringContaining(reason), { code: 'COREF_CUDA_UNUSABLE' }]]);
  await expect(chooseDevice('cuda')).rejects.toThrow(new RegExp(`CUDA 13, cuDNN 9.*script/install.*${reason}`));
});

it.each([{ hasGpu: false }, { visibleDevices: '' }, { visibleDevices: '-1' }])(
  'auto does not warn with %j',
  async (settings) => {
    const { chooseDevice, emitWarning } = await loadOnMachine({
      ...settings,
      createSession: failures['the provider is missing'],
    });
    expect(await chooseDevice('auto')).toBe('cpu');
    expect(emitWarning).not.toHaveBeenCalled();
  },
);
