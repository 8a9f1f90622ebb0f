/** Test files share a process, so each must leave no spy or stubbed environment variable. */
import { afterAll, vi } from 'vitest';

afterAll(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
