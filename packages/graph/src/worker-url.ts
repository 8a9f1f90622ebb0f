/** The built worker script. This relative path resolves to it from both `src/` and `dist/`. */
export const WORKER_URL = new URL('../dist/worker.js', import.meta.url).href;
