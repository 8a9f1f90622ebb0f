import { afterEach, beforeEach, vi } from 'vitest';
import { startMockHub, type MockHub } from './mock-hub.js';
import { createTempDirectory } from '../tiny.js';

/** For each test, starts a mock hub that serves `getFiles()` as `acme/tiny`, and creates an empty cache in `home`. */
export function useMockHub(getFiles: () => Record<string, Buffer>): { hub: MockHub; home: string } {
  const context = {} as { hub: MockHub; home: string };
  beforeEach(async () => {
    context.hub = await startMockHub(getFiles());
    context.home = createTempDirectory();
    for (const name of ['HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE', 'HF_ASSETS_CACHE', 'HF_TOKEN', 'HF_HUB_OFFLINE']) {
      vi.stubEnv(name, '');
    }
    vi.stubEnv('HF_HOME', context.home);
    vi.stubEnv('HF_ENDPOINT', context.hub.url);
  });
  afterEach(() => {
    context.hub.close();
    vi.unstubAllEnvs();
  });
  return context;
}
